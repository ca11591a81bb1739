"""A copy of a study's tables and settings without its posts and people. All that is shared is made from that copy.

Each column is masked by what it declares that it holds, and one that declares nothing is emptied. A name without
an alias becomes null.
"""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from wordtide.core.errors import list_some
from wordtide.core.seeds import SEED_SLICE
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.tables import TABLES, Column, Holds, Table
from wordtide.report.shared_settings import LEFT_OUT, Disguise, author_spellings, spelling

WORD_TEXTS, PAIR_TEXTS = 3, 2
ABOUT = f"""\
This is a copy for sharing. It has no post's text, id, address or author, and no table with a row for each post.
Communities, publishers, events and files have numbers in place of names. So have the words that spell an author's
name, and those in fewer than {WORD_TEXTS} distinct texts: (word-17). Pairs that only one text holds are left out.
Other words, pairs and concepts stay, and can be names. So do the names and queries of the study's settings,
and any name that the sender chose to keep."""

_OF_A_POST = {Holds.POST, Holds.TEXT, Holds.AUTHOR}
_NEVER_SHARED = {*_OF_A_POST, Holds.TEXT_ID, Holds.TRACE, None}
_NUMBERED = {Holds.PUBLISHER: "publisher", Holds.EVENT: "event", Holds.FILE: "file"}
_WORDS = {Holds.WORD, Holds.SEED}
_TOPICS = {Holds.CATEGORY, Holds.CONCEPT}
_MOVER = r"(?s)^(source|community) (.*?)((?: and \d+ more)? (?:entered|left|flooded one day))$"

log = logging.getLogger("wordtide")


def shareable(tables: Iterable[Table]) -> list[Table]:
    """The tables that may be written, each with the columns that may."""
    return [
        replace(table, columns=tuple(it for it in table.columns if it.holds not in _NEVER_SHARED))
        for table in tables
        if not any(
            it.holds in (_NEVER_SHARED if it.name in table.key else _OF_A_POST) for it in table.columns
        )
    ]


@contextmanager
def masked(
    study: Study, connection: duckdb.DuckDBPyConnection, scratch: Path, keep: Collection[str] = ()
) -> Iterator[tuple[Study, duckdb.DuckDBPyConnection]]:
    """The masked study, and a connection to a database at `scratch` that has never held anything else.

    The tables of single posts are there for the report to count, and are not `shareable`. `keep` has the names
    that need no alias.
    """
    masks = _Masks(study, connection, keep)
    connection.execute(f"ATTACH {literal(scratch)} AS shared")
    for table in TABLES.values():
        connection.execute(f"CREATE TABLE shared.{table.name} AS {masks.select(table)}")
    connection.execute("DETACH shared")
    with duckdb.connect(scratch, config={"autoinstall_known_extensions": False}) as shared:
        shared.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        yield masks.study, shared


class _Masks:
    """Aliases are SQL macros over enums, since a list's words cannot be joined with a table."""

    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection, keep: Collection[str]) -> None:
        self._connection, self._pairs = connection, study.settings.pairs
        self._keep = f"{literal([spelling(name) for name in keep])}::VARCHAR[]"
        connection.execute(
            r"CREATE MACRO spelling(name) AS regexp_replace(lower(name), '[^\pL\pN]', '', 'g')"
        )
        # A community without two known authors may be one person's page or channel.
        people = (
            f"{_values({Holds.AUTHOR})} UNION "
            "SELECT community FROM tokens GROUP BY community HAVING count(DISTINCT author) < 2"
        )
        connection.execute(
            f"CREATE TABLE authors AS FROM ({author_spellings(people)}) "
            f"WHERE NOT list_contains({self._keep}, name)"
        )
        # Numbers in the order of the alphabet would help to guess a name. Only the posts' owner can repeat this order.
        [(self._salt,)] = connection.sql(
            "SELECT bit_xor(hash(post_id, wording))::VARCHAR FROM tokens"
        ).fetchall()
        connection.execute(
            "CREATE TABLE distinct_texts AS SELECT DISTINCT unnest(texts) AS words FROM tokens"
        )
        self._alias_communities()
        for holds, noun in _NUMBERED.items():
            self._alias(noun, _values({holds}), shown=f"list_contains({self._keep}, spelling(name))")
        self._alias("topic", _values(_TOPICS), shown="name = 'all' OR spelling(name) NOT IN (FROM authors)")
        self._disguise = Disguise(study, self._is_author)
        self._alias_words(self._disguise.words)
        self._find_shared_pairs()
        self.study = self._disguise.study(self._call)
        if numbers := self._disguise.numbers:
            log.warning(
                "In the settings, these may name someone: %s.",
                list_some([f"{name!r} is now {it}" for name, it in numbers.items()], 12),
            )

    def select(self, table: Table) -> str:
        columns = {column.name: self._masked(table, column) for column in table.columns}
        rows = table.name
        if _has_pairs(table):
            rows += " SEMI JOIN shared_pairs USING (word_a, word_b)"
            if not self._pairs.ordered:
                both = f"({columns['word_a']}, {columns['word_b']})"
                columns |= {"word_a": f"least{both}", "word_b": f"greatest{both}"}
        listed = ", ".join(f"({columns[it.name]})::{it.type} AS {it.name}" for it in table.columns)
        return f"SELECT {listed} FROM {rows}"

    def _masked(self, table: Table, column: Column) -> str:
        name, renamed = f"{table.name}.{column.name}", self._disguise.renamed
        own = {it: renamed.get(it, it) for it in self._disguise.series}
        match column.holds:
            case Holds.FIGURE if "VARCHAR" not in column.type:
                return name
            case Holds.LABEL:
                return name
            case Holds.NAME:
                of_seed = f"{literal(SEED_SLICE)} || word_alias({name}[{len(SEED_SLICE) + 1}:])"
                return (
                    f"if(starts_with({name}, {literal(SEED_SLICE)}), {of_seed}, {_case(name, renamed, name)})"
                )
            case Holds.SENTENCE:
                return _replacing(name, self._disguise.quoted)
            case Holds.WORD | Holds.SEED:
                return _words(name) if column.type.endswith("]") else f"word_alias({name})"
            case Holds.TEXT if name == "slice_texts.words":  # The report counts them.
                return _words(name)
            case Holds.FEATURE:
                words = _words(f"string_split({name}, ' ')")
                return f"CASE WHEN kind = 'concept' THEN topic_alias({name}) ELSE array_to_string({words}, ' ') END"
            case Holds.CATEGORY | Holds.CONCEPT:
                return f"topic_alias({name})"
            case Holds.COMMUNITY:
                return f"community_alias({name})"
            case Holds.SERIES:
                twins = {f"{it} (community)": self._call("community", it) for it in own}
                return _case(name, own | twins, f"community_alias({name})")
            case Holds.MOVER:
                kind, who, what = (f"regexp_extract({name}, '{_MOVER}', {group})" for group in (1, 2, 3))
                alias = f"CASE {kind} WHEN 'source' THEN {_case(who, own, 'NULL')} ELSE community_alias({who}) END"
                phrase = f"{kind} || ' ' || {alias} || {what}"
                return f"CASE WHEN {name} IS NOT NULL THEN coalesce({phrase}, '{LEFT_OUT}') END"
            case holds if holds in _NUMBERED:
                return f"{_NUMBERED[holds]}_alias({name})"
            case Holds.TRACE if column.type == "VARCHAR":
                return f"CASE WHEN {name} IS NOT NULL THEN '{LEFT_OUT}' END"
        return "NULL"

    def _alias(self, noun: str, names: str, shown: str, first: str = "0") -> None:
        """Make the macro NOUN_alias, from a query for the column `name`."""
        self._connection.execute(
            f"CREATE OR REPLACE TABLE named AS SELECT *, coalesce({shown}, false) AS is_shown FROM ({names}) "
            "WHERE name IS NOT NULL;"
            f"CREATE TYPE every_{noun} AS ENUM (SELECT name FROM named "
            f"ORDER BY is_shown, {first} + 0, md5({literal(self._salt or '')} || name))"
        )
        [(hidden,)] = self._connection.sql("SELECT count(*) FROM named WHERE NOT is_shown").fetchall()
        number = f"(enum_code(TRY_CAST(name AS every_{noun}))::BIGINT + 1)"
        self._connection.execute(
            f"CREATE MACRO {noun}_alias(name) AS "
            f"CASE WHEN {number} > {hidden} THEN name ELSE '({noun}-' || {number} || ')' END"
        )

    def _alias_communities(self) -> None:
        """All of them, since a page, a channel or a chat can be a person. The busiest is number 1."""
        self._alias(
            "community",
            f"FROM ({_values({Holds.COMMUNITY})}) LEFT JOIN (SELECT community AS name, sum(posts) AS posts "
            "FROM community_counts GROUP BY ALL) USING (name)",
            shown=f"list_contains({self._keep}, spelling(name))",
            first="-coalesce(posts, 0)",
        )

    def _alias_words(self, of_settings: set[str]) -> None:
        features = f"SELECT unnest(string_split(name, ' ')) AS name FROM ({_values({Holds.FEATURE})})"
        # Embeddings and classifiers have stop words too, which only `wording` holds.
        self._connection.execute(
            "CREATE TABLE word_texts AS SELECT name, max(texts) AS texts FROM (SELECT name, count(*) AS texts FROM "
            "(SELECT unnest(list_distinct(words)) AS name FROM distinct_texts) GROUP BY name UNION ALL "
            "SELECT name, count(*) FROM (SELECT unnest(list_distinct(string_split(wording, ' '))) AS name FROM "
            "(SELECT DISTINCT wording FROM tokens)) WHERE name NOT IN (SELECT DISTINCT unnest(words) FROM "
            "distinct_texts) GROUP BY name) GROUP BY name"
        )
        own = f"{literal(sorted(of_settings))}::VARCHAR[]"
        self._alias(
            "word",
            f"FROM ({_values(_WORDS)} UNION {features} UNION SELECT name FROM word_texts UNION SELECT unnest({own})) "
            "LEFT JOIN word_texts USING (name)",
            shown=f"(texts >= {WORD_TEXTS} OR name IN (SELECT unnest({own}))) AND NOT contains(name, '@') "
            "AND spelling(name) NOT IN (FROM authors)",
        )
        common = self._connection.sql(
            f"SELECT name FROM word_texts WHERE texts >= {WORD_TEXTS} AND spelling(name) IN (FROM authors) "
            "ORDER BY texts DESC, name"
        ).fetchall()
        if common:
            log.warning(
                "These words spell an author's name, and have numbers in its place: %s. `--keep WORD` shows one.",
                list_some([word for (word,) in common], 12),
            )

    def _find_shared_pairs(self) -> None:
        """The pairs of a single text would let it be pieced together."""
        listed = " UNION ".join(
            f"SELECT word_a, word_b FROM {it.name}" for it in TABLES.values() if _has_pairs(it)
        )
        [(widest,)] = self._connection.sql(
            "SELECT max(TRY_CAST(value AS INTEGER)) FROM sensitivity WHERE setting = 'radius'"
        ).fetchall()
        radius = max(self._pairs.radius, widest or 0)
        pair = "[words[i], words[j]]" if self._pairs.ordered else "list_sort([words[i], words[j]])"
        self._connection.execute(
            "CREATE TABLE shared_pairs AS "
            f"SELECT DISTINCT word_a, word_b FROM bigram_tables WHERE texts >= {PAIR_TEXTS};"
            f"CREATE TABLE doubted AS {listed} EXCEPT FROM shared_pairs"
        )
        self._connection.execute(
            "INSERT INTO shared_pairs SELECT word_a, word_b FROM (SELECT pair[1] AS word_a, pair[2] AS word_b FROM "
            "(SELECT unnest(list_distinct(flatten(list_transform(range(1, len(words)), lambda i: list_transform("
            f"range(i + 1, least(i + {radius}, len(words)) + 1), lambda j: {pair}))))) AS pair "
            "FROM distinct_texts WHERE EXISTS (FROM doubted))) SEMI JOIN doubted USING (word_a, word_b) "
            f"GROUP BY ALL HAVING count(*) >= {PAIR_TEXTS}"
        )

    def _is_author(self, spellings: Collection[str]) -> set[str]:
        found = self._connection.execute(
            "FROM authors WHERE name IN (SELECT unnest($1::VARCHAR[]))", [list(spellings)]
        )
        return {name for (name,) in found.fetchall()}

    def _call(self, noun: str, name: str) -> str:
        return self._connection.execute(f"SELECT {noun}_alias($1)", [name]).fetchall()[0][0] or LEFT_OUT


def _values(holding: set[Holds]) -> str:
    """A query for the distinct values, as `name`, of all columns that hold one of these."""
    selects = (
        f"SELECT DISTINCT {f'unnest({it.name})' if it.type.endswith(']') else it.name} AS name FROM {table.name}"
        for table in TABLES.values()
        for it in table.columns
        if it.holds in holding
    )
    return f"SELECT DISTINCT name FROM ({' UNION ALL '.join(selects)})"


def _has_pairs(table: Table) -> bool:
    return {"word_a", "word_b"} <= {column.name for column in table.columns}


def _words(words: str) -> str:
    return f"list_transform({words}, lambda it: word_alias(it))"


def _case(value: str, changes: dict[str, str], otherwise: str) -> str:
    cases = " ".join(f"WHEN {literal(old)} THEN {literal(new)}" for old, new in changes.items())
    return f"CASE {value} {cases} ELSE {otherwise} END" if cases else otherwise


def _replacing(value: str, changes: dict[str, str]) -> str:
    for old in sorted(changes, key=len, reverse=True):
        value = f"replace({value}, {literal(old)}, {literal(changes[old])})"
    return value
