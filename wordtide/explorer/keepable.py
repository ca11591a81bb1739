"""What in study.toml stands for a selection, and whether that would hold the very same posts."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import duckdb

from wordtide.analysis.bursts.settings import follows_seeds
from wordtide.analysis.measures.settings import Measure
from wordtide.analysis.themes.names import TERM_ORDER
from wordtide.analysis.variables.spellings import fold_all
from wordtide.core.errors import UserError
from wordtide.core.seeds import spellings_of
from wordtide.core.study import Study
from wordtide.core.wording import counted
from wordtide.display.selection import Limits, Selection
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.report.posts.finder import Finder

_TRIAL = "kept in the explorer"


@dataclass(frozen=True)
class Keepable:
    table: dict[str, Any]
    """Its keys in study.toml."""
    posts: int
    shown: int
    """The posts of the selection."""
    shared: int
    """Those that both have."""
    left_out: list[str] = field(default_factory=list)
    """What the selection has and the table cannot say."""
    is_approximate: bool = False
    """Whether a query stands in for a word of the tables."""

    @property
    def is_exact(self) -> bool:
        return self.posts == self.shown == self.shared

    def told(self, noun: str) -> str:
        told = self._held(noun)
        for group in self.table.keys() & {"theme", "domain"}:
            told += f" It follows the {group}, which new posts, seeds or exclusions can change."
        return told

    def _held(self, noun: str) -> str:
        if self.is_exact:
            return f"The {noun} will hold exactly the {counted(self.posts, 'post')} of this selection."
        shown = f"this selection's {self.shown:,}"
        shared = shown if self.shared == self.shown else f"{self.shared:,} of {shown}"
        held = (
            f"only {shared} posts"
            if self.posts == self.shared
            else f"{counted(self.posts, 'post')}, with {shared} among them"
        )
        why = f" It cannot keep {' or '.join(self.left_out)}." if self.left_out else ""
        if self.is_approximate:
            why += " A query stands in for the word or seed, and does not take quite the same spellings."
        return f"The {noun} will hold {held}.{why}"


def as_measure(study: Study, connection: duckdb.DuckDBPyConnection, selection: Selection) -> Keepable:
    """A measure judges all the study's posts, so it takes a selection's words, and not its days or groups."""
    limits, declared = selection.limits, study.settings.slices.get(selection.slice)
    whole = Selection("slice", "all")
    narrowing = [limits.query, _seed_query(study) if limits.with_seed else ""]
    if selection.kind in ("theme", "domain") and not any(narrowing):
        table = _word_group(study, connection, selection)
        whole = whole._replace(kind=selection.kind, words=selection.words, number=selection.number)
    else:
        query = _all_of([declared.query if declared else "", _own_query(study, selection), *narrowing])
        if not query:
            raise UserError("A measure says yes of the posts that match a query. Type one first.")
        table, whole = {"query": query}, whole._replace(limits=Limits(query=query))
    left_out = {
        f"the limit to the slice {selection.slice}": selection.slice != "all",
        "the days": limits.first_day or limits.last_day,
        "the groups": limits.where,
        "the limit to posts without the seed": selection.without_seed,
    }
    finder = Finder(study, connection)
    counts = overlap(connection, finder.posts(whole), finder.posts(selection))
    return Keepable(
        table, *counts, [what for what, is_given in left_out.items() if is_given], _names_words(selection)
    )


def as_slice(study: Study, connection: duckdb.DuckDBPyConnection, selection: Selection) -> Keepable:
    limits, table = selection.limits, _slice_table(study, connection, selection.slice)
    is_of_seeds = "query" in table and selection.slice not in study.settings.slices
    own = [_own_query(study, selection), limits.query, _seed_query(study) if limits.with_seed else ""]
    if any(own):
        # A slice's query takes the place of the study's, while a selection's narrows it.
        table["query"] = _all_of([table.get("query", study.settings.query), *own])
    for key, day, narrower in (("from", limits.first_day, max), ("to", limits.last_day, min)):
        if day:
            table[key] = narrower(day, table.get(key, day))
    for name, values in limits.values.items():
        where = table.setdefault("where", {})
        allowed = fold_all(name, where.get(name, values))
        where[name] = [value for value in values if fold_all(name, [value])[0] in allowed]
    shown = Finder(study, connection).posts(selection)
    if not connection.sql(f"FROM ({shown}) LIMIT 1").fetchall():
        raise UserError("The selection has no post, and a slice needs some.")
    table = {
        key: table[key] for key in ("query", "from", "to", "sources", "communities", "where") if key in table
    }
    tried = replace(study, settings=study.settings.rewritten({f"slices.{_TRIAL}": table}))
    counts = overlap(connection, Finder(tried, connection).posts(Selection("slice", _TRIAL)), shown)
    return Keepable(table, *counts, is_approximate=_names_words(selection) or is_of_seeds)


def _names_words(selection: Selection) -> bool:
    return selection.kind in ("word", "marker") or selection.limits.with_seed


def slice_name_of(study: Study, selection: Selection) -> str | None:
    """Its name, if it is a whole slice whose name lasts. A burst's is its first day, which a refresh can move."""
    name, settings = selection.slice, study.settings
    is_named = name in (*settings.built_in_slices(), *settings.slices)
    return name if is_named and selection.kind == "slice" and not any(selection.limits) else None


def _slice_table(study: Study, connection: duckdb.DuckDBPyConnection, name: str) -> dict[str, Any]:
    """The keys that declare a slice, or that would declare one which Wordtide made."""
    if declared := study.settings.slices.get(name):
        return declared.model_dump(by_alias=True, exclude_defaults=True)
    if name == "all":
        return {}
    found = connection.execute(
        "SELECT kind, first_day, last_day FROM slices WHERE slice = $1", [name]
    ).fetchall()
    if not found or found[0][0] in ("bursts", "seed"):
        raise UserError(
            f"A slice cannot be made of a part of {name}. Start from all posts, or from one burst."
        )
    [(kind, first, last)] = found
    table: dict[str, Any] = {"from": first, "to": last}
    if kind != "declared":
        sampled = connection.sql("SELECT source FROM sampled_sources WHERE is_left_out").fetchall()
        if sampled:
            table["sources"] = [source for source in study.settings.sources if (source,) not in sampled]
        if follows_seeds(study.settings):
            table["query"] = _all_of([study.settings.query, _seed_query(study)])
    return table


def _own_query(study: Study, selection: Selection) -> str:
    """The query for its word or measure."""
    if selection.kind == "slice":
        return ""
    if selection.kind in ("word", "marker"):
        return _term(selection.words[0])
    measure = study.settings.named(Measure).get(selection.words[0]) if selection.kind == "measure" else None
    if measure and measure.query:
        return measure.query
    raise UserError(
        f"These posts are those of a {selection.kind}, which no query can name. Keep a selection that is made of a "
        "query, days and groups, or as a measure a whole theme or domain."
    )


def _word_group(study: Study, connection: duckdb.DuckDBPyConnection, selection: Selection) -> dict[str, Any]:
    """A refresh numbers themes anew, so a measure names one by its given name or its strongest word."""
    if selection.kind == "theme":
        if selection.slice != "all":
            raise UserError(
                "A measure can be one of the themes of all posts, and not one of another slice's."
            )
        named = (
            "SELECT theme_name FROM theme_shares WHERE slice = 'all' AND theme = $1 AND theme_name NOT NULL"
        )
        for (name,) in connection.execute(named, [selection.number]).fetchall():
            return {"theme": name}
        # A word that is also the name of another theme would be read as that.
        words = (
            "SELECT word FROM themes WHERE slice = 'all' AND theme = $1 AND word NOT IN "
            "(SELECT lower(theme_name) FROM theme_shares WHERE theme_name NOT NULL) "
            f"ORDER BY {TERM_ORDER}"
        )
        return {"theme": _first_word(study, connection, words, selection.number)}
    table = {"domain": selection.words[0]}
    if selection.number is not None:
        words = "SELECT word FROM domain_words WHERE seed = $1 AND subtheme = $2 ORDER BY keyness DESC, word"
        table["subtheme"] = _first_word(study, connection, words, selection.words[0], selection.number)
    return table


def _first_word(study: Study, connection: duckdb.DuckDBPyConnection, query: str, *params: object) -> str:
    """The first that study.toml would read as that very word."""
    for (word,) in connection.execute(query, params).fetchall():
        with suppress(UserError):
            if (
                WordForms(study).word_of(Vocabulary.of(study).seed_word(word)) == word
                and not word.isdecimal()
            ):
                return str(word)
    raise UserError("These posts have no word in common by which a measure could name them.")


def _term(word: str) -> str:
    written = word.replace("_", " ")
    is_plain = written.isalpha() and written.islower() and written not in ("and", "or", "not", "near")
    return written if is_plain else f'"{written}"'


def _seed_query(study: Study) -> str:
    return " OR ".join(_term(spelling) for seed in study.settings.seeds for spelling in spellings_of(seed))


def _all_of(queries: Iterable[str | None]) -> str:
    given = list(dict.fromkeys(query.strip() for query in queries if query and query.strip()))
    return " AND ".join(query if len(given) == 1 or query.isalnum() else f"({query})" for query in given)


def overlap(connection: duckdb.DuckDBPyConnection, kept: str, shown: str) -> tuple[int, int, int]:
    """The posts of each of two queries, and of both."""
    [counts] = connection.sql(
        "SELECT count(kept.post_id), count(shown.post_id), count(*) FILTER (kept.post_id = shown.post_id) "
        f"FROM ({kept}\n) AS kept FULL JOIN ({shown}\n) AS shown USING (source, post_id)"
    ).fetchall()
    return counts
