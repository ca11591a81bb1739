"""A selection over time, as a count and a share, for all its posts or by a variable."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.shares.settings import Every
from wordtide.analysis.variables.values import NO_VALUE, check_values
from wordtide.core.wording import counted, percent
from wordtide.display.selection import Selection
from wordtide.explorer.declaring import answer
from wordtide.explorer.reading.asking import OfSelection
from wordtide.explorer.reading.base import base_of
from wordtide.explorer.reading.index import repeats_of, variables_of
from wordtide.explorer.reading.selecting import as_json, authors_of, having, limited, named, rows_of
from wordtide.explorer.reading.timeline import Timeline
from wordtide.explorer.snapshot import Snapshot

MOST_GROUPS = 12
# One author or one text with this much of a selection is worth a word, once it has so many posts.
_LARGE_PART, _FEW_POSTS = 1 / 3, 10


class TrendAsked(OfSelection):
    by: str | None = None
    every: Every | None = None
    intervals: bool = False


@answer
def trend(snapshot: Snapshot, asked: TrendAsked) -> dict[str, Any]:
    return trend_of(snapshot, asked, MOST_GROUPS)


def trend_of(snapshot: Snapshot, asked: TrendAsked, most_groups: int) -> dict[str, Any]:
    selection, by = named(snapshot, asked.selection), asked.by or None
    rows, base = rows_of(snapshot, selection), base_of(snapshot, selection)
    timeline = Timeline.of(snapshot, base.rows, asked.every)
    chosen, group, left_out = _groups(snapshot, selection, base.rows, by, most_groups)
    posts, of = (timeline.counts(some, group, len(chosen) + 1) for some in (rows, base.rows))
    ends = timeline.intervals(rows, base.rows, by) if asked.intervals else {}
    total, among = int(posts.sum()), int(of.sum())
    return timeline.as_json() | {
        "selection": selection.as_options,
        "command": selection.options + ("" if selection.is_of_posts else " --per post"),
        "by": by,
        "posts": total,
        "of": among,
        "share": total / among if among else None,
        "share_of": base.told,
        "base": as_json(base.selection),
        "authors": authors_of(snapshot, rows),
        "groups": [
            {
                "value": value,
                "label": (value or NO_VALUE) if by else "All posts",
                "selection": _within(selection, by, value).as_options,
            }
            | timeline.line(selection, posts[place], of[place], ends, value)
            for place, value in enumerate(chosen)
        ],
        "groups_left_out": left_out,
        "notes": [*timeline.notes(), *cautions(snapshot, selection, rows)],
    }


def _groups(
    snapshot: Snapshot, selection: Selection, among: Mask, by: str | None, most: int
) -> tuple[list[str | None], Any, int]:
    """The values with most of the selection's posts, each post's place among them, and how many more there are."""
    if by is None:
        return [None], None, 0
    with snapshot.cursor() as connection:
        check_values(snapshot.study, connection, "by", {by: []})
    variable = variables_of(snapshot)[by]
    values = [*variable.values, None]
    posts, of = (
        np.bincount(variable.code[rows] % len(values), minlength=len(values))
        for rows in (rows_of(snapshot, selection), among)
    )
    if by in selection.limits.values:
        of *= having(variable, selection.limits.values[by])
    ranked = np.lexsort((-of, -posts))[: np.count_nonzero(of)]
    place = np.full(len(values), len(ranked[:most]))
    place[ranked[:most]] = np.arange(len(ranked[:most]))
    return [values[code] for code in ranked[:most]], place[variable.code], len(ranked[most:])


def _within(selection: Selection, by: str | None, value: str | None) -> Selection:
    others = tuple(pair for pair in selection.limits.where if pair[0] != by)
    return limited(selection, where=(*others, (by, value))) if by else selection


def cautions(snapshot: Snapshot, selection: Selection, rows: Mask) -> Iterator[str]:
    """What would make its number of posts misleading."""
    if not selection.is_of_posts:
        yield "These are posts, copies included. The report counts distinct texts, and so can give a lower number."
    total, posts = int(rows.sum()), repeats_of(snapshot).posts
    if total < _FEW_POSTS:
        return
    if (copies := int(np.bincount(posts.text[rows]).max())) >= _LARGE_PART * total:
        yield f"{counted(copies, 'post')} of these ({percent(copies, total)}) are copies of one text or template."
    own = int(np.bincount(posts.author[rows] + 1)[1:].max(initial=0))
    # Among a few outlets, one is bound to have much.
    if own >= _LARGE_PART * total and posts.author.max() >= _FEW_POSTS:
        yield f"One author wrote {counted(own, 'post')} of these ({percent(own, total)})."
