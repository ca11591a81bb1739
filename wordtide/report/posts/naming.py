"""The selection that a user names on the command line, or why there is none."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import duckdb
import polars as pl

from wordtide.analysis.profiles.reference import SUFFIX
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.study import Study
from wordtide.display.selection import Kind, Limits, Selection
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.report.posts.finder import Finder

# The last tables that each kind reads.
TABLES_NEEDED = {
    "slice": ["slices"],
    "word": ["slice_texts"],
    "pair": ["bigram_tables"],
    "meaning": ["meaning_texts"],
    "theme": ["theme_posts"],
    "domain": ["domain_posts"],
    "marker": ["slices", "burst_profiles"],
    "measure": ["slices", "measure_posts"],
}


def limits_named(where: Sequence[str], first: datetime | None, last: datetime | None) -> Limits:
    for given in (given for given in where if "=" not in given):
        raise UserError(
            f"--where {given!r} has no '='. Write VARIABLE=VALUE, or VARIABLE= for the posts without one."
        )
    if first and last and first > last:
        raise UserError(f"--from ({first.date()}) is after --to ({last.date()}). Swap them.")
    pairs = (given.split("=", 1) for given in where)
    values = tuple((name.strip(), value.strip() or None) for name, value in pairs)
    return Limits(values, first.date() if first else None, last.date() if last else None)


def selection_named(
    study: Study,
    connection: duckdb.DuckDBPyConnection,
    kind: Kind,
    name: str,
    value: Any,
    subtheme: int | None,
    against: str | None,
) -> Selection:
    def column(query: str, *params: object) -> list[Any]:
        return [found for (found,) in connection.execute(f"{query} ORDER BY ALL", params).fetchall()]

    def require(what: str, given: object, known: list[Any]) -> None:
        if given not in known:
            names = list(map(str, known))
            hint = did_you_mean(str(given), names) if isinstance(given, str) else ""
            raise UserError(
                f"There is no {what} {given!r}.{hint or f' There are: {list_some(names, 12) or None}.'}"
            )

    if against is None:
        slices = column("SELECT slice FROM slices")
        if kind in ("slice", "marker") and name.endswith(SUFFIX):
            slices += column("SELECT slice || $1 FROM burst_profiles", SUFFIX)
        name = f"burst-{name}" if name not in slices and f"burst-{name}" in slices else name
        require("slice", name, slices)
    else:
        compared = column("SELECT [series_a, series_b] FROM reframing_tests")
        if [name, against] not in compared and [against, name] not in compared:
            known = list_some([" and ".join(pair) for pair in compared], 12) or "none"
            raise UserError(
                f"The pairs of {name!r} and {against!r} were not compared. Compared were: {known}."
            )
    if kind == "slice":
        return Selection(kind, name)
    if kind == "marker":
        burst = name.removesuffix(SUFFIX)
        require("profile of the slice", burst, column("SELECT slice FROM burst_profiles"))
        terms = column("SELECT coalesce(word, phrase) FROM burst_terms WHERE slice = $1", burst)
        require(f"term of {burst} called", value, terms)
        return Selection(kind, name, (value,))
    if kind == "measure":
        require("measure", value, column("SELECT measure FROM measures"))
        for notice in column("SELECT notice FROM measures WHERE measure = $1 AND one_in IS NULL", value):
            raise UserError(f"The measure {value!r} has judged no post. {notice}")
        return Selection(kind, name, (value,))
    if kind == "theme":
        require(
            f"theme of {name} numbered",
            value,
            column("SELECT theme FROM theme_shares WHERE slice = $1", name),
        )
        return Selection(kind, name, (), value)
    if kind == "domain":
        seeds = column("SELECT DISTINCT seed FROM domain_words")
        seed = value if value in seeds else Vocabulary.of(study).seed_word(value, "--domain")
        require("seed", seed, seeds)
        subthemes = column("SELECT DISTINCT subtheme FROM domain_words WHERE seed = $1", seed)
        if subtheme is not None:
            require("subtheme", subtheme, subthemes)
        return Selection(kind, name, (seed,), subtheme)
    if kind == "meaning":
        require("study of meaning in the slice", name, column("SELECT DISTINCT slice FROM meaning_texts"))
    arranged = list if study.settings.pairs.ordered else sorted
    words = value if kind == "pair" else [value]
    # As the tables spell it, first: a word of an unspaced script can split when it stands alone.
    as_given = Selection(kind, name, tuple(arranged(words)), against=against)
    if Finder(study, connection).total(as_given).units:
        return as_given
    forms = WordForms(None if kind == "meaning" else study.with_forms(connection))
    spelled = tuple(arranged(_word(study, word, forms) for word in words))
    for word in spelled if kind != "meaning" else ():
        # A count of 0 would say that nobody wrote it.
        [is_left_out] = column(
            "SELECT bool_or(contains(wording, ' ' || $1 || ' ')) AND NOT bool_or(list_contains(words, $1)) FROM tokens",
            word,
        )
        if is_left_out and (phrases := forms.phrases_with(word)):
            raise UserError(
                f"{word!r} is counted only within {list_some(phrases, 12)}. Name the phrase, or list it under "
                "`apart` in [text]."
            )
        if is_left_out:
            raise UserError(
                f"{word!r} is in the posts, but is not counted: it is a stop word or a number, or a word list under "
                "[text] drops or replaces it. To find its posts, give a slice that query."
            )
    return as_given._replace(words=spelled)


def _word(study: Study, given: str, forms: WordForms) -> str:
    try:
        [tokens] = Vocabulary.of(study).phrases_of([given], "")
        [[word]] = forms.as_words(pl.Series([tokens]))
        return forms.word_of(word)
    except (UserError, ValueError):
        raise UserError(
            f"{given!r} is not one whole word, nor one of the study's phrases. For two words, use --pair."
        ) from None
