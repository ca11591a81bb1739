"""The words that changed meaning most, and the followed words that surged or moved."""

from collections.abc import Iterator

from wordtide.analysis.meaning.report.course_verdicts import courses
from wordtide.analysis.meaning.report.reading import (
    KINDS_APART,
    MeaningTest,
    RankedWord,
    kind_counts,
    meaning_tests,
    top_words,
)
from wordtide.analysis.meaning.settings import Meaning
from wordtide.core.wording import counted, listed, spaced
from wordtide.display.finding import Evidence, Finding, quoted
from wordtide.display.reading import Reader
from wordtide.display.records import NamedComparison

_MOST_COMPARISONS, _MOST_WORDS, _MOST_APART, _MOST_FOLLOWED = 3, 5, 3, 2


def tell(reader: Reader) -> Iterator[Finding]:
    tests = meaning_tests(reader)
    comparisons = reader.rows(
        NamedComparison, "FROM comparisons SEMI JOIN meaning_tests USING (comparison) ORDER BY comparison"
    )
    for number, comparison in enumerate(comparisons[:_MOST_COMPARISONS], 1):
        yield _compared(reader, tests[comparison.comparison], comparison, f"meaning-{number}")
    for number, course in enumerate(courses(reader)[:_MOST_FOLLOWED], 1):
        if course.is_eventful:
            verdict = course.verdict(reader.settings[Meaning].min_uses)
            yield Finding(
                "Meaning", f"course-{number}", f"The followed word {quoted([course.word])}: {verdict}"
            )


def _compared(reader: Reader, test: MeaningTest, about: NamedComparison, anchor: str) -> Finding:
    sides, kinds = f"From “{about.slice_a}” to “{about.slice_b}”", kind_counts(reader, about.comparison)
    top = top_words(reader, about.comparison, _MOST_WORDS, "sense" if kinds else None)
    basis, is_firm = "", False
    if test.reason:
        text = f"{sides}, no change of meaning can be told. {test.reason}"
    elif test.significant is None:
        text = f"{sides}, the vectors that moved most, untested, are those of {_named(top, len(top))}."
    elif not test.significant:
        text = f"{sides}, no word changed meaning reliably ({test.ranked:,} tested)."
    else:
        text = f"{sides}, {test.significant:,} of {counted(test.ranked, 'word')} came into other use"
        if not kinds:
            text += f"{', most of all' if test.significant > len(top) else ':'} {_named(top, len(top))}."
        elif top:
            text += f". Likely shifts of sense: {_named(top, kinds['sense'])}."
        else:
            text += ". None is clearly a shift of sense."
        basis, is_firm = _apart(reader, about.comparison, kinds), True
    # What follows the test's first sentence limits its answer.
    text = f"{text} {(test.test or '').partition('. ')[2]}".strip()
    firm = [row for row in top if is_firm and not row.flags]
    uses = sum(min(row.score, 1) * row.count_b for row in firm)
    posts = [
        (spaced(row.word), reader.links.meaning(row.word, about.slice_a, about.slice_b))
        for row in firm[:_MOST_APART]
    ]
    evidence = Evidence(uses, is_asked=True) if firm else None
    return Finding("Meaning", anchor, text, basis, evidence=evidence, posts=posts)


def _apart(reader: Reader, comparison: str, kinds: dict[str, int]) -> str:
    return " ".join(
        f"{title}: {_named(top_words(reader, comparison, _MOST_APART, kind), kinds[kind])}."
        for kind, title in KINDS_APART.items()
        if kind in kinds
    )


def _named(words: list[RankedWord], total: int) -> str:
    """The first few of so many, each with any reason to doubt it."""
    names = [quoted([row.word]) + (f" ({', '.join(row.flags)})" if row.flags else "") for row in words]
    return listed([*names, f"{total - len(words):,} more"] if total > len(words) else names)
