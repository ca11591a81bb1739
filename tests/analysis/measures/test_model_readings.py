"""What a model is given to read, and when. A fake stands in for it, and notes each text."""

import hashlib
import shutil
import sys
from collections import Counter

import numpy as np
import pytest
from helpers.studies import make, rows, write_posts, write_settings, write_study

import wordtide
from wordtide.analysis.measures.model_labels import Classifier
from wordtide.assets import model_measures
from wordtide.assets.refresh import stale_steps
from wordtide.core.errors import UserError
from wordtide.orchestration.forgetting import erase
from wordtide.report.shared_settings import Disguise
from wordtide.report.sharing import shareable
from wordtide.resources import text_classifier
from wordtide.resources.forget_targets import Targets, find_targets
from wordtide.resources.readings import READINGS_FILE, Reading, open_readings
from wordtide.settings import load_study
from wordtide.tables import TABLES

LOUD = {"model": "fake/model", "label": "loud"}
TEMPLATE = "Sign the petition NOW"
READ_AS = {
    "We are fine": "We are fine",
    "We are FINE": "We are FINE",
    "RT @ann: We are fine https://t.co/a1": "We are fine",
    "Salt &amp; pepper (http://a.org/b) for  @bob": "Salt & pepper for @bob",
    "A very long post, of which only the start fits": "A very long post, of which only the start fits",
    "@bob https://t.co/b2": None,
}


def posts(texts, day=1, language="en"):
    return [
        {"id": f"{day}-{place}", "time": f"2021-03-{day:02}T12:00:00Z", "text": text, "language": language}
        for place, text in enumerate(texts)
    ]


POSTS = posts(READ_AS) + posts(["Estamos BIEN"], 2, "es")


class Fake:
    """A text is loud if it has a word in capitals."""

    def __init__(self, monkeypatch):
        self.texts, self.calls, self.fails_after = Counter(), 0, None
        monkeypatch.setattr(text_classifier, "describe", self.describe)
        monkeypatch.setattr(text_classifier, "Scorer", self.load)
        monkeypatch.setattr(model_measures, "require_model", lambda *_: None)

    def describe(self, *_):
        self.calls += 1
        return Classifier(revision="abc", labels=["calm", "loud"], is_multi_label=False, languages=["en"])

    def load(self, *_):
        self.calls += 1
        return self

    def read(self, texts):
        for digest, text in texts.items():
            if self.texts.total() == self.fails_after:
                raise KeyboardInterrupt
            self.texts[text] += 1
            score = 0.75 if any(word.isupper() and len(word) > 1 for word in text.split()) else 0.125
            yield Reading(digest, np.array([1 - score, score], np.float32), len(text) > 40)


@pytest.fixture
def fake(monkeypatch):
    return Fake(monkeypatch)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """It is interrupted once."""
    folder = write_study(tmp_path_factory.mktemp("model"), POSTS, measures={"loud": LOUD})
    with pytest.MonkeyPatch.context() as monkeypatch:
        fake = Fake(monkeypatch)
        fake.fails_after = 2
        with pytest.raises(KeyboardInterrupt):
            make(folder, "model_scores")
        fake.fails_after = None
        make(folder, "model_scores")
    return folder, fake.texts


@pytest.fixture
def study(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "study")


def scores(folder, measure="loud"):
    query = f"SELECT post_id, is_yes, score, scores FROM model_scores WHERE measure = '{measure}' ORDER BY 1"
    return rows(wordtide.open(folder), query)


def test_each_distinct_text_is_read_once_across_an_interruption(first_run):
    folder, texts = first_run
    assert texts == dict.fromkeys(filter(None, READ_AS.values()), 1)
    calm, loud = (False, 0.125, [0.875, 0.125]), (True, 0.75, [0.25, 0.75])
    assert scores(folder) == [(f"1-{place}", *(loud if place == 1 else calm)) for place in range(5)]


def test_what_is_left_out_or_cut_is_told(first_run):
    [row] = wordtide.open(first_run[0]).table("measure_models").to_dicts()
    definition = model_measures.ModelMeasure(**row).definition(None)
    assert "fake/model (revision abc)" in definition.definition
    assert definition.notice == (
        "Its shares leave out 1 post (14%) in languages other than English. Its shares leave out 1 post (14%) with no "
        "text beside links and handles. It read only the beginning of 1 long post (20% of those judged)."
    )


def test_other_labels_measures_and_words_need_no_model(study, fake):
    measures = {"loud": LOUD | {"label": "calm"}, "second": LOUD}
    before = scores(study)
    write_settings(study, measures=measures, text={"stop_words": False})
    assert "tokens" in make(study, "model_scores")
    assert fake.calls == 0
    assert scores(study, "second") == before
    assert [row[1] for row in scores(study)] == [not row[1] for row in before]


@pytest.mark.slow
def test_a_growing_study_is_sampled_by_post_and_reads_no_text_again(tmp_path, fake):
    folder, measures = tmp_path / "grown", {"loud": LOUD | {"max_texts": 200}}
    write_study(folder, posts(f"Note {number}" for number in range(300)), measures=measures)
    make(folder, "model_scores")
    first = {row[0] for row in scores(folder)}
    later = [f"Word {number}" for number in range(700)] + [TEMPLATE] * 1000
    write_posts(folder / "later.csv", posts(later, 2))
    make(folder, "model_scores")
    grown = scores(folder)
    assert set(fake.texts.values()) == {1}
    assert {row[0] for row in grown if row[0].startswith("1-")} < first
    [(one_in, judged, texts)] = rows(
        wordtide.open(folder), "SELECT one_in, judged, texts FROM measure_models"
    )
    copies = sum(row[1] for row in grown)
    assert (one_in, judged, texts) == (8, len(grown), len(grown) - copies + 1)
    # Half of all posts are the template, which a sample by text would take or leave whole.
    assert copies / len(grown) == pytest.approx(0.5, abs=0.1)
    shutil.rmtree(folder / "warehouse")
    make(folder, "measure_shares")
    assert scores(folder) == grown
    # A row of an exported table stands alone.
    caveats = rows(wordtide.open(folder), "SELECT DISTINCT caveat FROM measure_shares WHERE measure = 'loud'")
    assert caveats == [
        ("a model's raw labels, unchecked and uncorrected in this table; sample of 1 post in 8",)
    ]


def test_forgetting_erases_a_texts_scores_and_no_others(study, fake):
    def is_kept(text):
        digest = int.from_bytes(hashlib.md5(text.encode()).digest(), "little")
        return str(digest).encode() in (study / READINGS_FILE).read_bytes()

    assert is_kept("We are FINE")
    erase(study, find_targets(study, Targets(("1-1", "1-2"), (), (), (), None)).forgotten)
    assert not is_kept("We are FINE")
    make(study, "model_scores")
    assert ([row[0] for row in scores(study)], fake.calls) == (["1-0", "1-3", "1-4"], 0)


def test_neither_scores_nor_a_handle_in_a_hypothesis_are_shared(tmp_path):
    assert not shareable([TABLES["model_scores"]])
    write_settings(tmp_path, measures={"lies": {"model": "fake/model", "hypothesis": "@ann lies."}})
    assert "ann" not in Disguise(load_study(tmp_path), lambda _: set()).quoted["@ann lies."]


def test_damaged_readings_are_made_anew(study, caplog):
    (study / READINGS_FILE).write_bytes(b"no database" * 500)
    with open_readings(study) as readings:
        assert not readings.classifiers()
    assert "is damaged" in caplog.text


def test_a_missing_extra_is_told_before_any_step_runs(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    stale_steps(load_study(study))
    with pytest.raises(UserError, match=r"measures\.loud\.model needs the extra `neural`"):
        stale_steps(load_study(write_study(tmp_path / "new", POSTS, measures={"loud": LOUD})))
