"""Which word each token counts as, and how many texts hold each word."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Variable
from wordtide.explorer.reading.index import TEMPLATE_USES, index_of
from wordtide.explorer.reading.wording import Block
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
# A word is a template's if half of its uses within that template's texts are fixed. Some others line up by chance.
_FIXED = f"""
    CREATE TEMP TABLE uses AS {TEMPLATE_USES};
    CREATE TEMP TABLE mixes AS SELECT key, templates, dense_rank() OVER (ORDER BY templates) AS mix
    FROM (SELECT key, list(DISTINCT template ORDER BY template) AS templates FROM uses GROUP BY key);
    CREATE TEMP TABLE fixed AS SELECT DISTINCT template, unnest([word] || string_split(word, '_')) AS token
    FROM (
        SELECT template, word FROM (
            SELECT template, unnest(words) AS word, unnest([place IN places FOR _, place IN words]) AS is_fixed
            FROM (SELECT DISTINCT template, string_split(joined, ' ') AS words, places FROM uses)
        )
        GROUP BY template, word HAVING 2 * count_if(is_fixed) >= count(*)
    )
"""


class Words(NamedTuple):
    spelled: list[str]
    of_token: Integers
    """Each distinct token's word, or NONE."""


@kept(tables=("tokens", "word_forms"), warm=True)
def words_of(snapshot: Snapshot) -> Words:
    wording = index_of(snapshot).wording
    every, size = np.ones(len(wording), bool), len(wording.distinct)
    uses = sum(
        wording.by_block(every, lambda block: np.bincount(block.tokens, minlength=size)), np.zeros(size, int)
    )
    with snapshot.cursor() as connection:
        connection.register(
            "written", pl.DataFrame({"token": wording.distinct, "uses": uses}).with_row_index("number")
        )
        words = Variable.of(connection.sql(_WORDS).pl()["word"])
    return Words(list(map(str, words.values)), words.code)


class Fixed(NamedTuple):
    """The words that posts repeat from templates."""

    mix: Integers
    """For each post, a number for its set of templates, or NONE."""
    keys: Integers
    """In order, `mix * words + word` for each word of each set, and then one that is greater."""
    template: Integers
    words: int

    def texts(self, post: Integers, word: Integers) -> Integers:
        """What each use of a word counts for: its post, or below 0 the template that it comes from."""
        texts, inside = post.copy(), np.flatnonzero((self.mix[post] != NONE) & (word != NONE))
        keys = self.mix[post[inside]].astype(np.int64) * self.words + word[inside]
        places = np.searchsorted(self.keys, keys)
        is_fixed = self.keys[places] == keys
        texts[inside[is_fixed]] = -self.template[places[is_fixed]]
        return texts


@kept(tables=("tokens", "word_forms", "template_texts"), warm=True)
def fixed_of(snapshot: Snapshot) -> Fixed:
    index, words = index_of(snapshot), words_of(snapshot)
    numbers = pl.DataFrame({"token": index.wording.distinct, "word": words.of_token}).remove(word=NONE)
    with snapshot.cursor() as connection:
        connection.register("numbers", numbers)
        connection.execute(_FIXED)
        mixes = index.aligned(connection.sql("SELECT key, mix FROM mixes").pl())["mix"].fill_null(NONE)
        keys, template = connection.sql(
            f"SELECT mix * {len(words.spelled)} + word, min(template) "
            "FROM (SELECT DISTINCT mix, unnest(templates) AS template FROM mixes) JOIN fixed USING (template) "
            "JOIN numbers USING (token) GROUP BY 1 ORDER BY 1"
        ).pl()
    last = np.iinfo(np.int64).max
    return Fixed(mixes.to_numpy(), np.append(keys.to_numpy(), last), template.to_numpy(), len(words.spelled))


def texts_by_word(snapshot: Snapshot, among: Mask) -> Integers:
    """How many of these posts hold each word, other than in a template's wording."""
    words, fixed = words_of(snapshot), fixed_of(snapshot)
    size = len(words.spelled)

    def texts_in(block: Block) -> Integers:
        word, post = words.of_token[block.tokens], np.repeat(block.posts, np.diff(block.starts))
        held = np.sort((post * size + word)[(word != NONE) & among[post] & (fixed.texts(post, word) >= 0)])
        return np.bincount(held[np.diff(held, prepend=-1) > 0] % size, minlength=size)

    return sum(index_of(snapshot).wording.by_block(among, texts_in), np.zeros(size, int))
