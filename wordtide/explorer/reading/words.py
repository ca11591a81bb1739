"""Which word each token counts as, and how many texts hold each word."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Variable
from wordtide.explorer.reading.index import index_of
from wordtide.explorer.snapshot import Snapshot, kept

# A word is counted if the study counts most of its uses, alone or within a phrase. That leaves out the stop words of
# each language that the posts are in, numbers, mentions, and whatever the lists under [text] drop.
_WORDS = """
    WITH forms AS (
        SELECT form AS token, arg_max(word, (count, word)) AS word FROM word_forms WHERE kind = 'form' GROUP BY form
    ),
    used AS MATERIALIZED (SELECT word, count(*) AS uses FROM (SELECT unnest(words) AS word FROM tokens) GROUP BY word),
    parts AS (
        SELECT word AS token, uses FROM used
        UNION ALL SELECT unnest(string_split(word, '_')), uses FROM used WHERE contains(word, '_')
    ),
    counted AS (
        SELECT coalesce(word, token) AS word, sum(uses) AS counted FROM parts LEFT JOIN forms USING (token) GROUP BY 1
    ),
    named AS (SELECT number, coalesce(word, token) AS word, uses FROM written LEFT JOIN forms USING (token))
    SELECT if(2 * counted >= sum(uses) OVER (PARTITION BY word), word, NULL) AS word
    FROM named LEFT JOIN counted USING (word) ORDER BY number
"""


class Words(NamedTuple):
    spelled: list[str]
    of_token: Integers
    """Each distinct token's word, or NONE."""


@kept(tables=("tokens", "word_forms"), warm=True)
def words_of(snapshot: Snapshot) -> Words:
    wording = index_of(snapshot).wording
    uses = np.zeros(len(wording.distinct), np.int64)
    for block in wording.blocks(np.ones(len(wording), bool)):
        uses += np.bincount(block.tokens, minlength=len(uses))
    with snapshot.cursor() as connection:
        connection.register(
            "written", pl.DataFrame({"token": wording.distinct, "uses": uses}).with_row_index("number")
        )
        words = Variable.of(connection.sql(_WORDS).pl()["word"])
    return Words(list(map(str, words.values)), words.code)


def texts_by_word(snapshot: Snapshot, among: Mask) -> Integers:
    """How many of these posts hold each word."""
    words = words_of(snapshot)
    texts = np.zeros(len(words.spelled), np.int64)
    for block in index_of(snapshot).wording.blocks(among):
        word, post = words.of_token[block.tokens], np.repeat(block.posts, np.diff(block.starts))
        held = np.sort((post * len(texts) + word)[(word != NONE) & among[post]])
        texts += np.bincount(held[np.diff(held, prepend=-1) > 0] % len(texts), minlength=len(texts))
    return texts
