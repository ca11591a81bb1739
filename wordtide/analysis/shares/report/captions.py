"""The sentences of a figure's caption, with which it can stand alone."""

from collections.abc import Callable, Iterator, Sequence

from wordtide.analysis.shares.report.numbers import FEW_POSTS, share
from wordtide.analysis.shares.report.plot import Line
from wordtide.analysis.shares.report.records import Measure, Share
from wordtide.analysis.shares.settings import MIN_UNITS
from wordtide.core.wording import counted, listed, period, shortened
from wordtide.display.days import Window
from wordtide.display.phrases import quoted_query

_LONGEST_NAME, _LONGEST_DEFINITION, _MOST_NAMED = 40, 400, 4


def share_title(measure: Measure) -> str:
    """The title of the axis of shares. It keeps the warning where the caption is cropped off."""
    return "Share (unchecked)" if measure.is_unchecked_model else "Share of posts"


def about(measure: Measure, what_is_drawn: str) -> Iterator[str]:
    yield f"{shortened(measure.definition, _LONGEST_DEFINITION).rstrip('.')}."
    yield what_is_drawn
    if check := measure.coded:
        yield (
            f"Against {counted(check.accuracy_codes, 'coded post')}, the measure's precision is "
            f"{share(check.precision)} and its recall {share(check.recall)}. "
            "The figure is not corrected for those errors."
        )
    if measure.is_unchecked_model:
        yield "Nobody has checked the model's labels against people's coding."
    if measure.notice:
        yield measure.notice


def population(query: str, window: Window) -> str:
    matching = f" that match {quoted_query(shortened(query, 200))}" if query.strip() else ""
    return f"All shares are of the study's posts{matching}, {period(*window)}."


def sizes(groups: Sequence[Share], size: Callable[[Share], str]) -> str:
    return "; ".join(
        f"{shortened(group.group, _LONGEST_NAME)}, {size(group)}" if group.variable else size(group)
        for group in groups
    )


def left_out(groups: Sequence[Share], size: Callable[[Share], str]) -> Iterator[str]:
    if groups[_MOST_NAMED:]:
        posts = counted(sum(group.posts for group in groups), "post")
        yield f"Not drawn: {counted(len(groups), 'smaller group')}, with {posts}."
    elif groups:
        yield f"Too small to draw: {sizes(groups, size)}."


def intervals(marks: str, groups: Sequence[Share]) -> str:
    units = listed(list(dict.fromkeys(group.unit for group in groups)))
    clusters = "allowing" if units == "text" else f"clustered by {units} and allowing"
    return f"{marks} are 95% confidence intervals, {clusters} for copies."


def time_title(every: str, timezone: str) -> str:
    return f"{every.capitalize()} ({'from Monday, ' if every == 'week' else ''}{timezone})"


def key(lines: Sequence[Line], bands: str, every: str) -> Iterator[str]:
    """What the marks mean, as far as the figure has them."""
    points = [point for line in lines for point in line.points]
    if any(point.has_band for point in points):
        yield bands
    if any(point.is_thin for point in points):
        yield (
            f"A faint line or a circle (a triangle, if above the scale) rests on under {FEW_POSTS} posts or "
            f"{MIN_UNITS} independent units, and has no band."
        )
    if any(point.is_partial for point in points):
        yield f"A square is a {every} that the study covers only in part."
    if any(line.points[-1].place - line.points[0].place >= len(line.points) for line in lines):
        yield f"A gap is a {every} without posts."
