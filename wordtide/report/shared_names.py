"""The words and pairs that spell an author's name, which a shared folder must not show."""

import re

import duckdb
import polars as pl

from wordtide.ingest.contacts import UNSPACED
from wordtide.ingest.tokenizer import is_word, tokenize

RUN = re.compile(r"[^\W_]+")
_INITIAL = r"^\p{Cased_Letter}$"
# A word is numbered once this share of its uses stand in a name, or else a list of neighbours would give the name away.
# The rarer of the two words needs less, since hiding it hides the name and costs least.
_MOSTLY_A_NAME, _OFTEN_A_NAME = 0.5, 0.1

MACROS = r"""
    CREATE MACRO spelling(name) AS regexp_replace(lower(name), '[^\pL\pN]', '', 'g');
    CREATE MACRO name_part(word) AS spelling(strip_accents(regexp_replace(word, '''s$', '')));
    CREATE MACRO handle(name) AS
        regexp_extract(name, '^(?:@|/?u/)?([^\s@]+?)(?:@\S+|(?:\.[\w-]+){2,})?$', 1);
"""
"""`handle` is a name without its sign or server, as in `@ada@host` and `ada.host.social`. It is empty for `Ada L`."""


def spelling(name: str) -> str:
    """What `@Ada_L`, `Ada L` and `#AdaL` have in common."""
    return "".join(RUN.findall(name.lower()))


def find_names(connection: duckdb.DuckDBPyConnection, people: str, words: str) -> None:
    """Make two tables from queries for the `name` of people, with whether each `is_author`, and of words.

    `authors` has the spellings of their whole names, and `name_pairs` the words that make up a name, in both orders.
    """
    names = connection.sql(f"SELECT *, handle(name) AS handle FROM ({people}) WHERE name IS NOT NULL").pl()
    connection.register("name_parts", _parts_of_names(names))
    connection.execute(f"""
        CREATE VIEW both_orders AS FROM name_parts UNION SELECT b, a, is_whole FROM name_parts;

        CREATE TABLE authors AS
        SELECT DISTINCT name FROM (
            SELECT unnest([spelling(name), spelling(handle(name))]) AS name FROM ({people})
            UNION ALL SELECT spelling(a || b) FROM both_orders WHERE is_whole
        ) WHERE strlen(name) >= 3;

        CREATE TABLE name_pairs AS
        WITH words AS (SELECT name AS word, name_part(name) AS part FROM ({words}))
        SELECT DISTINCT one.word AS word_a, other.word AS word_b
        FROM both_orders JOIN words AS one ON one.part = name_part(a) JOIN words AS other ON other.part = name_part(b)
        WHERE one.word <> other.word
    """)


def _parts_of_names(names: pl.DataFrame) -> pl.DataFrame:
    """Words `a` and `b` that are neighbours in a name, or its first and last, which stand for it (`is_whole`).

    A handle counts only if it is an author's and two words, as `JaneDoe` and `jane_doe` are. A longer one, or a
    community's, is more often a phrase.
    """
    handle, parts = pl.col("handle"), pl.col("parts")
    is_handle = (handle != "") & ~handle.str.contains(UNSPACED)
    spaced = handle.str.replace_all(r"(\p{Ll})(\p{Lu})", "${1} ${2}").str.replace_all(r"[._-]", " ")
    written = names.filter(pl.col("is_author") | ~is_handle).select(
        is_handle=is_handle,
        name=pl.when(is_handle).then(spaced).otherwise(pl.col("name").str.strip_prefix("@")),
    )
    counted = tokenize(written["name"]).list.filter(
        is_word(pl.element()) & ~pl.element().str.contains(_INITIAL)
    )
    several = written.with_columns(parts=counted).filter(
        (parts.list.len() == 2) | ((parts.list.len() > 2) & ~pl.col("is_handle"))
    )
    ends = several.select(a=parts.list.first(), b=parts.list.last(), is_whole=True)
    neighbours = several.select(
        a=parts.list.head(parts.list.len() - 1), b=parts.list.slice(1), is_whole=False
    )
    return pl.concat([ends, neighbours.explode("a", "b", empty_as_null=False)])


WORDS_OF_NAMES = f"""
    SELECT name FROM known_words
    WHERE spelling(name) IN (FROM authors) OR spelling(regexp_replace(name, '''s$', '')) IN (FROM authors)
    UNION
    SELECT own.name
    FROM (
        SELECT word_a, word_b, sum(uses) AS together
        FROM (FROM pair_voices UNION ALL SELECT word_b, word_a, uses, voices FROM pair_voices)
        SEMI JOIN name_pairs USING (word_a, word_b)
        GROUP BY word_a, word_b
    )
    JOIN word_voices AS own ON own.name = word_a
    JOIN word_voices AS other ON other.name = word_b
    WHERE together >= own.uses * if(own.uses <= other.uses, {_OFTEN_A_NAME}, {_MOSTLY_A_NAME})
"""
"""A query for those of `known_words` that are an author's name, or often part of one."""
