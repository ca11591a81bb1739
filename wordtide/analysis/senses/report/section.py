"""Each word's senses, their shares on both sides, and whether a name or a meaning moved."""

from typing import NamedTuple

from wordtide.analysis.meaning.settings import Meaning
from wordtide.analysis.senses.settings import Senses
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison, Slice
from wordtide.ingest.words.filler import leading_words

_MOST_WORDS, _EXAMPLES = 30, 2
# Where a post has the word twice, the use that is marked may not be the one that was read.
_CLEAREST = "ORDER BY len(string_split(lower(text), word)) > 2, typicality DESC, source, post_id"


class _SenseChange(NamedTuple):
    word: str
    verdict: str
    sense: int | None
    change: float | None
    change_by_chance: float | None
    change_p: float | None


class _StoredSense(NamedTuple):
    sense: int
    is_name: bool | None
    contexts: list[str]


class _SensePost(NamedTuple):
    sense: int
    slice: str
    text: str


class SenseShare(NamedTuple):
    sense: int
    slice: str
    posts: int
    sampled: int
    share: float | None
    """None, as its interval, where the slice never uses the word."""
    low: float | None
    high: float | None


class SenseUse(NamedTuple):
    """How much one slice uses a sense, with its most typical posts."""

    about: Slice
    counted: SenseShare
    texts: list[str]


class ShownSense(NamedTuple):
    sense: int
    is_name: bool | None
    contexts: list[str]
    sides: list[SenseUse]


class SensedWord(NamedTuple):
    word: str
    verdict: str
    change: float | None
    """None if the word is too rare, or the result was frozen without it."""
    change_by_chance: float | None
    is_beyond_chance: bool
    senses: list[ShownSense]
    moved: ShownSense | None
    """The sense that the verdict is about."""


class ComparedSenses(NamedTuple):
    sides: tuple[Slice, Slice]
    words: list[SensedWord]
    total: int
    """The words in all, listed or not."""


class SensesContent(NamedTuple):
    comparisons: list[ComparedSenses]


def gather(reader: Reader) -> SensesContent | None:
    if not reader.settings[Senses].enabled:
        return None
    comparisons = []
    for comparison in reader.comparisons:
        if changes := reader.rows(
            _SenseChange, "FROM sense_changes WHERE comparison = $1 ORDER BY place", comparison.comparison
        ):
            words = [_sensed_word(reader, comparison, change) for change in changes[:_MOST_WORDS]]
            comparisons.append(ComparedSenses((comparison.a, comparison.b), words, len(changes)))
    return SensesContent(comparisons) if comparisons else None


def _sensed_word(reader: Reader, comparison: Comparison, change: _SenseChange) -> SensedWord:
    which, names = "WHERE comparison = $1 AND word = $2", (comparison.comparison, change.word)
    shares = {
        (row.sense, row.slice): row for row in reader.rows(SenseShare, f"FROM sense_shares {which}", *names)
    }
    posts = reader.quotations(
        _SensePost,
        f"SELECT sense, slice, text FROM (FROM sense_posts {which}) JOIN raw_posts USING (source, post_id) "
        f"QUALIFY row_number() OVER (PARTITION BY sense, slice {_CLEAREST}) <= {_EXAMPLES} {_CLEAREST}",
        *names,
    )

    def use(sense: int, side: Slice) -> SenseUse:
        texts = [post.text for post in posts if (post.sense, post.slice) == (sense, side.slice)]
        return SenseUse(side, shares[sense, side.slice], texts)

    senses = [
        ShownSense(
            sense,
            is_name,
            leading_words(contexts, len(contexts), reader.languages),
            [use(sense, comparison.a), use(sense, comparison.b)],
        )
        for sense, is_name, contexts in reader.rows(
            _StoredSense, f"FROM word_senses {which} ORDER BY sense", *names
        )
    ]
    moved = next((shown for shown in senses if shown.sense == change.sense), None)
    is_beyond_chance = change.change_p is not None and change.change_p < reader.settings[Meaning].alpha
    return SensedWord(
        change.word, change.verdict, change.change, change.change_by_chance, is_beyond_chance, senses, moved
    )


SECTION = PageSection("senses", "Their senses", gather)
