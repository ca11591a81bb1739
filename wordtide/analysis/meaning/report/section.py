"""The words that changed meaning in each comparison, the new ones, and the course of those that are followed."""

from itertools import groupby
from typing import NamedTuple

from wordtide.analysis.meaning.choices import chosen_words
from wordtide.analysis.meaning.report.course_figure import WordCourse
from wordtide.analysis.meaning.report.course_verdicts import Course, CourseStep, courses
from wordtide.analysis.meaning.report.reading import (
    KINDS_APART,
    MINOR_KINDS,
    MeaningTest,
    RankedWord,
    kind_counts,
    meaning_tests,
    top_words,
)
from wordtide.analysis.meaning.settings import Meaning
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison, Slice

_IN_FULL, _APART_IN_FULL, _ASIDE, _SURGING, _NEIGHBOURS, _EXAMPLES = 20, 5, 15, 20, 6, 2
_MOST_FOLLOWED, _MOST_STEPS_LISTED = 10, 24
# Of a kind, with those that a fold holds.
_MOST_WORDS = 150


class TrainingSize(NamedTuple):
    language: str | None
    texts: int
    words: int


class SurgingWord(NamedTuple):
    word: str
    kind: str
    count_a: int
    count_b: int
    total: int
    """The words of its kind, listed or not."""


class _Example(NamedTuple):
    word: str
    slice: str
    text: str


class _Neighbour(NamedTuple):
    kind: str
    neighbour: str


class WordUse(NamedTuple):
    """How one slice uses a word."""

    about: Slice
    contexts: list[str]
    """The words that stand near it."""
    alike: list[str]
    """The words with the nearest vectors."""
    posts: list[str]


class WordGroup(NamedTuple):
    """The changed words of one kind."""

    kind: str | None
    title: str | None
    total: int
    in_full: list[tuple[RankedWord, list[WordUse]]]
    named: list[str]
    """The next ones."""
    folded: list[str]


class ChosenWord(NamedTuple):
    """One of `meaning.words` in a comparison. From `score` on, all is None if it is not ranked."""

    word: str
    count_a: int
    count_b: int
    surge: str | None
    score: float | None
    rank: int | None
    kind: str | None
    q: float | None
    significant: bool | None


class ComparedMeanings(NamedTuple):
    about: Comparison
    test: MeaningTest
    sizes: list[TrainingSize]
    groups: list[WordGroup]
    """Shifts of sense first."""
    chosen: list[ChosenWord]
    longest: float
    """The score that fills a bar."""
    by_one_author: list[str]
    surging: dict[str, tuple[list[SurgingWord], list[SurgingWord]]]
    """By kind, the first few and those of a fold."""
    """By kind."""


class FollowedWord(NamedTuple):
    word: str
    verdict: str
    listed: list[tuple[CourseStep, str | None]]
    """Each with why it is untested, if it is."""
    figure: WordCourse | None


class MeaningContent(NamedTuple):
    comparisons: list[ComparedMeanings]
    courses: list[FollowedWord]
    followed: int
    """The words in all, shown or not."""


def gather(reader: Reader) -> MeaningContent | None:
    tests = meaning_tests(reader)
    comparisons = [row for row in reader.comparisons if row.comparison in tests]
    if not (comparisons or reader.settings[Meaning].follow):
        return None
    followed, min_uses = courses(reader), reader.settings[Meaning].min_uses
    return MeaningContent(
        comparisons=[_compared(reader, row, tests[row.comparison]) for row in comparisons],
        courses=[_followed(course, min_uses) for course in followed[:_MOST_FOLLOWED]],
        followed=len(followed),
    )


def _compared(reader: Reader, comparison: Comparison, test: MeaningTest) -> ComparedMeanings:
    name, sides = comparison.comparison, (comparison.a, comparison.b)
    totals: dict[str | None, int] = dict(kind_counts(reader, name).items()) or {
        None: test.significant or test.ranked
    }
    titles: dict[str | None, str | None] = {None: None, "sense": "Likely shifts of sense"}
    titles.update(KINDS_APART | MINOR_KINDS)
    shown = {
        kind: _IN_FULL if kind in (None, "sense") else _APART_IN_FULL if kind in KINDS_APART else 0
        for kind in titles
    }
    tops = {kind: top_words(reader, name, _MOST_WORDS, kind) for kind in titles if kind in totals}
    words = [row for kind, rows in tops.items() for row in rows[: shown[kind]]]
    # In one query, since each reads all posts.
    examples = reader.quotations(
        _Example,
        "SELECT word, slice, text FROM "
        "(FROM meaning_examples WHERE comparison = $1 AND list_contains($2::VARCHAR[], word)) "
        "JOIN raw_posts USING (source, post_id) ORDER BY word, slice, place",
        name,
        [row.word for row in words],
    )
    surging = reader.rows(
        SurgingWord,
        "SELECT *, count(*) OVER (PARTITION BY kind) AS total FROM surging_words WHERE comparison = $1 "
        f"QUALIFY row_number() OVER (PARTITION BY kind ORDER BY greatest(count_a, count_b) DESC, word) "
        f"<= {_MOST_WORDS} "
        "ORDER BY list_position(['new', 'surging', 'fading', 'gone'], kind), greatest(count_a, count_b) DESC, word",
        name,
    )
    by_kind = {kind: list(rows) for kind, rows in groupby(surging, lambda row: row.kind)}
    return ComparedMeanings(
        about=comparison,
        test=test,
        sizes=[reader.row(TrainingSize, "FROM meaning_sizes WHERE slice = $1", side.slice) for side in sides],
        groups=[
            WordGroup(
                kind,
                titles[kind],
                totals[kind],
                [
                    (row, [_use(reader, name, row.word, side, examples) for side in sides])
                    for row in rows[: shown[kind]]
                ],
                [row.word for row in rows[shown[kind] :][:_ASIDE]],
                [row.word for row in rows[shown[kind] + _ASIDE :]],
            )
            for kind, rows in tops.items()
            if rows
        ],
        chosen=_chosen(reader, comparison),
        longest=max([0.01, *(row.score for row in words)]),
        by_one_author=reader.names(
            "SELECT word FROM meaning_change WHERE comparison = $1 AND one_author AND NOT significant "
            f"ORDER BY score DESC, word LIMIT {_ASIDE}",
            name,
        ),
        surging={kind: (rows[:_SURGING], rows[_SURGING:]) for kind, rows in by_kind.items()},
    )


def _chosen(reader: Reader, comparison: Comparison) -> list[ChosenWord]:
    if not reader.settings[Meaning].words:
        return []
    uses = "coalesce((SELECT count FROM meaning_words WHERE word = chosen.word AND slice = {}), 0)"
    rows = reader.rows(
        ChosenWord,
        f"SELECT word, {uses.format('$2')} AS count_a, {uses.format('$3')} AS count_b, surges.kind AS surge, "
        "score, rank, changes.kind, q, significant FROM (SELECT unnest($4::VARCHAR[]) AS word) AS chosen "
        "LEFT JOIN (FROM meaning_change WHERE comparison = $1) AS changes USING (word) "
        "LEFT JOIN (FROM surging_words WHERE comparison = $1) AS surges USING (word) "
        "ORDER BY rank, score DESC, word",
        comparison.comparison,
        comparison.a.slice,
        comparison.b.slice,
        chosen_words(reader.study),
    )
    # The tables behind a shared page lack the words that it may not show.
    return [row for row in rows if not reader.sharing or (row.count_a and row.count_b)]


def _use(reader: Reader, comparison: str, word: str, about: Slice, examples: list[_Example]) -> WordUse:
    near = reader.rows(
        _Neighbour,
        "FROM meaning_neighbours WHERE comparison = $1 AND word = $2 AND slice = $3 "
        f"AND place <= {_NEIGHBOURS} ORDER BY place",
        comparison,
        word,
        about.slice,
    )
    return WordUse(
        about=about,
        contexts=[row.neighbour for row in near if row.kind == "context"],
        alike=[row.neighbour for row in near if row.kind == "vector"],
        posts=[row.text for row in examples if (row.word, row.slice) == (word, about.slice)][:_EXAMPLES],
    )


def _followed(course: Course, min_uses: int) -> FollowedWord:
    steps, tested = course.steps, course.tested
    if len(steps) > _MOST_STEPS_LISTED:
        # The first that was tested, and those at which something happened.
        steps = [step for step in steps if step in tested[:1] or step.moved or step.surge][
            :_MOST_STEPS_LISTED
        ]
    listed = [(step, None if step in tested else course.why_untested(step, min_uses)) for step in steps]
    return FollowedWord(
        course.word, course.verdict(min_uses), listed, WordCourse(course.steps) if tested else None
    )


SECTION = PageSection("meaning", "Which words changed meaning", gather)
