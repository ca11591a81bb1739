"""The bars that the methods set. The report quotes them, so this module loads no slow library."""

from math import log10, sqrt
from typing import Literal

# The standard deviations by which a whole burst must exceed chance.
BURST_SURPRISE = 4.5
# A word keeps company at twice its rate elsewhere. A group needs more, since a few of its words can carry it.
WORD_RATIO = 2.0
GROUP_RATIO = 3.0
CLOSE_RATIO = 4.0
# Against a language's general frequencies, the words of the posts' genre lead too, so it takes more.
GENERAL_RATIO = 5.0
MIN_TEXTS = 3
# Among the posts that score like one that belongs, the seed is this share as common as among the clearest.
MEMBER_RATE = 0.75
# A post scores lower if the seed was rarer than usual within so many days of it.
SEASON_DAYS = 14
# A word is offered for a search if this share of its posts are the domain's or, where that is unknown, at this ratio.
SEARCH_PRECISION, SEARCH_RATIO = 0.75, 1000
# Fixed wording is so many counted words in line with an earlier text's, or this share of a text.
PASSAGE_WORDS, NEAR_COPY_SHARE = 8, 2 / 3
# With fewer authors on a side, their spread cannot be estimated.
MIN_AUTHORS = 5
# More uses of a word would show smaller changes than are worth the name, and memory would follow the corpus.
MOST_USES = 200
_PAPER_MIN_COUNT, _PAPER_POSTS = 100, 95_215


def scaled_min_count(preset: Literal["careful", "paper"], posts: int, words: int) -> int:
    """The weight that a pair must reach in a slice of so many posts, with so many words in its distinct texts.

    The paper's threshold is kept in proportion to the posts. The careful one grows with the root of the
    words, since a larger corpus should also show rarer pairs. Neither falls below 3, except in a slice so
    small that no pair would reach it.
    """
    scaled = posts * _PAPER_MIN_COUNT / _PAPER_POSTS if preset == "paper" else sqrt(words) / 80
    return max(round(scaled), min(3, int(log10(max(words, 10)))))


def seed_min_count(words: int) -> int:
    """The same for a seed's own posts. It can be 1, since a word of its network must be in `MIN_TEXTS` of them."""
    return max(round(sqrt(words) / 160), 1)
