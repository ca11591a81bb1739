"""A domain drawn on the spot is the one that a run finds, and a review keeps what was written by hand."""

import shutil
import tomllib

import pytest
from helpers.planted import DOMAIN, corpus
from helpers.studies import FEW_RESAMPLES, make, rows, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.explorer.answers.domains import KeptSeed, Seed, domain, keep_seed
from wordtide.explorer.answers.reviewing import Reviews, review_domains
from wordtide.explorer.editing import Edit
from wordtide.explorer.snapshot import open_snapshot

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def without_seeds(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("unseeded"), corpus(12), **FEW_RESAMPLES)
    make(folder)
    return folder


def words_of(found):
    return {(row["word"], subtheme["number"]) for subtheme in found["subthemes"] for row in subtheme["words"]}


def test_a_drawn_domain_is_the_kept_one_and_can_be_reviewed(without_seeds, tmp_path):
    folder = shutil.copytree(without_seeds, tmp_path / "study")
    files, bursts = set(folder.rglob("*")), wordtide.open(folder).burst_slices
    drawn = words_of(domain(open_snapshot(folder), Seed(seed="#Lab")))
    assert {word for word, _ in drawn} >= DOMAIN
    assert set(folder.rglob("*")) == files

    edit = Edit(folder)
    keep_seed(open_snapshot(folder), KeptSeed(seed="#Lab"), edit)
    edit.commit()
    make(folder)
    kept = set(rows(wordtide.open(folder), "SELECT word, subtheme FROM domain_words"))
    assert kept == drawn
    snapshot = open_snapshot(folder)
    assert words_of(domain(snapshot, Seed(seed="lab"))) == kept
    assert wordtide.open(folder).burst_slices.equals(bursts)

    (folder / "review.toml").write_text('# Mine.\n[domains.Lab]\ndrop = ["CoreAA", "coreab"]  # Too vague.\n')
    choices = {"seed": "lab", "drop": ["leakaa"], "keep": ["coreaa"], "seen": ["lab"]}
    edit = Edit(folder)
    review_domains(snapshot, Reviews(domains=[choices]), edit)
    edit.commit()
    text = (folder / "review.toml").read_text()
    assert tomllib.loads(text) == {
        "domains": {"Lab": {"drop": ["coreab", "leakaa"], "keep": ["coreaa"], "seen": ["lab"]}}
    }
    assert [comment in text for comment in ("# Mine.", "# Too vague.")] == [True, True]


@pytest.mark.parametrize(
    ("typed", "reason"), [("labb", "is in no post"), ("lab dogaa", "counts these words one by one")]
)
def test_a_word_without_a_domain_gets_the_reason(without_seeds, typed, reason):
    assert reason in domain(open_snapshot(without_seeds), Seed(seed=typed))["reason"]


@pytest.mark.parametrize(("typed", "reason"), [("labb", "No post holds"), ("la*", "without a star")])
def test_a_seed_that_would_stop_the_run_is_not_kept(without_seeds, typed, reason):
    with pytest.raises(UserError, match=reason):
        keep_seed(open_snapshot(without_seeds), KeptSeed(seed=typed), Edit(without_seeds))
