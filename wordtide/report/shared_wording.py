"""Which words and pairs a shared folder may show: those of several independent voices that spell no author's name."""

import logging
from collections.abc import Collection
from dataclasses import replace

import duckdb
import polars as pl

from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.settings import Text
from wordtide.core.sql_text import literal
from wordtide.core.study import FROZEN_FILE, Study
from wordtide.core.tables import Holds, Table
from wordtide.ingest.words.post_words import ARROW
from wordtide.ingest.words.stop_lists import stop_words
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.report.shared_names import MACROS, WORDS_OF_NAMES, find_names, spelling
from wordtide.report.shared_values import VALUES_OF_PEOPLE, find_values
from wordtide.report.shared_voices import LEAST_VOICES, count_voices
from wordtide.tables import TABLES

_CAN_BE_KEPT = {Holds.AUTHOR, Holds.COMMUNITY, Holds.VALUE, Holds.PUBLISHER, Holds.EVENT, Holds.FILE}

log = logging.getLogger("wordtide")


def values_of(holding: set[Holds]) -> str:
    """A query for the distinct values, as `name`, of all columns that hold one of these."""
    selects = (
        f"SELECT DISTINCT {f'unnest({column.name})' if column.type.endswith(']') else column.name} AS name "
        f"FROM {table.name}"
        for table in TABLES.values()
        for column in table.columns
        if column.holds in holding
    )
    return f"SELECT DISTINCT name FROM ({' UNION ALL '.join(selects)})"


def has_pairs(table: Table) -> bool:
    return {"word_a", "word_b"} <= {column.name for column in table.columns}


def shown_rows(table: Table) -> str:
    """A condition on a table's rows, which reads what `find_shared_wording` made."""
    words = [
        column.name for column in table.columns if column.holds is Holds.WORD and column.type == "VARCHAR"
    ]
    if has_pairs(table):
        return "[word_a, word_b] IN (SELECT [word_a, word_b] FROM shared_pairs)"
    if len(words) == 2:  # A word and its neighbour or associate.
        return f"[{', '.join(words)}] NOT IN (SELECT [word_a, word_b] FROM name_pairs)"
    for feature in (column.name for column in table.columns if column.holds is Holds.FEATURE):
        return f"kind = 'concept' OR NOT contains({feature}, ' ') OR {feature} IN (FROM shared_features)"
    return "true"


def find_shared_wording(study: Study, connection: duckdb.DuckDBPyConnection, keep: Collection[str]) -> None:
    """Make the tables that masking reads.

    Of `known_words`, those may be shown that are in `common_words` and not in `words_of_names`. `authors` has the
    spellings that are hidden wherever they stand.
    """
    features = values_of({Holds.FEATURE})
    find_values(connection, keep)
    connection.execute(f"""{MACROS}
        CREATE TABLE kept AS SELECT unnest({literal([spelling(name) for name in keep])}::VARCHAR[]) AS name;
        CREATE MACRO is_kept(who) AS spelling(who) IN (FROM kept) OR spelling(handle(who)) IN (FROM kept);
        CREATE TABLE known_words AS FROM (
            {values_of({Holds.WORD, Holds.SEED})}
            UNION SELECT unnest(string_split(name, ' ')) FROM ({features})
            UNION SELECT unnest(words) FROM tokens
        ) WHERE name IS NOT NULL;
        -- A community without two known authors may be one person's page or channel.
        CREATE TABLE people AS FROM (
            SELECT name, true AS is_author FROM ({values_of({Holds.AUTHOR})})
            UNION SELECT community, false FROM tokens GROUP BY community HAVING count(DISTINCT author) < 2
            UNION SELECT value, false FROM ({VALUES_OF_PEOPLE})
        ) WHERE NOT is_kept(name);
        CREATE VIEW voiced_posts AS
        SELECT tokens.*, if(name IS NULL, hash(source, post_id), hash(lower(author))) AS voice
        FROM tokens LEFT JOIN people ON author = name AND is_author
    """)
    _refuse_unknown(connection, keep)
    find_names(connection, "FROM people", "FROM known_words", study.settings.text)
    connection.execute("DELETE FROM authors WHERE name IN (FROM kept)")
    _count_words_and_pairs(study, connection)
    _count_running_words(connection, features)
    enough = f"voices >= {LEAST_VOICES}"
    connection.execute(f"""
        CREATE TABLE common_words AS
        SELECT name FROM (FROM word_voices UNION ALL FROM running_voices ANTI JOIN word_voices USING (name))
        WHERE {enough};
        CREATE TABLE words_of_names AS FROM ({WORDS_OF_NAMES}) WHERE spelling(name) NOT IN (FROM kept);
        CREATE TABLE shared_pairs AS FROM pair_voices ANTI JOIN name_pairs USING (word_a, word_b) WHERE {enough};
        CREATE TABLE shared_features AS
        SELECT word_a || ' ' || word_b FROM feature_voices ANTI JOIN name_pairs USING (word_a, word_b) WHERE {enough}
    """)
    _hide_rare_spellings(connection)
    if (study.folder / FROZEN_FILE).exists():
        _hide_former_words(study, connection)
    _tell_what_is_hidden(connection)


def _refuse_unknown(connection: duckdb.DuckDBPyConnection, keep: Collection[str]) -> None:
    names = f"{values_of({*_CAN_BE_KEPT, Holds.CATEGORY, Holds.CONCEPT})} UNION FROM known_words"
    names += " UNION SELECT variable FROM declared_values"
    for name in keep:
        found = f"FROM ({names}) WHERE $1 IN (spelling(name), spelling(handle(name))) AND $1 <> '' LIMIT 1"
        if not connection.execute(found, [spelling(name)]).fetchall():
            known = connection.sql(f"FROM ({values_of(_CAN_BE_KEPT)}) WHERE name IS NOT NULL").fetchall()
            hint = did_you_mean(name, (other for (other,) in known)) or " Check the spelling."
            raise UserError(
                f"--keep: the study has no community, variable, value, publisher, author or word {name!r}.{hint}"
            )


def _count_words_and_pairs(study: Study, connection: duckdb.DuckDBPyConnection) -> None:
    listed = [table.name for table in TABLES.values() if has_pairs(table)]
    [(widest,)] = connection.sql(
        "SELECT max(TRY_CAST(value AS INTEGER)) FROM sensitivity WHERE setting = 'radius'"
    ).fetchall()
    text = study.settings.text
    languages = connection.sql("SELECT DISTINCT language FROM tokens WHERE language IS NOT NULL").fetchall()
    stops = {word for (code,) in languages for word in stop_words(code, text.stop_lists, text.tokenizer)}
    inside_phrases = connection.sql(
        "SELECT DISTINCT unnest(string_split(phrase, '_')) FROM phrases"
    ).fetchall()
    count_voices(
        connection,
        "FROM (SELECT array_to_string(unnest(texts), ' ') AS joined, posted_at, voice FROM voiced_posts) "
        "WHERE joined <> ''",
        " UNION ".join(f"SELECT word_a, word_b FROM {name}" for name in [*listed, "name_pairs"]),
        radius=max(study.settings.pairs.radius, widest or 0),
        ordered=study.settings.pairs.ordered,
        stop_words=stops.intersection(word for (word,) in inside_phrases if text.stop_words),
        into=("word_voices", "pair_voices"),
    )


def _count_running_words(connection: duckdb.DuckDBPyConnection, features: str) -> None:
    """Embeddings and classifiers have stop words and forms, which only `wording` holds. Most studies have neither."""
    is_needed = f"EXISTS (FROM word_vectors) OR EXISTS ({features})"
    count_voices(
        connection,
        "SELECT trim(unnest(string_split(wording, '|'))) AS joined, posted_at, voice "
        f"FROM voiced_posts WHERE {is_needed}",
        f"SELECT split_part(name, ' ', 1) AS word_a, split_part(name, ' ', 2) AS word_b FROM ({features}) "
        "UNION FROM name_pairs",
        radius=1,
        ordered=True,
        into=("running_voices", "feature_voices"),
    )


def _hide_rare_spellings(connection: duckdb.DuckDBPyConnection) -> None:
    """A word has the voices of all its forms, but is shown in one spelling, which may be one author's own."""
    connection.execute(f"""
        DELETE FROM common_words WHERE name IN (
            SELECT name FROM (
                SELECT voice, unnest(list_concat(
                    string_split(wording, ' '),
                    list_transform(merged, lambda change: replace(split_part(change, '{ARROW}', 1), ' ', '_'))
                )) AS name
                FROM voiced_posts WHERE EXISTS (FROM word_forms)
            )
            WHERE name IN (SELECT word FROM word_forms WHERE kind <> 'negator' AND word <> replace(form, ' ', '_'))
            GROUP BY name HAVING count(DISTINCT voice) < {LEAST_VOICES}
        )
    """)


def _hide_former_words(study: Study, connection: duckdb.DuckDBPyConnection) -> None:
    """A frozen result keeps the words of its day, among which can be what is now known for a handle or a number.

    So its posts are split as they would be today, and a word stays if they still have it, in any of its forms.
    """
    vocabulary = replace(Vocabulary.of(study), tokenizer=Text().tokenizer)
    counts = pl.DataFrame(schema={"token": pl.String, "count": pl.UInt32})
    for batch in connection.sql("SELECT unnest(fields) AS field FROM raw_posts").to_arrow_reader(20_000):
        tokens = vocabulary.tokens_of(pl.DataFrame(batch)["field"]).list.unique().explode()
        counts = pl.concat([counts, tokens.rename("token").value_counts()]).group_by("token").sum()
    ways = connection.sql(
        "SELECT name, name AS way FROM common_words UNION SELECT word, form FROM word_forms"
    ).pl()
    connection.register("present_tokens", counts)
    connection.register("respelled_ways", ways.with_columns(tokens=vocabulary.tokens_of(ways["way"])))
    connection.execute(f"""
        DELETE FROM common_words WHERE name NOT IN (
            SELECT token FROM present_tokens WHERE count >= {LEAST_VOICES} AND token IS NOT NULL
            UNION
            SELECT name FROM (
                SELECT name, min(coalesce(count, 0)) AS count
                FROM (SELECT name, way, unnest(tokens) AS token FROM respelled_ways)
                LEFT JOIN present_tokens USING (token) GROUP BY name, way
            )
            GROUP BY name HAVING sum(count) >= {LEAST_VOICES}
        )
    """)


def _tell_what_is_hidden(connection: duckdb.DuckDBPyConnection) -> None:
    common = connection.sql(
        "SELECT name FROM word_voices SEMI JOIN common_words USING (name) SEMI JOIN words_of_names USING (name) "
        "ORDER BY uses DESC, name"
    ).fetchall()
    if common:
        log.warning(
            "These words spell an author's name, and have numbers in its place: %s. `--keep WORD` shows one.",
            list_some([word for (word,) in common], 12),
        )
    [(voices, authors)] = connection.sql(
        f"SELECT count(DISTINCT voice), min(author, {LEAST_VOICES}) "
        "FROM (SELECT DISTINCT voice, author FROM voiced_posts)"
    ).fetchall()
    if voices < LEAST_VOICES and authors:
        log.warning(
            "All words have numbers, since a shared word needs %d authors and the study has only %s. "
            "`--keep NAME` counts each post of a public account on its own.",
            LEAST_VOICES,
            list_some(authors),
        )
