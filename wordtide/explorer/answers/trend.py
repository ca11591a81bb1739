"""A selection over time, as a count and a share, for all its posts or by a variable."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from pydantic import Field

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.settings import Every
from wordtide.analysis.variables.values import NO_VALUE, check_values
from wordtide.core.wording import counted, percent
from wordtide.display.selection import Selection
from wordtide.explorer.declaring import answer
from wordtide.explorer.reading.asking import OfSelection
from wordtide.explorer.reading.base import base_of
from wordtide.explorer.reading.index import index_of, repeats_of, variables_of
from wordtide.explorer.reading.lines import search_of
from wordtide.explorer.reading.selecting import as_json, authors_of, having, limited, named, rows_of
from wordtide.explorer.reading.timeline import Timeline
from wordtide.explorer.reading.words import fixed_of, texts_of_hits
from wordtide.explorer.snapshot import Snapshot

_GROUPS_A_PAGE = 12
# One author or one text with this much of a selection is worth a word, once it has so many posts.
_LARGE_PART, _FEW_POSTS = 1 / 3, 10
_PART_OF_TEMPLATES = 1 / 5


class TrendAsked(OfSelection):
    by: str | None = None
    every: Every | None = None
    intervals: bool = False
    offset: int = Field(0, ge=0, le=10**12)
    """How many groups to pass over."""


@answer
def trend(snapshot: Snapshot, asked: TrendAsked) -> dict[str, Any]:
    selection, by = named(snapshot, asked.selection), asked.by or None
    rows, base = rows_of(snapshot, selection), base_of(snapshot, selection)
    timeline = Timeline.of(snapshot, base.rows, asked.every)
    chosen, group, left_out = _groups(snapshot, selection, by, asked.offset)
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
    snapshot: Snapshot, selection: Selection, by: str | None, offset: int
) -> tuple[list[str | None], Integers | None, int]:
    """One page of the ranked values, each post's place among them, and how many other values there are."""
    if by is None:
        return [None], None, 0
    ranked = group_totals(snapshot, selection, by)
    page, variable = ranked.slice(offset, _GROUPS_A_PAGE), variables_of(snapshot)[by]
    place = np.full(len(variable.values) + 1, len(page))
    place[page["code"].to_numpy()] = np.arange(len(page))
    return page["value"].to_list(), place[variable.code], len(ranked) - len(page)


def group_totals(snapshot: Snapshot, selection: Selection, by: str) -> pl.DataFrame:
    """Each `value` and its `code`, with the selection's `posts` and those that they are out `of`. Most posts first."""
    with snapshot.cursor() as connection:
        check_values(snapshot.study, connection, "by", {by: []})
    variable = variables_of(snapshot)[by]
    values = pl.Series([*variable.values, None], dtype=pl.String)
    posts, of = (
        np.bincount(variable.code[rows] % len(values), minlength=len(values))
        for rows in (rows_of(snapshot, selection), base_of(snapshot, selection).rows)
    )
    if by in selection.limits.values:
        of *= having(variable, selection.limits.values[by])
    totals = pl.DataFrame({"value": values, "posts": posts, "of": of}).with_row_index("code")
    return totals.filter(pl.col("of") > 0).sort("posts", "of", descending=True, maintain_order=True)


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
    copies = int(np.bincount(posts.text[rows]).max())
    copies = copies if copies >= _LARGE_PART * total else 0
    if (fixed := _found_by_templates(snapshot, selection, rows)) > copies:
        yield (
            f"In {fixed:,} of these posts ({percent(fixed, total)}), the match is part of a template: "
            "wording that many posts repeat, such as a bot's signature or a series' name."
        )
    elif copies:
        yield f"{counted(copies, 'post')} of these ({percent(copies, total)}) are copies of one text or template."
    own = int(np.bincount(posts.author[rows] + 1)[1:].max(initial=0))
    # Among a few outlets, one is bound to have much.
    if own >= _LARGE_PART * total and posts.author.max() >= _FEW_POSTS:
        yield f"One author wrote {counted(own, 'post')} of these ({percent(own, total)})."


def _found_by_templates(snapshot: Snapshot, selection: Selection, rows: Mask) -> int:
    """How many of these posts have hits only within templates, or 0 if they are too few to matter."""
    templated, least = rows & (fixed_of(snapshot).mix != NONE), _PART_OF_TEMPLATES * rows.sum()
    if templated.sum() < least or not (search := search_of(snapshot, selection)):
        return 0
    hits = search.hits(templated)
    with_own = hits.post[texts_of_hits(snapshot, hits) >= 0]
    fixed = int(np.count_nonzero(index_of(snapshot).only(hits.post) & ~index_of(snapshot).only(with_own)))
    return fixed if fixed >= least else 0
