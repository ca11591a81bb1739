"""The explorer's trend of a selection, drawn as a measure's shares are."""

from collections.abc import Collection, Mapping
from math import nan
from typing import Any

from wordtide.analysis.shares.report import captions
from wordtide.analysis.shares.report.figures import OverTime, Panel
from wordtide.analysis.shares.report.numbers import share
from wordtide.analysis.shares.report.plot import Line, Point
from wordtide.core.errors import UserError
from wordtide.core.wording import counted, listed, period, shortened
from wordtide.display.looks import Looks, told_apart

_MOST_LINES, _LONGEST_SUBJECT = 6, 160


def trend_figure(
    trend: Mapping[str, Any],
    subject: str,
    looks: Looks,
    timezone: str,
    *,
    is_count: bool,
    hidden: Collection[str | None] = (),
) -> OverTime:
    """`trend` is the explorer's answer, and `subject` tells its posts, as in `the posts that match “mask”`."""
    by, every, periods = trend["by"], trend["every"], trend["periods"]
    own = told_apart([looks.of(by, group["value"], place) for place, group in enumerate(trend["groups"])])
    drawn = [
        (group, Line(group["label"], points, look))
        for look, group in zip(own, trend["groups"], strict=True)
        if not (by and group["value"] in hidden) and (points := _points(group, periods, is_count=is_count))
    ]
    if not drawn:
        raise UserError("There is nothing to draw. Choose other posts, or switch a group on.")
    lines, backdrop = [line for _, line in drawn], None
    panels = [Panel("", "", lines)]
    if len(lines) > _MOST_LINES:
        # A backdrop, though it has no points, gives the panels one scale.
        backdrop = lines[0]._replace(points=[])
        panels = [
            Panel(line.name, _size(group), [line._replace(look=line.look._replace(dashes=()))])
            for group, line in drawn
        ]
    window, subject = (periods[0]["first_day"], periods[-1]["last_day"]), shortened(subject, _LONGEST_SUBJECT)
    grouping = listed([*filter(None, [by]), every])
    sizes = "; ".join(f"{line.name}, {_size(group)}" if by else _size(group) for group, line in drawn)
    left_out = trend["groups_left_out"] + len(trend["groups"]) - len(drawn)
    facts = [
        f"Each point is the number of such posts in one {every}, copies included."
        if is_count
        else f"Each point is their share, within its {'group and ' if by else ''}{every}, of {trend['share_of']}.",
        f"Over {period(*window)}: {sizes}.",
        *([f"Not drawn: {counted(left_out, 'other group')}."] if left_out else []),
        *captions.key(lines, "Bands are 95% confidence intervals.", every),
        *trend["notes"],
    ]
    return OverTime(
        name=f"{subject.removeprefix('the posts ').removeprefix('that match ')} by {grouping}",
        title=f"{'Number' if is_count else 'Share'} of {subject.removeprefix('the ')}, by {grouping}",
        note=" ".join(facts),
        share_title=f"Posts a {every}" if is_count else "Share of posts",
        x_title=captions.time_title(every, timezone),
        window=window,
        days=(),
        panels=panels,
        backdrop=backdrop,
    )


def _points(group: Mapping[str, Any], periods: list[Mapping[str, Any]], *, is_count: bool) -> list[Point]:
    """A period that was collected but has no posts has a count of 0, and no share."""
    return [
        Point(
            place,
            days["first_day"],
            days["last_day"],
            point["of"],
            point["posts"],
            nan if point["share"] is None else point["share"],
            point["low"],
            point["high"],
            days["is_partial"],
            is_count=is_count,
        )
        for place, (days, point) in enumerate(zip(periods, group["points"], strict=True))
        if point and (is_count or point["of"])
    ]


def _size(group: Mapping[str, Any]) -> str:
    return f"{group['posts']:,} of {counted(group['of'], 'post')} ({share(group['share'])})"
