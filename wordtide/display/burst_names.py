"""The few words by which a burst is known, as its posts write them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import duckdb

_WORDS_OF_A_NAME, _CANDIDATES, _BURSTS_REMEMBERED = 3, 8, 3
_POSTS_READ, _CHARACTERS_READ = 300, 2000
# Headlines capitalize any word, so a name must have its capitals nearly always.
_USUAL_SHARE = 0.75


class BurstWords:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Where no word marks a burst it has its commonest, of which one that most posts hold is the query's own.
        # The labels of a shared copy say nothing.
        candidates = connection.execute(
            "SELECT slice, list(word ORDER BY place) FROM burst_terms JOIN burst_slices USING (slice) "
            "WHERE (keyness IS NOT NULL OR 2 * burst_terms.posts < burst_slices.posts) "
            r"AND NOT regexp_full_match(word, '\(word-\d+\)') GROUP BY slice, first_day ORDER BY first_day"
        ).fetchall()
        self._chosen = telling_words(dict(candidates))
        self._texts = _sample_texts(connection) if candidates else {}

    def naming(self, burst: str) -> tuple[str, ...]:
        """Up to three."""
        return tuple(self.written(burst, word) for word in self._chosen.get(burst, ()))

    def written(self, burst: str, term: str) -> str:
        """One of its words or phrases, with the capitals that its posts give it."""
        return as_written(term, self._texts.get(burst, ""))


def telling_words(marking: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Each burst's strongest word, and then those that name none of the last few. A later burst changes no name."""
    chosen: dict[str, list[str]] = {}
    for burst, (strongest, *others) in marking.items():
        taken = {word for words in list(chosen.values())[-_BURSTS_REMEMBERED:] for word in words}
        fresh_first = sorted(others[: _CANDIDATES - 1], key=taken.__contains__)
        chosen[burst] = [strongest, *fresh_first[: _WORDS_OF_A_NAME - 1]]
    return chosen


def as_written(word: str, text: str) -> str:
    """`West Africa` for `west_africa`, if the text nearly always has those capitals within its sentences."""
    plain = word.replace("_", " ")
    uses = Counter(re.findall(rf"(?<=[\w,] )#?({re.escape(plain)})(?!\w)", text, re.IGNORECASE))
    if not uses or uses[plain] > (1 - _USUAL_SHARE) * uses.total():
        return plain
    return min(uses, key=lambda spelling: (-uses[spelling], spelling))


def _sample_texts(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """Some of the posts of each burst that hold one of its marking words, a post a line."""
    return dict(
        connection.execute(f"""
            WITH marked AS (
                SELECT slice, first_day, last_day, list(replace(word, '_', ' ')) AS words,
                    greatest(1, max(burst_terms.posts) // {_POSTS_READ}) AS one_in
                FROM burst_terms JOIN burst_slices USING (slice) WHERE word IS NOT NULL GROUP BY ALL
            )
            SELECT slice, string_agg(left(text, {_CHARACTERS_READ}), chr(10))
            FROM raw_posts JOIN marked ON day BETWEEN first_day AND last_day
            WHERE CASE WHEN hash(post_id) % one_in = 0
                THEN list_bool_or(list_transform(words, lambda word: contains(lower(text), word))) END
            GROUP BY slice
        """).fetchall()
    )
