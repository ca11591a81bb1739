"""Finds what selections hold. The page's totals and samples and the command's lists come from the same queries.

A **unit** is a post, a distinct post or a distinct text, named by a digest. Its **carriers** are the posts or fields
that have it.
"""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby

import duckdb
import polars as pl

from wordtide import dbt_like_sql
from wordtide.analysis.leads.series import series_condition
from wordtide.analysis.profiles.held_terms import held_terms
from wordtide.analysis.profiles.reference import reference_of
from wordtide.analysis.slices.members import holding_seed, members_by_slice, seed_words
from wordtide.analysis.variables.values import having_values, stored_variables, value_of
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.display.selection import Limits, Selection, Total, Unit
from wordtide.ingest.query import query_to_sql
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.report.posts.articles import ARTICLES_OF_EVENTS, events_of_articles, with_publishers
from wordtide.report.posts.branches import posts_of_branches
from wordtide.report.posts.points import is_point, posts_of_points

_POST = "md5_number_lower(source || ' ' || post_id)"
_WANTED = {
    "selection": "BIGINT",
    "word_a": "VARCHAR",
    "word_b": "VARCHAR",
    "number": "BIGINT",
    "barrier": "VARCHAR",
    "labels": "VARCHAR[]",
    "category": "VARCHAR",
    "pair": "VARCHAR[]",
}
_POLARS_TYPES = {"BIGINT": pl.Int64(), "VARCHAR": pl.String(), "VARCHAR[]": pl.List(pl.String)}
# The order in which slice_texts gives a text to its first author.
_FIRST = (
    "QUALIFY row_number() OVER (PARTITION BY unit ORDER BY posted_at, author, source, post_id, field) = 1"
)


def matching(study: Study, query: str) -> str:
    """The condition on `tokens` for `--query`, which reads it as a measure or a slice does. `study` has its forms."""
    return query_to_sql(query, Vocabulary.of(study), "query", WordForms(study))


class Finder:
    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection) -> None:
        study = study.with_forms(connection)
        self._study, self._settings, self._connection = study, study.settings, connection
        self._members = members_by_slice(study, connection)
        # Digests are random already. Flipping bits by the seed orders them anew, in any version of DuckDB.
        salt = int.from_bytes(sha256(str(study.settings.random_seed).encode()).digest()[:8])
        self._rank = f"xor(unit, {salt}::UBIGINT)"
        self.post_order = f"xor({_POST}, {salt}::UBIGINT)"
        """SQL on `source` and `post_id`. Ordered by it, posts come as `--sample` and the page draw them."""

    def samples(self, selections: Sequence[Selection], size: int) -> tuple[list[Total], pl.DataFrame]:
        """Each selection's total, and a random sample of its units, each as its first post, in the order drawn."""
        totals, drawn = [Total(0, 0)] * len(selections), defaultdict(list)
        for _, group in groupby(sorted(enumerate(selections), key=_family), _family):
            wanted = list(group)
            units = self._points(wanted) if is_point(wanted[0][1]) else self._family_units(wanted)
            found = self._connection.sql(
                "SELECT selection, count(*) AS units, sum(copies * uses)::BIGINT AS uses, "
                f"min_by(unit, {self._rank}, {size}) AS unit FROM ({units}) GROUP BY selection"
            ).pl()
            for place, *total in found.drop("unit").iter_rows():
                totals[place] = Total(*total)
            # A text's copies depend on the limits. A post is the same within any.
            first = wanted[0][1]
            drawn[self._carriers(first._replace(limits=Limits()) if first.is_of_posts else first)].append(
                found.select("selection", "unit").explode("unit")
            )
        # The posts' text is read once for all, as that takes longer than the finding.
        self._connection.register(
            "firsts", pl.concat(self._first_posts(carriers, units) for carriers, units in drawn.items())
        )
        posts = self._connection.sql(
            "SELECT selection, source, post_id, posted_at, author, community, copies, "
            "coalesce(fields[field], array_to_string(fields, E'\\n\\n')) AS text FROM firsts JOIN "
            "(FROM raw_posts SEMI JOIN firsts USING (source, post_id)) USING (source, post_id) "
            f"ORDER BY selection, {self._rank}"
        )
        of_articles = [place for place, selection in enumerate(selections) if selection.events]
        return totals, with_publishers(self._connection, posts.pl(), of_articles)

    def _points(self, wanted: Sequence[tuple[int, Selection]]) -> str:
        posts = posts_of_points(self._study, self._connection, wanted)
        return f"SELECT selection, {_POST} AS unit, 1 AS copies, 1 AS uses FROM ({posts})"

    def _first_posts(self, carriers: str, drawn: list[pl.DataFrame]) -> pl.DataFrame:
        self._connection.register("drawn", pl.concat(drawn))
        return self._connection.sql(
            "SELECT selection, unit, source, post_id, field, copies FROM drawn JOIN ("
            f"SELECT *, count(*) OVER (PARTITION BY unit) AS copies FROM ({carriers}) "
            f"SEMI JOIN drawn USING (unit) {_FIRST}) USING (unit)"
        ).pl()

    def posts(self, selection: Selection) -> str:
        """A query for the `source` and `post_id` of its posts, each once: the rows of `wordtide posts --per post`.

        It needs nothing but the study's tables, so it can stand in any other query, and beside another selection's.
        """
        if selection.kind == "slice" and not selection.distinct:
            return f"SELECT source, post_id FROM tokens WHERE {self.condition(selection)}"
        found = f"({self._carriers(selection)}) SEMI JOIN ({self._own_units(selection)}) USING (unit)"
        return f"SELECT DISTINCT source, post_id FROM {found}"

    def total(self, selection: Selection) -> Total:
        units = self._own_units(selection)
        [total] = self._connection.sql(
            f"SELECT count(*), coalesce(sum(copies * uses), 0) FROM ({units})"
        ).fetchall()
        return Total(*total)

    def listing(self, selection: Selection, per: Unit, sample: int | None = None) -> pl.DataFrame:
        """A row for each post, distinct text or use, in order of time. `sample` takes the first units drawn."""
        units = self._own_units(selection)
        if sample is not None:
            units = f"FROM ({units}) ORDER BY {self._rank} LIMIT {sample}"
        found = f"FROM ({self._carriers(selection)}) JOIN ({units}) USING (unit)"
        rows = {
            "post": f"SELECT source, post_id, sum(uses)::BIGINT AS uses {found} GROUP BY ALL",
            "text": f"SELECT source, post_id, field, copies, uses {found} {_FIRST}",
            "use": f"SELECT source, post_id, field, unnest(range(1, uses + 1)) AS use {found}",
        }[per]
        counts = "" if selection.is_of_posts else "found.* EXCLUDE (source, post_id),"
        if selection.kind == "domain":
            counts = "score, holds_seed,"
            own = f"FROM domain_posts WHERE seed = {literal(selection.words[0])}"
            rows = f"FROM ({own}) SEMI JOIN ({rows}) USING (source, post_id)"
        if selection.events:
            counts = "found.event_id, found.publisher, label,"
            rows = f"FROM ({events_of_articles(selection.events.barrier)}) SEMI JOIN ({rows}) USING (source, post_id)"
        stored = stored_variables(self._study, self._connection)
        names = [name for name in stored if name not in BUILT_IN_VARIABLES]
        values = "".join(f'{value_of(self._study, name)} AS "{name} (variable)", ' for name in names)
        listed = self._connection.sql(
            f"SELECT source, post_id, posted_at, author, community, {values} url, {counts} text "
            f"FROM ({rows}) AS found JOIN raw_posts USING (source, post_id) ORDER BY posted_at, found"
        ).pl()
        return listed.rename(
            {f"{name} (variable)": name for name in names if name not in listed}, strict=False
        )

    def _family_units(self, wanted: Sequence[tuple[int, Selection]]) -> str:
        rows = [_wanted(*numbered) for numbered in wanted]
        schema = {name: _POLARS_TYPES[kind] for name, kind in _WANTED.items()}
        self._connection.register("wanted", pl.DataFrame(rows, schema, orient="row"))
        return self._units([selection for _, selection in wanted])

    def _own_units(self, selection: Selection) -> str:
        cells = zip(_wanted(0, selection), _WANTED.items(), strict=True)
        row = ", ".join(f"({literal(value)})::{kind} AS {name}" for value, (name, kind) in cells)
        return f"WITH wanted AS (SELECT {row}) FROM ({self._units([selection])}\n)"

    def _units(self, family: Sequence[Selection]) -> str:
        """A query for the selection, unit, copies and uses of the rows of `wanted`, which are of this one family."""
        kind, name, words, _, against, without_seed, distinct, limits, _ = family[0]
        members, pairs = self.condition(family[0]), self._settings.pairs
        of_slice = f"WHERE slice = {literal(name)}"
        among_members = f"SEMI JOIN (FROM tokens WHERE {members}) USING (source, post_id)"
        posts = f"selection, {_POST} AS unit, 1 AS copies, 1 AS uses FROM"
        texts = (
            "SELECT selection, unit, copies, count(*) AS uses FROM ({}) JOIN wanted USING ({}) GROUP BY ALL"
        )
        own_texts = self._own_texts(family[0])
        match kind:
            case "slice" if distinct:
                columns = "selection, text_id AS unit, copies, 1 AS uses"
                return f"{own_texts} SELECT DISTINCT {columns} FROM slice_texts, wanted"
            case "slice":
                return f"SELECT {posts} tokens, wanted WHERE {members}"
            case "marker":
                terms = held_terms(list({selection.words[0] for selection in family}))
                held = f"SELECT source, post_id, unnest({terms}) AS word_a FROM tokens WHERE {members}"
                return f"SELECT {posts} ({held}) JOIN wanted USING (word_a)"
            case "measure":
                matching = f"FROM measure_posts WHERE measure = {literal(words[0])}"
                return f"SELECT {posts} ({matching}) {among_members}, wanted"
            case "theme":
                limited = among_members if any(limits) else ""
                return f"SELECT {posts} theme_posts {limited} JOIN wanted ON theme = number {of_slice}"
            case "branch":
                held = posts_of_branches(name, f"SELECT {_POST} AS unit, words FROM tokens WHERE {members}")
                return f"SELECT selection, unit, 1 AS copies, 1 AS uses FROM ({held})"
            case "domain":
                return (
                    f"SELECT {posts} domain_posts {among_members} "
                    "JOIN wanted ON number IS NULL OR list_contains(subthemes, number) "
                    f"WHERE seed = {literal(words[0])} AND NOT (holds_seed AND {without_seed})"
                )
            case "barrier":
                return f"SELECT {posts} ({ARTICLES_OF_EVENTS}) {among_members}"
            case "word":
                held = f"SELECT text_id AS unit, copies, unnest(words) AS word_a FROM slice_texts {of_slice}"
                return texts.format(f"{own_texts} {held}", "word_a")
            case "pair":
                near = dbt_like_sql.render(
                    "near_words", slice=name, radius=pairs.radius, ordered=pairs.ordered
                )
                held = f"SELECT *, text_id AS unit FROM (\n{near})"
                if against is not None:
                    held += " UNION ALL SELECT text_id, copies, unnest(words) AS word, word, text_id FROM slice_texts"
                return texts.format(f"{own_texts} {held}", "word_a, word_b")
            case "meaning":
                held = (
                    "SELECT sentence_id AS unit, 1 AS copies, unnest(string_split(text, ' ')) AS word_a "
                    f"FROM meaning_texts {of_slice}"
                )
                return texts.format(held, "word_a")

    def _own_texts(self, selection: Selection) -> str:
        """A WITH clause that stands in for `slice_texts`, where a selection counts what that table does not hold."""
        variables = {"slice": selection.slice, "members": self.condition(selection)}
        is_whole_slice = selection.against is None and not any(selection.limits)
        if not selection.distinct:
            if is_whole_slice:
                return ""
            texts = dbt_like_sql.render("slice_texts", **variables)
            return f"WITH slice_texts AS (\n{texts})"
        posts = f"FROM distinct_posts WHERE slice = {literal(selection.slice)}"
        # The table keeps only the slices that are compared.
        if not is_whole_slice or not self._connection.sql(f"{posts} LIMIT 1").fetchall():
            posts = dbt_like_sql.render("distinct_posts", **variables)
        field = "unnest(string_split(array_to_string(words, ' '), ' | '))"
        return (
            f"WITH slice_texts AS (SELECT * REPLACE (string_split({field}, ' ') AS words) FROM (\n{posts}))"
        )

    def condition(self, selection: Selection) -> str:
        """The condition on `tokens` for its slice within its limits, whatever its word, theme or the like."""
        where, first, last, query, with_seed = selection.limits
        tests = {
            f"({self._slice_condition(selection)})": True,
            having_values(self._study, selection.limits.values): where,
            f"day >= {literal(first)}": first,
            f"day <= {literal(last)}": last,
        }
        given = [test for test, is_given in tests.items() if is_given]
        if with_seed:
            given.append(holding_seed(self._study, *seed_words(self._study)))
        if query:
            given.append(matching(self._study, query))
        return " AND ".join(given)

    def _slice_condition(self, selection: Selection) -> str:
        if selection.against is None and selection.slice not in self._members:
            return reference_of(self._study, self._connection, selection.slice)
        if selection.against is None:
            members = self._members[selection.slice]
            return members.whatever_the_seeds if selection.kind == "domain" else members.condition
        [(days, one_in)] = self._connection.execute(
            "SELECT list(day), any_value(one_in) FROM reframing_tests, daily_series AS own "
            "JOIN daily_series AS other USING (day) WHERE own.series = $1 AND other.series = $2 "
            "AND list_sort([series_a, series_b]) = list_sort([$1, $2])",
            [selection.slice, selection.against],
        ).fetchall()
        return series_condition(self._study, selection.slice, days, one_in)

    def _carriers(self, selection: Selection) -> str:
        """A query for each unit's posts. `field` is null where the unit is no one field."""
        columns, members = "source, post_id, posted_at, author", self.condition(selection)
        if selection.is_of_posts or selection.distinct:
            unit = "md5_number_lower(array_to_string(words, ' '))" if selection.distinct else _POST
            return f"SELECT {unit} AS unit, {columns}, NULL::BIGINT AS field FROM tokens WHERE {members}"
        if selection.kind == "meaning":
            return (
                "SELECT sentence_id AS unit, source, post_id, day AS posted_at, author, NULL::BIGINT AS field "
                f"FROM meaning_texts WHERE slice = {literal(selection.slice)}"
            )
        return (
            f"SELECT md5_number_lower(array_to_string(unnest(texts), ' ')) AS unit, {columns}, "
            f"generate_subscripts(texts, 1) AS field FROM tokens WHERE {members}"
        )


def _family(numbered: tuple[int, Selection]) -> str:
    """What the selections share that can be found in one pass."""
    selection = numbered[1]
    if is_point(selection):
        return "points"
    keeps_words = selection.kind in ("domain", "measure")
    return repr(selection._replace(words=selection.words if keeps_words else (), number=None, events=None))


def _wanted(place: int, selection: Selection) -> tuple[object, ...]:
    """Its row of the table `wanted`, which holds what may differ within a family."""
    word_a, word_b, *_ = *selection.words, None, None
    events = selection.events
    judged = (events.barrier, events.labels, events.category, list(events.between)) if events else (None,) * 4
    return place, word_a, word_b, selection.number, *judged
