"""What the measures were, and how their shares were counted and compared."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Difference, Measure
from wordtide.analysis.shares.settings import ALPHA, MIN_UNITS, MOST_PAIRED
from wordtide.core.wording import counted, day, listed, shortened
from wordtide.display import references
from wordtide.display.phrases import MOST_LISTED, quoted_query, so_many
from wordtide.display.reading import Reader

_KORN = references.work(
    "Korn & Graubard, 1998",
    "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for proportions with small expected number of "
    "positive counts estimated from survey data. Survey Methodology, 24(2), 193–201.",
)
_JACKKNIFE = references.work(
    "MacKinnon et al., 2023",
    "MacKinnon, J. G., Nielsen, M. Ø., & Webb, M. D. (2023). Fast and reliable jackknife and bootstrap methods for "
    "cluster-robust inference. Journal of Applied Econometrics, 38(5), 671–694. doi:10.1002/jae.2969",
)
_MULTIWAY = references.work(
    "Cameron et al., 2011",
    "Cameron, A. C., Gelbach, J. B., & Miller, D. L. (2011). Robust inference with multiway clustering. Journal of "
    "Business & Economic Statistics, 29(2), 238–249. doi:10.1198/jbes.2010.07136",
)
_STRATIFIED = references.work(
    "Greenland & Robins, 1985",
    "Greenland, S., & Robins, J. M. (1985). Estimation of a common effect parameter from sparse follow-up data. "
    "Biometrics, 41(1), 55–68. doi:10.2307/2530643",
)
_NEWCOMBE = references.work(
    "Newcombe, 1998",
    "Newcombe, R. G. (1998). Interval estimation for the difference between independent proportions: Comparison of "
    "eleven methods. Statistics in Medicine, 17(8), 873–890.",
)


class _Unit(NamedTuple):
    variable: str
    unit: str


def measures_and_shares(reader: Reader) -> Iterator[str]:
    results = Results(reader)
    measures = [measure for measure in results.measures.values() if results.overall(measure.measure)]
    if not measures:
        return
    yield from _measures(reader, measures)
    by = f", in all and by {listed(results.variables)}" if results.variables else ""
    has_model = any(measure.kind == "model" for measure in measures)
    posts = "the study's posts (for a model, of those that it judged)" if has_model else "the study's posts"
    yield (
        f"A measure's share is the proportion of {posts} that it matched, copies included, for the whole "
        f"period and for each {results.every}{by}."
    )
    if reader.exists("FROM measure_shares WHERE variable IS NOT NULL AND value IS NULL"):
        yield "Posts without a value formed a group of their own, which was not tested."
    yield from _intervals(reader)
    tests = [test for measure in measures for test in results.tests[measure.measure]]
    yield from _tests([test for test in tests if not test.untested])
    if untested := sum(bool(test.untested) for test in tests):
        yield (
            f"No test was made of {so_many(untested, len(tests), 'difference')}, since a test needs posts from the "
            f"days compared and {MIN_UNITS} independent units on each side."
        )
    if untested < len(tests):
        declared = {results.measures[test.measure].is_declared for test in tests if not test.untested}
        apart = (
            ", separately for the measures that we defined and for the others" if len(declared) > 1 else ""
        )
        yield (
            f"The false discovery rate was held at {ALPHA:g} over the {counted(len(tests) - untested, 'test')}"
            f"{apart} ({references.FALSE_DISCOVERY}). The intervals are not corrected for their number."
        )


def _measures(reader: Reader, measures: list[Measure]) -> Iterator[str]:
    declared = [measure for measure in measures if measure.is_declared]
    if queries := [
        quoted_query(shortened(str(one.query), 300)) for one in of_kind(reader.settings, "query").values()
    ]:
        named = f" ({'; '.join(queries)})" if len(queries) <= MOST_LISTED else ""
        yield f"We classified posts by {counted(len(queries), 'search query', 'search queries')}{named}."
    if categories := [measure.measure for measure in declared if measure.kind == "dictionary"]:
        books = counted(len({name.partition(".")[0] for name in categories}), "dictionary", "dictionaries")
        yield (
            f"We used {counted(len(categories), 'category', 'categories')} of {books}. A post belonged to a "
            "category if it held any of its entries, however often."
        )
    kinds = Counter(measure.kind for measure in declared if measure.kind in ("domain", "subtheme", "theme"))
    if kinds:
        yield f"We chose to measure {listed([counted(number, kind) for kind, number in kinds.items()])}."
    for measure in declared:
        if measure.kind == "model":
            yield f"One measure counted {measure.definition[0].lower()}{measure.definition[1:].rstrip('.')}."
            yield from filter(None, [measure.notice])
            if not measure.coded:
                yield "Its labels were not checked against human coding."
    if kinds := Counter(measure.kind for measure in measures if not measure.is_declared):
        found = listed(
            [counted(number, "main theme" if kind == "theme" else kind) for kind, number in kinds.items()]
        )
        yield f"We {'also ' if declared else ''}measured {found}, as found in the same posts."


def _intervals(reader: Reader) -> Iterator[str]:
    units = reader.names("SELECT DISTINCT unit FROM measure_shares")
    by = "by author and by identical text" if "author" in units else "by identical text"
    yield (
        f"A share's 95% interval is Clopper and Pearson's at the effective sample size ({_KORN}), from a jackknife "
        f"variance ({_JACKKNIFE}) clustered {by}{f' ({_MULTIWAY})' if set(units) != {'text'} else ''}. That variance "
        "was never taken below the binomial one, nor below what the intraclass correlation of all groups implied."
    )
    if reader.exists("FROM templates"):
        yield "Posts of which half or more was the same template counted as copies of one text."
    if "author" in units and "text" in units:
        yield "Posts without an author, and groups that were each one account, were clustered by text alone."
    for variable, unit in reader.rows(
        _Unit,
        "SELECT DISTINCT variable, unit FROM measure_shares WHERE unit NOT IN ('author', 'text', 'day') ORDER BY ALL",
    ):
        yield f"Since {variable} belongs to {unit}, its shares and tests were clustered by {unit} as well."


def _tests(tests: list[Difference]) -> Iterator[str]:
    kinds = {test.kind for test in tests}
    ways = {"groups": "pair by pair", "rest": f"each against the rest where there were over {MOST_PAIRED}"}
    if how := [way for kind, way in ways.items() if kind in kinds]:
        yield (
            f"Groups were compared {', or '.join(how)}, by the Mantel-Haenszel difference of their shares, stratified "
            f"by day, or by longer periods where posts were sparse ({_STRATIFIED})."
        )
        if any(
            test.kind != "date" and (test.unit == "day" or test.variable == "community") for test in tests
        ):
            yield (
                "Between communities, and where no author tied posts together, days were clusters too, unless a few "
                "held most posts. The wider interval held."
            )
    if dates := sorted({test.day for test in tests if test.day}):
        first = next(test for test in tests if test.day == dates[0])
        yield (
            f"Shares before {listed([day(tested) for tested in dates[:MOST_LISTED]])}"
            f"{' and further dates' if dates[MOST_LISTED:] else ''} were compared with those from then on, within a "
            f"window around the date ({first.days}{' for the first' if dates[1:] else ''}). Of two intervals the wider "
            "held: one with the clusters above, and one with days as clusters, widened by how much the same contrast "
            "varied at the study's other dates."
        )
    if tests:
        yield (
            f"A difference's interval was combined from those of its two shares ({_NEWCOMBE}), with Student's t at "
            "Satterthwaite's degrees of freedom, and its two-sided p was found by inverting that interval. "
            "There, a share worth one independent post or less was allowed to be zero."
        )


PARAGRAPHS = {"Measures and their shares": measures_and_shares}
