"""Which word or phrase each token counts as, and how many texts hold each word."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Variable
from wordtide.explorer.reading.index import TEMPLATE_USES, index_of
from wordtide.explorer.reading.lines import digest
from wordtide.explorer.reading.search import Spans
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
_PHRASES = """
    SELECT word, list(number ORDER BY place) AS tokens
    FROM (
        SELECT word, form, unnest(parts) AS token, generate_subscripts(parts, 1) AS place
        FROM (SELECT word, form, string_split(form, ' ') AS parts FROM word_forms WHERE kind = 'phrase')
    )
    JOIN written USING (token) GROUP BY word, form HAVING count(*) = len(string_split(form, ' '))
"""
_ANY = 1000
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
    spelled: pl.Series
    """The words and the phrases, each at its number."""
    of_token: Integers
    """Each distinct token's word, or NONE."""
    is_in_phrase: Mask
    """Whether any phrase has each distinct token."""
    phrases: dict[int, tuple[Integers, Integers]]
    """By their length, the shortest first: the sorted digests of the phrases' tokens, and the number of each."""

    def phrase_at(
        self, tokens: Integers, places: Integers, before: int = _ANY, after: int = _ANY
    ) -> Integers:
        """The longest phrase that holds each place, or NONE. It may reach so many tokens `before` and `after` it."""
        found, inside = np.full(len(places), NONE), np.flatnonzero(self.is_in_phrase[tokens[places]])
        for length, (digests, numbers) in self.phrases.items():
            for back in range(max(length - 1 - after, 0), min(length - 1, before) + 1):
                run, rows = [], inside
                for step in range(length):
                    run.append(tokens.take(places[rows] - back + step, mode="clip"))
                    goes_on = self.is_in_phrase[run[-1]]
                    run, rows = [column[goes_on] for column in run], rows[goes_on]
                own = digest(*run)
                nearest = np.searchsorted(digests, own).clip(max=len(digests) - 1)
                is_phrase = digests[nearest] == own
                found[rows[is_phrase]] = numbers[nearest[is_phrase]]
        return found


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
        words, phrases = connection.sql(_WORDS).pl()["word"], connection.sql(_PHRASES).pl()
    numbered = Variable.of(pl.concat([words, phrases["word"]]))
    is_in_phrase, by_length = np.zeros(size, bool), {}
    phrases = phrases.with_columns(number=numbered.code[size:], length=pl.col("tokens").list.len())
    for (length,), some in phrases.sort("length", "word").group_by("length", maintain_order=True):
        tokens = some["tokens"].list.to_array(length).to_numpy()
        digests, first = np.unique(digest(*tokens.T), return_index=True)
        is_in_phrase[tokens], by_length[length] = True, (digests, some["number"].to_numpy()[first])
    return Words(pl.Series("word", numbered.values, pl.String), numbered.code[:size], is_in_phrase, by_length)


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
    spelled = words.spelled.to_frame("token").with_columns(word=pl.row_index())
    written = pl.DataFrame({"token": index.wording.distinct, "word": words.of_token}).remove(word=NONE)
    with snapshot.cursor() as connection:
        connection.register("numbers", pl.concat([spelled, written], how="vertical_relaxed"))
        connection.execute(_FIXED)
        mixes = index.aligned(connection.sql("SELECT key, mix FROM mixes").pl())["mix"].fill_null(NONE)
        keys, template = connection.sql(
            f"SELECT mix * {len(words.spelled)} + word, min(template) "
            "FROM (SELECT DISTINCT mix, unnest(templates) AS template FROM mixes) JOIN fixed USING (template) "
            "JOIN numbers USING (token) GROUP BY 1 ORDER BY 1"
        ).pl()
    last = np.iinfo(np.int64).max
    return Fixed(mixes.to_numpy(), np.append(keys.to_numpy(), last), template.to_numpy(), len(words.spelled))


def texts_of_hits(snapshot: Snapshot, hits: Spans) -> Integers:
    """What each hit counts for: its post, or below 0 the template that has its first word, or else its last."""
    tokens, of_token = index_of(snapshot).wording.tokens, words_of(snapshot).of_token
    first, last = of_token[tokens[hits.start]], of_token[tokens[hits.end - 1]]
    return fixed_of(snapshot).texts(hits.post, np.where(first == NONE, last, first))


def texts_by_word(snapshot: Snapshot, among: Mask) -> Integers:
    """How many of these posts hold each word, alone or in a phrase, and each phrase. A template's are left out."""
    words, fixed = words_of(snapshot), fixed_of(snapshot)
    size = len(words.spelled)

    def texts_in(block: Block) -> Integers:
        word, post = words.of_token[block.tokens], np.repeat(block.posts, np.diff(block.starts))
        places = np.flatnonzero((word != NONE) & among[post])
        word, post = np.append(word[places], words.phrase_at(block.tokens, places)), np.tile(post[places], 2)
        held = np.sort((post * size + word)[(word != NONE) & (fixed.texts(post, word) >= 0)])
        return np.bincount(held[np.diff(held, prepend=-1) > 0] % size, minlength=size)

    return sum(index_of(snapshot).wording.by_block(among, texts_in), np.zeros(size, int))
