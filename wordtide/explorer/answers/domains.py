"""A word's domain, drawn on the spot by the steps of a run, and kept as a seed."""

from contextlib import closing
from copy import copy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Field

from wordtide.analysis.bursts.settings import Bursts, follows_seeds
from wordtide.analysis.cascade.report.network_figure import STABLE, Network
from wordtide.analysis.cascade.report.reading import general_languages, senses_of, subthemes_of
from wordtide.analysis.cascade.report.section import edges_of
from wordtide.analysis.slices.members import holding_any, holding_seed, seed_words
from wordtide.assets.cascade import community_levels, domain_edges, try_network, why_no_network
from wordtide.assets.trial import Trial
from wordtide.core.errors import UserError
from wordtide.core.settings import Settings
from wordtide.core.study import Study
from wordtide.core.wording import counted, spaced
from wordtide.display import palette
from wordtide.display.reading import Reader
from wordtide.display.svg import WIDTHS, as_tree
from wordtide.explorer.declaring import Asked, answer, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.pages import DRAWING
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.resources.build import Build, Request
from wordtide.tables import TABLES


class Seed(Asked):
    seed: str = Field(min_length=1, max_length=200)


class KeptSeed(Seed):
    is_followed: bool = False
    """Whether a study's first seed narrows its timeline, as it does when it is written by hand."""


@answer
def domain(snapshot: Snapshot, asked: Seed) -> object:
    study = snapshot.study
    word = _word_of(study, asked.seed)
    about = {
        "seed": spaced(word),
        "is_kept": word in seed_words(study),
        "phrases": _found_phrases(study, word),
        "is_followed": follows_seeds(study.settings),
        "could_be_followed": follows_seeds(_with_seed(study, word)) and not study.settings.seeds,
    }
    with snapshot.cursor() as connection:
        is_counted = connection.execute("FROM word_counts WHERE word = $1 LIMIT 1", [word]).fetchall()
    if "_" in word and not is_counted:
        return about | {"reason": "This study counts these words one by one. As a seed they become one word."}
    return about | _drawn(snapshot, word)


@change
def keep_seed(snapshot: Snapshot, asked: KeptSeed, edit: Edit) -> str:
    word, before = _word_of(snapshot.study, asked.seed), edit.study()
    if word in seed_words(before):
        raise UserError(f"{spaced(word)!r} is a seed already.")
    edit.append(("seeds",), spaced(word))
    after = replace(edit.study(), read_forms=snapshot.study.read_forms)
    with snapshot.cursor() as connection:
        if not connection.sql(f"FROM tokens WHERE {holding_seed(after, word)} LIMIT 1").fetchall():
            raise UserError(f"No post holds {spaced(word)!r}.")
    if follows_seeds(after.settings) and not before.settings.seeds and not asked.is_followed:
        edit.set(("bursts", "of"), "posts")
    return f"“{spaced(word)}” is now a seed in study.toml."


def _word_of(study: Study, typed: str) -> str:
    """The word of `tokens` that a user means, by any of its forms."""
    try:
        [tokens] = Vocabulary.of(study).phrases_of([spaced(typed)], "")
    except UserError:
        raise UserError("A domain is drawn around one whole word or phrase, without a star.") from None
    return WordForms(study).word_of("_".join(tokens))


def _found_phrases(study: Study, word: str) -> list[str]:
    """The word's phrases that Wordtide joined unasked. No such phrase takes in a seed."""
    asked_for = {target for _, target in Vocabulary.of(study).replacements}
    return [spaced(phrase) for phrase in WordForms(study).phrases_with(word) if phrase not in asked_for]


def _with_seed(study: Study, word: str) -> Settings:
    seeds = study.settings.seeds
    return study.settings.model_copy(
        update={"seeds": seeds if word in seed_words(study) else [*seeds, spaced(word)]}
    )


@kept()
def _drawn(snapshot: Snapshot, word: str) -> dict[str, object]:
    study = snapshot.study
    if word in seed_words(study):
        with snapshot.cursor() as connection:
            return _told(Reader(study, connection), word)
    # The stored bursts stay what they are, and a cluster could not reach the scratch folder.
    of = "seeds" if follows_seeds(study.settings) else "posts"
    settings = _with_seed(study, word).model_copy(
        update={"bursts": study.settings[Bursts].model_copy(update={"of": of}), "cluster": None}
    )
    # A run empties the warehouse's own scratch folder.
    with TemporaryDirectory(dir=snapshot.scratch) as scratch:
        warehouse = copy(snapshot.warehouse)
        warehouse.scratch = Path(scratch)
        build = Build(
            study, warehouse, snapshot.catalog.copy(), Request(), step="", code="", writes=(), reads=()
        )
        with closing(Trial(build, settings, TABLES)) as trial:
            if trial.query(f"FROM tokens WHERE {holding_any([word])} LIMIT 1").is_empty():
                trial.write("unusable_seeds", why_no_network(trial, word, "all"))
            else:
                try_network(trial, word)
            if not trial.query("FROM ego_networks WHERE seed = $1 LIMIT 1", word).is_empty():
                trial.make(community_levels, word)
                trial.make(domain_edges, word)
            return _told(Reader(trial.study, trial.connection), word)


def _told(reader: Reader, word: str) -> dict[str, object]:
    for reason, similar in reader.connection.execute(
        "SELECT reason, similar_words FROM unusable_seeds WHERE seed = $1", [word]
    ).fetchall():
        # The sentences after the first tell how to mend study.toml.
        cause = reason.split(". ")[0].removesuffix(".")
        return {"reason": f"{cause}.", "similar": list(map(spaced, similar)), "is_unusable": True}
    subthemes = subthemes_of(reader, word)
    words = [row for subtheme in subthemes for row in subtheme.words]
    network = Network.thinned(word, words, edges_of(reader, word), dict.fromkeys(row.word for row in words))
    with DRAWING:
        pictures = [as_tree(network.draw(width), name, network.description) for name, width in WIDTHS.items()]
    return {
        "words": len(words),
        "drawn": len(network.words),
        "basis": _basis(reader, word, is_compared=any(row.company is not None for row in words)),
        "pictures": pictures if len(words) > 1 else [],
        "subthemes": [
            {
                "number": subtheme.number,
                "colour": palette.subtheme_colour(subtheme.number),
                "words": [{"word": row.word, "is_stable": row.stability >= STABLE} for row in subtheme.words],
            }
            for subtheme in subthemes
        ],
        "other_senses": [
            list(map(spaced, sense.words[:4]))
            for sense in senses_of(reader, word)
            if sense.words and not sense.chosen
        ],
    }


def _basis(reader: Reader, word: str, *, is_compared: bool) -> str:
    """Which posts the domain was found in, and what those were held against."""
    [name] = reader.names("SELECT slice FROM cascade_levels WHERE seed = $1 AND chosen", word)
    posts = counted(reader.number("SELECT posts FROM slices WHERE slice = $1", name), "post")
    which = " with the word, alone or in a compound" if name.endswith(f":{word}") else ""
    found = f"Found in {posts}{which}, whatever the limits above"
    if languages := general_languages(reader, word):
        return f"{found}. The study has too few others, so they were compared with {languages} at large."
    if is_compared:
        return f"{found}, and compared with the study's other posts."
    return f"{found}. There was nothing to compare with, so these are only their commonest words."
