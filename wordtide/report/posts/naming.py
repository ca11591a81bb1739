"""The selection that a user's options name in a study, or why there is none."""

from typing import Any

import duckdb
import polars as pl

from wordtide.analysis.barriers.settings import FACT_OF
from wordtide.analysis.barriers.tables import COUNTED_LABELS
from wordtide.analysis.profiles.reference import SUFFIX
from wordtide.analysis.variables.values import check_values
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.study import Study
from wordtide.display.selection import Events, Selection
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.report.posts.finder import Finder, matching
from wordtide.report.posts.options import Options


def selection_from(study: Study, connection: duckdb.DuckDBPyConnection, options: object) -> Selection:
    """The selection that a JSON object of the options of `wordtide posts` names. Anything else is a UserError.

    `study` must have the settings that the tables were made under, which is not checked here.
    """
    asked, names = Options.read(options), _Names(study.with_forms(connection), connection)
    check_values(study, connection, "--where", asked.limits.values)
    matching(names.study, asked.limits.query)
    if asked.with_seed and not study.settings.seeds:
        raise UserError("--with-seed needs a study with seeds, and this one has none.")
    place = names.series(*asked.series) if asked.series else names.slice(asked)
    return names.within(place._replace(kind=asked.kind), asked)._replace(
        without_seed=asked.without_seed,
        distinct=asked.distinct or (bool(asked.series) and study.settings.pairs.weight == "texts"),
        limits=asked.limits,
    )


class _Names:
    """Looks up what options name, and spells it as the tables do."""

    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        self.study, self._connection = study, connection

    def slice(self, asked: Options) -> Selection:
        name, slices = asked.slice, self._column("SELECT slice FROM slices")
        if asked.kind in ("slice", "marker") and name.endswith(SUFFIX):
            slices += self._column("SELECT slice || $1 FROM burst_profiles", SUFFIX)
        name = f"burst-{name}" if name not in slices and f"burst-{name}" in slices else name
        _require("slice", name, slices)
        return Selection("slice", name)

    def series(self, name: str, against: str) -> Selection:
        compared = self._column("SELECT [series_a, series_b] FROM reframing_tests")
        if [name, against] not in compared and [against, name] not in compared:
            known = list_some([" and ".join(pair) for pair in compared], 12) or "none"
            raise UserError(
                f"The pairs of {name!r} and {against!r} were not compared. Compared were: {known}."
            )
        return Selection("slice", name, against=against)

    def within(self, place: Selection, asked: Options) -> Selection:
        """`place` has the kind and the slice. It gets the words or the number."""
        match asked.kind:
            case "slice":
                return place
            case "marker":
                return place._replace(words=(self._marker(place.slice.removesuffix(SUFFIX), asked.value),))
            case "measure":
                return place._replace(words=(self._measure(asked.value),))
            case "theme":
                return place._replace(number=self._theme(place.slice, str(asked.value)))
            case "branch":
                return place._replace(number=self._branch(place.slice, asked.value))
            case "domain":
                return place._replace(words=(self._seed(asked.value, asked.subtheme),), number=asked.subtheme)
            case "barrier":
                return place._replace(events=self._events(asked))
            case "word" | "pair" | "meaning":
                return self._with_words(place, asked.pair or (asked.value,))

    def _marker(self, burst: str, term: str) -> str:
        _require("profile of the slice", burst, self._column("SELECT slice FROM burst_profiles"))
        terms = self._column("SELECT coalesce(word, phrase) FROM burst_terms WHERE slice = $1", burst)
        _require(f"term of {burst} called", term, terms)
        return term

    def _measure(self, name: str) -> str:
        _require("measure", name, self._column("SELECT measure FROM measures"))
        for notice in self._column("SELECT notice FROM measures WHERE measure = $1 AND one_in IS NULL", name):
            raise UserError(f"The measure {name!r} has judged no post. {notice}")
        return name

    def _theme(self, name: str, given: str) -> int:
        """By its number, or else by the name that study.toml gives it."""
        themes = self._column("SELECT (theme, theme_name) FROM theme_shares WHERE slice = $1", name)
        numbers = {str(theme): theme for theme, _ in themes}
        known = numbers | {named: theme for theme, named in themes if named and named not in numbers}
        if given.isdecimal() and given not in known:
            _require(f"theme of {name} numbered", int(given[:20]), list(numbers.values()))
        _require(f"theme of {name} called", given, list(known))
        return int(known[given])

    def _branch(self, name: str, node: int) -> int:
        [root] = self._column("SELECT max(branch) FROM theme_branches WHERE slice = $1", name)
        if root is None:
            raise UserError(f"The slice {name} has no tree of themes. The table theme_trees says why.")
        if not 0 <= node <= root:
            raise UserError(f"The tree of {name} has no branch {node}. Its numbers go from 0 to {root}.")
        return node

    def _seed(self, given: str, subtheme: int | None) -> str:
        seeds = self._column("SELECT DISTINCT seed FROM domain_words")
        seed = given if given in seeds else Vocabulary.of(self.study).seed_word(given, "--domain")
        _require("seed", seed, seeds)
        if subtheme is not None:
            subthemes = self._column("SELECT DISTINCT subtheme FROM domain_words WHERE seed = $1", seed)
            _require("subtheme", subtheme, subthemes)
        return seed

    def _events(self, asked: Options) -> Events:
        between = tuple(sorted(asked.between or ()))
        events = Events(asked.value, asked.label, asked.category or "all", between)
        for reason in self._column("SELECT reason FROM skipped_barriers WHERE barrier = $1", events.barrier):
            raise UserError(f"The {events.barrier} barrier was skipped. {reason}")
        _require("barrier", events.barrier, self._column("SELECT DISTINCT barrier FROM barrier_counts"))
        _require("category", events.category, self._column("SELECT DISTINCT category FROM barrier_counts"))
        if events.label is not None:
            _require("label", events.label, list(COUNTED_LABELS))
        for value in between:
            values = self._column(
                "SELECT DISTINCT value FROM barrier_labels, unnest([value_a, value_b]) AS given (value) "
                "WHERE barrier = $1 AND value NOT NULL",
                events.barrier,
            )
            _require(f"deciding {FACT_OF[events.barrier]}", value, values)
        return events

    def _with_words(self, place: Selection, words: tuple[str, ...]) -> Selection:
        is_of_meaning = place.kind == "meaning"
        if is_of_meaning:
            studied = self._column("SELECT DISTINCT slice FROM meaning_texts")
            _require("study of meaning in the slice", place.slice, studied)
        arranged = list if self.study.settings.pairs.ordered else sorted
        # As the tables spell it, first: a word of an unspaced script can split when it stands alone.
        as_given = place._replace(words=tuple(arranged(words)))
        if Finder(self.study, self._connection).total(as_given).units:
            return as_given
        forms = WordForms(None if is_of_meaning else self.study)
        spelled = tuple(arranged(self._word(word, forms) for word in words))
        for word in () if is_of_meaning else spelled:
            self._require_counted(word, forms)
        return place._replace(words=spelled)

    def _word(self, given: str, forms: WordForms) -> str:
        try:
            [tokens] = Vocabulary.of(self.study).phrases_of([given], "")
            [[word]] = forms.as_words(pl.Series([tokens]))
            return forms.word_of(word)
        except (UserError, ValueError):
            raise UserError(
                f"{given!r} is not one whole word, nor one of the study's phrases. "
                "For two words, use --pair or --query."
            ) from None

    def _require_counted(self, word: str, forms: WordForms) -> None:
        """Refuses a word that is written but not counted, since a count of 0 would say that nobody wrote it."""
        [is_left_out] = self._column(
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
                "[text] drops or replaces it. To find its posts, use --query."
            )

    def _column(self, query: str, *params: object) -> list[Any]:
        return [found for (found,) in self._connection.execute(f"{query} ORDER BY ALL", params).fetchall()]


def _require(what: str, given: object, known: list[Any]) -> None:
    if given not in known:
        names = list(map(str, known))
        hint = did_you_mean(given, names) if isinstance(given, str) else ""
        raise UserError(
            f"There is no {what} {given!r}.{hint or f' There are: {list_some(names, 12) or None}.'}"
        )
