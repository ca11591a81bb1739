"""Where the words of two series differ."""

from typing import NamedTuple

from wordtide.analysis.change.settings import OF_POSTS
from wordtide.display.links import Links, View
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection

_PAIRS, _MOST_PAIRS = 8, 35


class ReframingTest(NamedTuple):
    series_a: str
    series_b: str
    test: str
    """In words."""
    one_in: int
    posts_a: int
    posts_b: int
    tested: int
    more_in_a: int
    more_in_b: int


class ReframedPair(NamedTuple):
    series_a: str
    series_b: str
    word_a: str
    word_b: str
    weight_a: int
    weight_b: int
    total_a: int
    total_b: int
    of_posts: bool
    """Whether those count distinct posts."""

    def opened(self, links: Links) -> tuple[int | None, str]:
        """The view of its posts in both series, and its name."""
        words, orders = (
            (self.word_a, self.word_b),
            [(self.series_a, self.series_b), (self.series_b, self.series_a)],
        )
        sides = tuple(
            Selection("pair", own, words, against=other, distinct=self.of_posts) for own, other in orders
        )
        name = links.pair_name(*words)
        return links.number(View(name, sides, words)), name


class Framing(NamedTuple):
    """The pairs that one series uses more than the other."""

    series: str
    total: int
    pairs: list[ReframedPair]
    """The clearest of them."""
    folded: list[ReframedPair]


def framings(reader: Reader, test: ReframingTest) -> list[Framing]:
    """That of series a, then that of series b."""
    in_a, in_b = (
        reader.rows(
            ReframedPair,
            "SELECT *, $4 AS of_posts FROM reframed_pairs WHERE series_a = $1 AND series_b = $2 "
            f"AND significant AND (z > 0) = $3 ORDER BY p, abs(z) DESC, word_a, word_b LIMIT {_MOST_PAIRS}",
            test.series_a,
            test.series_b,
            is_b,
            test.test.startswith(OF_POSTS),
        )
        for is_b in (False, True)
    )
    sides = (test.series_a, test.more_in_a, in_a), (test.series_b, test.more_in_b, in_b)
    return [Framing(series, total, pairs[:_PAIRS], pairs[_PAIRS:]) for series, total, pairs in sides]
