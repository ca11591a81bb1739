"""Takes what is forgotten out of a warehouse: the study's own, or that of a frozen result."""

import shutil
from collections.abc import Callable, Iterator

import duckdb
import polars as pl

from wordtide import dbt_like_sql
from wordtide.analysis.measures.definition import THEME_MEASURE
from wordtide.analysis.variables.joining import join_key
from wordtide.analysis.variables.values import ALL_AS_WRITTEN
from wordtide.core.post_ids import SUFFIX
from wordtide.core.study import FEEDS_FOLDER
from wordtide.core.tables import Holds, Table
from wordtide.ingest.words.post_words import ARROW
from wordtide.resources.catalog import ROWS, Catalog, InputFile, part_name
from wordtide.resources.concepts.wikifier import keep_answers
from wordtide.resources.forgotten_rows import Sieve, blanked
from wordtide.resources.readings import keep_readings
from wordtide.resources.row_store import RowStore
from wordtide.resources.warehouse import Warehouse, pieces_of
from wordtide.tables import TABLES

# A result that was frozen before these existed gets them empty.
_LATER_TABLES = ("variable_lookup", "variable_notes", "measures", "burst_terms")
_NEWS_TABLES = ("news_articles", "article_concepts", "article_publishers")


def erase_from_study(warehouse: Warehouse, sieve: Sieve) -> None:
    """Keep only the imported rows. All else is made from them, and the next run makes it anew."""
    catalog = warehouse.catalog()
    with warehouse.connect(catalog, []) as connection:
        store = RowStore(warehouse, catalog, connection)
        _erase_rows(store, catalog, sieve)
        keep_answers(warehouse.folder.parent, _texts(connection))
        keep_readings(warehouse.folder.parent, _model_digests(connection))
        # Saved replies are about to be rewritten. Read anew, they lose the reposts of a forgotten post too.
        replies = [
            file
            for file in catalog.inputs
            if file.pattern == f"{FEEDS_FOLDER}/{file.source}"
            and (warehouse.folder.parent / file.file).exists()
        ]
        _drop(store, catalog, replies)
    kept = Catalog(
        parts={ROWS: catalog.parts.get(ROWS, {})}, files={ROWS: store.stored}, inputs=catalog.inputs
    )
    _publish(warehouse, kept)


def _texts(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    for piece in pieces_of(connection, f"SELECT fields FROM {ROWS}"):
        yield from pl.DataFrame(piece)["fields"].list.join("\n\n").drop_nulls()


def _model_digests(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    text = dbt_like_sql.render("model_text")
    for piece in pieces_of(connection, f"SELECT md5_number(\n{text})::VARCHAR AS digest FROM {ROWS}"):
        yield from piece["digest"].to_pylist()


def erase_from_frozen(warehouse: Warehouse, sieve: Sieve, before_change: Callable[[], None]) -> bool:
    """Take out the posts, and the words and names that only they had. Returns whether there were any.

    The counts and tests stay as they were frozen, since they may have been cited.
    """
    catalog = warehouse.catalog()
    warehouse.files.require_whole(catalog)
    with warehouse.connect(catalog, {*catalog.files, *_NEWS_TABLES, *_LATER_TABLES}) as connection:
        gone_files = [(file.source, file.file) for file in catalog.inputs if sieve.has_file(file)]
        gone_rows = _erase_rows(RowStore(warehouse, catalog, connection), catalog, sieve)
        gone_keys = _forgotten_keys(connection, catalog, sieve)
        if has_changed := bool(gone_files or len(gone_rows) or len(gone_keys)):
            before_change()
            names = {"source": pl.String, "file": pl.String}
            connection.register("gone_files", pl.DataFrame(gone_files, names, orient="row"))
            connection.register("gone_rows", gone_rows)
            connection.register("gone_keys", gone_keys)
            connection.execute(_GONE)
            for name in catalog.files.keys() - {ROWS}:
                catalog.files[name] = {"": warehouse.write(connection, name, _without_gone(TABLES[name]))}
            _publish(warehouse, Catalog(files=catalog.files, inputs=catalog.inputs))
    warehouse.sweep(grace_seconds=0)
    return has_changed


def _forgotten_keys(connection: duckdb.DuckDBPyConnection, catalog: Catalog, sieve: Sieve) -> pl.DataFrame:
    """The forgotten authors whom a joined table lists, though they had no post when the result was frozen."""
    keys = connection.sql("SELECT value FROM variable_notes WHERE kind = 'unused' AND value NOT NULL").pl()
    sources = {file.source for file in catalog.inputs}
    is_gone = [
        any(sieve.forgotten.has_post(source, None, name) for source in sources for name in spellings)
        for spellings in keys.with_columns(bare=join_key(pl.col("value"))).iter_rows()
    ]
    return keys.filter(pl.Series(is_gone, dtype=pl.Boolean))


def _publish(warehouse: Warehouse, catalog: Catalog) -> None:
    """Publish a catalog, and delete every other file that could hold a post."""
    warehouse.publish(catalog, taken_in=warehouse.files.strays(catalog))
    warehouse.sweep(grace_seconds=0)
    warehouse.lost_posts.unlink(missing_ok=True)
    if warehouse.files.damaged_folder.exists():
        shutil.rmtree(warehouse.files.damaged_folder)


def _erase_rows(store: RowStore, catalog: Catalog, sieve: Sieve) -> pl.DataFrame:
    """Drop the forgotten files from a catalog, and blank the forgotten rows of the others. Returns those rows' keys."""
    _drop(store, catalog, [file for file in catalog.inputs if sieve.has_file(file)])
    caught = sieve.catch(store.connection, f"FROM {ROWS}", catalog.inputs)
    parts = {part_name(*content) for content in caught.drop("record").unique().rows()}
    if files := [file for file in catalog.inputs if file.part in parts]:
        store.replace(files, blanked(store.connection, store.rows(files), caught))
    return caught


def _drop(store: RowStore, catalog: Catalog, files: list[InputFile]) -> None:
    store.replace(files)
    catalog.inputs = sorted(set(catalog.inputs).difference(files))
    for file in files:
        catalog.parts.get(ROWS, {}).pop(file.part, None)


# A post goes with the row that it was made from, unless a row that stays has the same text.
_GONE = f"""
CREATE TABLE gone_posts AS SELECT source, post_id FROM raw_posts AS post WHERE NOT EXISTS (
    FROM imported_rows AS kept
    WHERE kept.reason IS NULL AND kept.source = post.source AND kept.fields = post.fields
        AND kept.posted_at = post.posted_at
        AND regexp_replace(kept.post_id, '{SUFFIX}', '') = regexp_replace(post.post_id, '{SUFFIX}', '')
);
CREATE VIEW staying AS FROM tokens ANTI JOIN gone_posts USING (source, post_id);
-- All that a post has: its tokens as they are written, its words, and each form and phrase with the word that it is.
CREATE VIEW post_forms AS SELECT source, post_id, unnest(list_concat(
    string_split(wording, ' '), words, flatten(list_transform(merged, lambda change: string_split(change, '{ARROW}')))
)) AS form FROM tokens;
CREATE TABLE staying_forms AS SELECT DISTINCT form FROM post_forms ANTI JOIN gone_posts USING (source, post_id);
CREATE TABLE gone_forms AS
    SELECT form FROM post_forms SEMI JOIN gone_posts USING (source, post_id) EXCEPT FROM staying_forms;
-- A burst's phrase can be one author's wording, although others use each of its words.
CREATE TABLE gone_phrases AS SELECT phrase FROM burst_terms
    EXCEPT SELECT phrase FROM (SELECT DISTINCT phrase FROM burst_terms)
    JOIN staying ON contains(wording, ' ' || phrase || ' ');
-- The study of meaning has forms as its words, and also the parts of a phrase.
CREATE TABLE gone_words AS
    (SELECT unnest(words) AS word FROM tokens EXCEPT SELECT unnest(words) FROM staying) UNION FROM gone_forms;
CREATE TABLE gone_measures AS
    SELECT measure FROM measures, unnest(string_split(measure[{len(THEME_MEASURE) + 1}:], '+')) AS own(word)
    WHERE starts_with(measure, '{THEME_MEASURE}') AND word IN (FROM gone_words);
CREATE TABLE gone_texts AS SELECT unnest(texts) AS words FROM tokens EXCEPT SELECT unnest(texts) FROM staying;
CREATE TABLE gone_authors AS SELECT author FROM tokens EXCEPT SELECT author FROM staying;
CREATE TABLE gone_communities AS SELECT community FROM tokens EXCEPT SELECT community FROM staying;
CREATE VIEW post_keys AS SELECT source, post_id, {ALL_AS_WRITTEN} FROM tokens;
CREATE TABLE gone_written AS SELECT key AS written_for, value AS written FROM post_keys
    WHERE key <> 'source' EXCEPT SELECT key, value FROM post_keys ANTI JOIN gone_posts USING (source, post_id);
CREATE TABLE gone_values AS SELECT variable, value FROM variable_lookup
    EXCEPT SELECT variable, value FROM variable_lookup ANTI JOIN gone_written USING (written_for, written);
CREATE VIEW staying_articles AS FROM news_articles ANTI JOIN gone_posts USING (source, post_id);
CREATE TABLE gone_events AS SELECT event_id FROM news_articles EXCEPT SELECT event_id FROM staying_articles;
CREATE TABLE gone_categories AS SELECT category FROM news_articles EXCEPT SELECT category FROM staying_articles;
CREATE TABLE gone_concepts AS SELECT concept FROM article_concepts
    EXCEPT SELECT concept FROM article_concepts ANTI JOIN gone_posts USING (source, post_id);
CREATE VIEW bylines AS
    SELECT source, post_id, unnest([host, publisher]) AS name FROM news_articles
    UNION SELECT source, post_id, publisher FROM article_publishers;
CREATE TABLE gone_publishers AS SELECT name FROM bylines
    EXCEPT SELECT name FROM bylines ANTI JOIN gone_posts USING (source, post_id);
-- A classifier has words of its own, so a feature goes unless each of its words is in a text that stays.
CREATE VIEW post_words AS
    SELECT source, post_id, unnest(regexp_extract_all(lower(text), '[\\pL\\pM\\pN]+')) AS word FROM raw_posts;
CREATE TABLE gone_feature_words AS FROM gone_words UNION (
    SELECT word FROM post_words SEMI JOIN gone_posts USING (source, post_id) WHERE EXISTS (FROM news_articles)
    EXCEPT SELECT word FROM post_words SEMI JOIN staying_articles USING (source, post_id)
);
"""
# For each kind of column, the condition that only forgotten posts had the value in the column `{0}`.
_IS_GONE = {
    Holds.POST: "(source, {0}) IN (SELECT (source, post_id) FROM gone_posts)",
    Holds.FILE: "(source, file) IN (SELECT (source, file) FROM gone_files)",
    Holds.WORD: "{0} IN (FROM gone_words)",
    Holds.MEASURE: "{0} IN (FROM gone_measures)",
    # The lexicon also has phrases that no post counts, since a longer one took them in.
    Holds.FORM: "{0} IN (FROM gone_forms) OR (contains({0}, '_') AND {0} NOT IN (FROM staying_forms)) "
    "OR EXISTS (FROM unnest(string_split({0}, ' ')) AS own(form) SEMI JOIN gone_forms USING (form)) "
    "OR {0} IN (FROM gone_phrases)",
    Holds.TEXT: "{0} IN (FROM gone_texts)",
    # What a template left of a text no longer equals it, but keeps its id.
    Holds.TEXT_ID: "{0} IN (SELECT md5_number_lower(array_to_string(words, ' ')) FROM gone_texts)",
    Holds.AUTHOR: "{0} IN (FROM gone_authors)",
    Holds.COMMUNITY: "{0} IN (FROM gone_communities)",
    Holds.VALUE: "{0} IS NOT NULL AND (variable, {0}) IN (SELECT (variable, value) FROM gone_values)",
    Holds.KEY: "{0} IN (SELECT written FROM gone_written UNION SELECT value FROM gone_values UNION FROM gone_keys)",
    Holds.SERIES: "lower({0}) IN "
    "(SELECT lower(unnest([community, community || ' (community)'])) FROM gone_communities) "
    "OR {0} IN (SELECT variable || ' = ' || value FROM gone_values)",
    Holds.MOVER: "EXISTS (FROM gone_communities WHERE contains({0}, community))",
    Holds.EVENT: "{0} IN (FROM gone_events)",
    Holds.CATEGORY: "{0} IN (FROM gone_categories)",
    Holds.CONCEPT: "{0} IN (FROM gone_concepts)",
    Holds.PUBLISHER: "{0} IN (FROM gone_publishers)",
    Holds.FEATURE: "{0} IN (FROM gone_concepts) OR list_has_any("
    r"string_split({0}, ' ') || regexp_extract_all({0}, '[\pL\pM\pN]+'), "
    "(SELECT coalesce(list(word), []) FROM gone_feature_words))",
}
_ROW_IS_GONE = "(source, file, version, record) IN (SELECT (source, file, version, record) FROM gone_rows)"
# A value of these kinds is replaced, unless it is in the table's key. Any other takes its row with it.
_STAND_INS = {Holds.MOVER: "'a forgotten community'"} | dict.fromkeys(
    [Holds.AUTHOR, Holds.EVENT, Holds.CATEGORY, Holds.CONCEPT, Holds.PUBLISHER], "NULL"
)
# In a table of posts only these kinds are looked at. The rest of a row goes or stays with its post.
_CHECKED_BESIDE_A_POST = {Holds.POST, Holds.FILE, Holds.WORD, Holds.FEATURE, Holds.MEASURE}


def _without_gone(table: Table) -> str:
    """A query for a table's rows, less whatever only the forgotten posts put there."""
    kinds = {column.holds for column in table.stored}
    checked = _CHECKED_BESIDE_A_POST if Holds.POST in kinds else _IS_GONE.keys()
    drops = [_ROW_IS_GONE] if Holds.FILE in kinds and "record" in table.key else []
    values = {column.name: column.name for column in table.stored}
    for column in table.stored:
        name, holds = column.name, column.holds
        if holds is None or holds not in checked:
            continue
        is_gone = _IS_GONE[holds].format(name)
        if holds is Holds.WORD and column.type.endswith("[]"):
            values[name] = f"list_filter({name}, lambda word: NOT list_contains(gone.list, word))"
        elif holds in _STAND_INS and name not in table.key:
            values[name] = f"CASE WHEN {is_gone} THEN {_STAND_INS[holds]} ELSE {name} END"
        else:
            drops.append(is_gone)
    columns = ", ".join(f"{value} AS {name}" for name, value in values.items())
    gone = "(SELECT coalesce(list(word), []) AS list FROM gone_words) AS gone"
    return f"SELECT {columns} FROM {table.name}, {gone} WHERE ({' OR '.join(drops) or 'false'}) IS NOT true"
