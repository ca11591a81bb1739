"""Words for a name or a sentence: none that says an earlier one again, and each as the posts write it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import duckdb
import polars as pl

_POSTS_READ, _POSTS_OF_A_BURST, _CHARACTERS_READ, _SENTENCES_READ = 10_000, 300, 1000, 300
_OF_ALL_POSTS = f"""
    SELECT text FROM raw_posts WHERE hash(post_id) % (SELECT 1 + count(*) // {_POSTS_READ} FROM raw_posts) = 0
"""
_OF_BURSTS = f"""
    WITH marked AS (
        SELECT first_day, last_day, list(replace(word, '_', ' ')) AS words,
            greatest(1, max(burst_terms.posts) // {_POSTS_OF_A_BURST}) AS one_in
        FROM burst_terms JOIN burst_slices USING (slice) WHERE word IS NOT NULL GROUP BY ALL
    )
    SELECT text FROM raw_posts JOIN marked ON day BETWEEN first_day AND last_day
    WHERE CASE WHEN hash(post_id) % one_in = 0
        THEN list_bool_or(list_transform(words, lambda word: contains(lower(text), word))) END
"""
_LINK_OR_BREAK = r"https?://\S+|[\n|]|[:!?] "
# A headline capitalizes any word, so it cannot tell a name.
_CAPITALIZED, _LOWER_CASE = r" \p{Lu}\p{L}{2}", r"(?:^| )\p{Ll}{4}"


def distinct(words: Iterable[str], besides: Iterable[str] = ()) -> list[str]:
    """Without those that repeat an earlier one, as `voted` does `vote`, and `warmbier` does `otto_warmbier`."""
    told = list(besides)
    given = len(told)
    for word in words:
        if not any(repeats(word, earlier) for earlier in told):
            told.append(word)
    return told[given:]


def theme_words(leading: Sequence[str]) -> list[str]:
    """The three that name a theme, of the five that its measure keeps."""
    return distinct(leading[:5])[:3]


def repeats(one: str, other: str) -> bool:
    """Whether one of two terms holds all words of the other, but for their endings."""
    fewer, more = sorted((re.split("[_ ]", term) for term in (one, other)), key=len)
    return all(any(_differ_in_ending(word, rival) for rival in more) for word in fewer)


def _differ_in_ending(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if longer in (f"{shorter}ing", f"{shorter.removesuffix('e')}ing"):
        return True
    return longer.startswith(shorter) and len(longer) - len(shorter) <= min(2, len(shorter) // 3)


class Capitals:
    """How a study's posts write its words, which the tables hold in lower case."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._written = connection, dict[str, str]()

    def __call__(self, term: str) -> str:
        if term not in self._written:
            self._written[term] = as_written(term, self._sentences)
        return self._written[term]

    def each(self, terms: str) -> str:
        """Of a name such as `dallas, nurse, cdc`."""
        return ", ".join(map(self, terms.split(", ")))

    @cached_property
    def _sentences(self) -> pl.DataFrame:
        """Of a sample of all posts, and of more from the bursts, whose words can be rare."""
        has_bursts = self._connection.execute("FROM burst_slices LIMIT 1").fetchall()
        sampled = f"{_OF_ALL_POSTS} UNION ALL ({_OF_BURSTS})" if has_bursts else _OF_ALL_POSTS
        texts = self._connection.execute(
            f"SELECT DISTINCT left(text, {_CHARACTERS_READ}) AS start FROM ({sampled}) "
            "WHERE text IS NOT NULL ORDER BY md5(start)"
        ).fetchall()
        return running_text([text for (text,) in texts])


def running_text(texts: list[str]) -> pl.DataFrame:
    """The posts' stretches of `text` that are no headline, each also in `lower` case."""
    text = pl.col("text")
    capitalized, lower_case = text.str.count_matches(_CAPITALIZED), text.str.count_matches(_LOWER_CASE)
    return (
        pl.DataFrame({"text": texts}, {"text": pl.String})
        .select(text.str.replace_all(_LINK_OR_BREAK, "\n").str.split("\n").explode())
        .filter(lower_case > 0, 2 * lower_case >= capitalized)
        .with_columns(lower=text.str.to_lowercase())
    )


def as_written(term: str, sentences: pl.DataFrame) -> str:
    """`West Africa` for `west_africa`, or `#MeToo` for `metoo`: its commonest spelling within a sentence."""
    plain = term.replace("_", " ")
    words = plain.split(" ")
    holding = sentences.filter(*(pl.col("lower").str.contains(word, literal=True) for word in words))
    last_dot = r"\.?" if re.fullmatch(r"(\w\.)+\w", words[-1]) else ""
    pattern = rf"(?<=[\w,] )#?{' #?'.join(map(re.escape, words))}{last_dot}(?!\w)"
    uses = Counter(re.findall(pattern, "\n".join(holding["text"].head(_SENTENCES_READ)), re.IGNORECASE))
    # A word that is also written plainly is no mere hashtag.
    if 10 * sum(count for spelling, count in uses.items() if "#" not in spelling) > uses.total():
        uses = Counter(spelling.replace("#", "") for spelling in uses.elements())
    return min(uses, key=lambda spelling: (-uses[spelling], spelling != plain, spelling), default=plain)
