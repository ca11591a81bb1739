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

from wordtide.analysis.leads.series import series_communities
from wordtide.analysis.variables.spellings import fold_all
from wordtide.analysis.variables.values import NO_VALUE, named_values
from wordtide.core.errors import list_some
from wordtide.core.seeds import SEED_SLICE
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.tables import Column, Holds, Table
from wordtide.ingest.community_names import spellings_among
from wordtide.report.shared_names import spelling
from wordtide.report.shared_settings import LEFT_OUT, Disguise
from wordtide.report.shared_voices import LEAST_VOICES
from wordtide.report.shared_wording import find_shared_wording, has_pairs, shown_rows, values_of
from wordtide.tables import TABLES

ABOUT = f"""\
This is a copy for sharing. It has no post's text, id, address or author, and no table with a row for each post.
Communities, publishers, events and files have numbers in place of names, and so have the values of variables, but
for the broad classes of a joined table. So have the words that spell an author's name, and those that fewer than
{LEAST_VOICES} authors used in wording of their own: (word-17). Such pairs are left out, so a table can list
fewer pairs than were counted.
Other words, pairs and concepts stay, and can be names. So do the names and queries of the study's settings,
and any name that the sender chose to keep."""

_OF_A_POST = {Holds.POST, Holds.TEXT, Holds.AUTHOR}
_NEVER_SHARED = {*_OF_A_POST, Holds.TEXT_ID, Holds.FORM, Holds.KEY, Holds.TRACE, None}
_NUMBERED = {Holds.PUBLISHER: "publisher", Holds.EVENT: "event", Holds.FILE: "file"}
_TOPICS = {Holds.CATEGORY, Holds.CONCEPT}
_MOVES = "entered|left|flooded one day|flooded two days|spikes once a month"
_MOVER = rf"(?s)^(source|community) (.*?)((?: and \d+ more)? (?:{_MOVES}))$"

log = logging.getLogger("wordtide")


def shareable(tables: Iterable[Table]) -> list[Table]:
    """The tables that may be written, each with the columns that may."""
    return [
        replace(table, columns=tuple(column for column in table.columns if column.holds not in _NEVER_SHARED))
        for table in tables
        if not any(
            column.holds in (_NEVER_SHARED if column.name in table.key else _OF_A_POST)
            for column in table.columns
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
        find_shared_wording(study, connection, keep)
        # Numbers in the order of the alphabet would help to guess a name. Only the posts' owner can repeat this order.
        [(self._salt,)] = connection.sql(
            "SELECT bit_xor(hash(post_id, wording))::VARCHAR FROM tokens"
        ).fetchall()
        self._alias_communities()
        for holds, noun in _NUMBERED.items():
            self._alias(noun, values_of({holds}), shown=f"list_contains({self._keep}, spelling(name))")
        self._alias("topic", values_of(_TOPICS), shown="name = 'all' OR spelling(name) NOT IN (FROM authors)")
        measures = connection.sql("SELECT measure FROM measures WHERE is_declared ORDER BY place").fetchall()
        variables = connection.sql(
            "SELECT DISTINCT variable FROM variable_values ORDER BY variable"
        ).fetchall()
        self._disguise = Disguise(
            study, self._authors_among, [name for (name,) in measures], [name for (name,) in variables]
        )
        self._alias_words(self._disguise.words)
        self._alias_values()
        self._series = {
            name: self._alias_of("community", community)
            for name, community in series_communities(study).items()
        }
        self.study = self._disguise.study(self._alias_of, self._alias_of_value)
        if numbers := self._disguise.numbers:
            log.warning(
                "In the settings, these may name someone: %s.",
                list_some([f"{name!r} is now {number}" for name, number in numbers.items()], 12),
            )

    def select(self, table: Table) -> str:
        columns = {column.name: self._masked(table, column) for column in table.columns}
        if has_pairs(table) and not self._pairs.ordered:
            both = f"({columns['word_a']}, {columns['word_b']})"
            columns |= {"word_a": f"least{both}", "word_b": f"greatest{both}"}
        listed = ", ".join(
            f"({columns[column.name]})::{column.type} AS {column.name}" for column in table.columns
        )
        return f"SELECT {listed} FROM {table.name} WHERE {shown_rows(table)}"

    def _masked(self, table: Table, column: Column) -> str:
        name, renamed = f"{table.name}.{column.name}", self._disguise.renamed
        own = {series: renamed.get(series, series) for series in self._disguise.series}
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
            case Holds.MEASURE:
                kind, rest = (f"regexp_extract({name}, '([a-z]+:)(.+)', {group})" for group in (1, 2))
                words = _words(f"string_split({rest}, '+')")
                unasked = f"{kind} || array_to_string({words}, '+')"
                return f"if(contains({name}, ':'), {unasked}, {_case(name, renamed, name)})"
            case Holds.SENTENCE:
                return _replacing(name, self._disguise.quoted)
            case Holds.WORD | Holds.SEED:
                return _words(name) if column.type.endswith("]") else f"word_alias({name})"
            case Holds.TEXT if name in (
                "slice_texts.words",
                "distinct_posts.words",
            ):  # The report counts them.
                return _words(name)
            case Holds.FEATURE:
                words = _words(f"string_split({name}, ' ')")
                return f"CASE WHEN kind = 'concept' THEN topic_alias({name}) ELSE array_to_string({words}, ' ') END"
            case Holds.CATEGORY | Holds.CONCEPT:
                return f"topic_alias({name})"
            case Holds.COMMUNITY:
                return f"community_alias({name})"
            case Holds.SERIES:
                group = f"(SELECT group_alias FROM value_aliases WHERE group_name = {name})"
                return _case(name, own | self._series, f"coalesce({group}, community_alias({name}))")
            case Holds.VALUE:
                return (
                    "(SELECT alias FROM value_aliases "
                    f"WHERE value_aliases.variable = {table.name}.variable AND value_aliases.value = {name})"
                )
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
            f"FROM ({values_of({Holds.COMMUNITY})}) LEFT JOIN (SELECT community AS name, sum(posts) AS posts "
            "FROM community_counts GROUP BY ALL) USING (name)",
            shown=f"list_contains({self._keep}, spelling(name))",
            first="-coalesce(posts, 0)",
        )

    def _alias_values(self) -> None:
        """Make the table `value_aliases`. A variable's commonest hidden value is its number 1."""
        renamed = self._disguise.renamed
        variable = _case("variable", renamed, "variable")
        self._connection.execute(f"""
            CREATE TABLE value_aliases AS
            WITH judged AS (
                SELECT variable, value, posts, coalesce(
                    list_contains({self._keep}, spelling(value)) OR value IN ('true', 'false') OR (is_class OR is_kept)
                        AND spelling(value) NOT IN (FROM authors) AND spelling(handle(value)) NOT IN (FROM authors),
                    false
                ) AS is_shown
                FROM variable_values LEFT JOIN declared_values USING (variable, value)
            ),
            aliased AS (
                SELECT variable, value, CASE
                    WHEN value IS NULL THEN NULL
                    WHEN variable = 'source' THEN {_case("value", renamed, "value")}
                    WHEN variable = 'community' THEN community_alias(value)
                    WHEN is_shown THEN value
                    ELSE '(' || trim({variable}, '()') || '-' || row_number() OVER (
                        PARTITION BY variable, is_shown, value IS NULL
                        ORDER BY posts DESC, md5({literal(self._salt or "")} || value)
                    ) || ')'
                END AS alias
                FROM judged
            )
            SELECT *, variable || ' = ' || coalesce(value, {literal(NO_VALUE)}) AS group_name,
                {variable} || ' = ' || coalesce(alias, {literal(NO_VALUE)}) AS group_alias
            FROM aliased
        """)

    def _alias_of_value(self, variable: str, value: str) -> str:
        """The alias that the tables have for a value from the settings, which may spell it otherwise."""
        select = "SELECT value, alias FROM value_aliases WHERE variable = $1 AND value NOT NULL"
        known = dict(self._connection.execute(select, [variable]).fetchall())
        aliases = dict(zip(fold_all(variable, known), known.values(), strict=True))
        return next((aliases.get(key, LEFT_OUT) for key in fold_all(variable, named_values(value))), value)

    def _alias_words(self, of_settings: set[str]) -> None:
        own = f"SELECT unnest({literal(sorted(of_settings))}::VARCHAR[])"
        self._alias(
            "word",
            f"FROM known_words UNION {own}",
            shown=f"(name IN (FROM common_words) OR name IN ({own})) AND NOT contains(name, '@') "
            "AND name NOT IN (FROM words_of_names) AND spelling(name) NOT IN (FROM authors)",
        )

    def _authors_among(self, spellings: Collection[str]) -> set[str]:
        found = self._connection.execute(
            "FROM authors WHERE name IN (SELECT unnest($1::VARCHAR[]))", [list(spellings)]
        )
        return {name for (name,) in found.fetchall()}

    def _alias_of(self, noun: str, name: str) -> str:
        """The alias that the tables have for a name from the settings."""
        if noun == "community":
            # study.toml may spell it in another case, and so stand for several. The first has the most posts.
            every = self._connection.sql("SELECT unnest(enum_range(NULL::every_community))")
            known = [community for (community,) in every.fetchall()]
            name = min(spellings_among([name], known)[name], key=known.index, default=name)
        return self._connection.execute(f"SELECT {noun}_alias($1)", [name]).fetchall()[0][0] or LEFT_OUT


def _words(words: str) -> str:
    return f"list_transform({words}, lambda entry: word_alias(entry))"


def _case(value: str, changes: dict[str, str], otherwise: str) -> str:
    cases = " ".join(f"WHEN {literal(old)} THEN {literal(new)}" for old, new in changes.items())
    return f"CASE {value} {cases} ELSE {otherwise} END" if cases else otherwise


def _replacing(value: str, changes: dict[str, str]) -> str:
    for old in sorted(changes, key=len, reverse=True):
        value = f"replace({value}, {literal(old)}, {literal(changes[old])})"
    return value
