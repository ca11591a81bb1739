"""The views that the page's script shows, each with its totals and its samples, within a fixed size."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import polars as pl

from wordtide.analysis.bursts.report.section import SECTION as TIMELINE
from wordtide.analysis.variables.values import NO_VALUE
from wordtide.core.wording import period, shortened, visible
from wordtide.display.excerpts import Excerpt
from wordtide.display.links import View
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection
from wordtide.report.posts.days import Days
from wordtide.report.posts.finder import Finder
from wordtide.report.posts.points import words_behind
from wordtide.report.script import as_json

SAMPLE = 10
# For one day, week or month of a share's line, or a branch of a tree, of which a page has thousands.
SAMPLE_OF_A_POINT = 3
# With the rest of the page, this keeps a report small enough to mail.
MOST_BYTES = 7_000_000
# The part of it that goes to the timeline's days, which can be opened in any combination.
_SHARE_OF_DAYS = 0.06
_NAME_LENGTH, _BYTES_A_USE, _MOST_FORMS = 80, 24, 50


def page_samples(reader: Reader, sections: Collection[str] = ()) -> dict[str, Any]:
    """What posts.js needs to open each view that the page has asked for. `sections` has the page's anchors."""
    views = reader.links.views
    marked = {
        side: side.words if side.kind == "pair" else view.marked for view in views for side in view.sides
    }
    places, weight = {side: place for place, side in enumerate(marked)}, reader.settings.pairs.weight
    has_timeline = TIMELINE.anchor in sections and not reader.sharing
    if not places and not has_timeline:
        return {"views": []}
    finder, forms = Finder(reader.study, reader.connection), _forms(reader, places)
    posts = _Excerpts(reader)
    days = _days(Days(reader, finder, SAMPLE), posts) if has_timeline else None
    room = MOST_BYTES - len(as_json([forms, days]).encode())
    totals, drawn = finder.samples(list(places), SAMPLE) if places else ([], None)
    samples = {} if drawn is None else _within_size(reader, drawn, list(marked.items()), posts, room)
    headings = {side: _heading(reader, side) for side in places}
    slices = {heading: place for place, heading in enumerate(dict.fromkeys(headings.values()))}
    return {
        "seed": reader.settings.random_seed,
        "forgetting": reader.forgetting,
        "timezone": reader.settings.timezone,
        "slices": list(slices),
        "replaced": [(old, word) for word, olds in reader.spellings.items() for old in olds[1:]],
        "forms": forms,
        "views": [
            [
                visible(view.title or headings[view.sides[0]][0]),
                view.kind or view.sides[0].kind,
                [places[side] for side in view.sides],
                reader.links.related.get(number, []),
                *_said(view),
            ]
            for view, number in views.items()
        ],
        "sides": [
            [
                slices[headings[side]],
                total.told(side, weight),
                total.units,
                side.as_options,
                samples[place],
            ]
            for (side, place), total in zip(places.items(), totals, strict=True)
        ],
        "days": days,
        "posts": list(posts.numbers),
    }


class _Excerpts:
    """The distinct excerpts of a page, and the room that they and their uses take."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.size = reader, 0
        self.numbers: dict[tuple[str, ...], int] = {}

    def with_times(self, posts: pl.DataFrame) -> pl.DataFrame:
        local = pl.col("posted_at").dt.convert_time_zone(self.reader.settings.timezone)
        return posts.with_columns(local.dt.strftime("%Y-%m-%d %H:%M"))

    def add(self, quoted: Excerpt, about: Iterable[str | None], room: float) -> int | None:
        """Its number, or None if all would then pass `room` bytes."""
        post = (quoted.text, *(visible(shortened(name or "", _NAME_LENGTH)) for name in about))
        size = (
            _BYTES_A_USE
            + 8 * len(quoted.marks)
            + (0 if post in self.numbers else len(as_json(post).encode()))
        )
        if self.size + size > room:
            return None
        self.size += size
        return self.numbers.setdefault(post, len(self.numbers))


def _days(days: Days, posts: _Excerpts) -> dict[str, Any]:
    held = {}
    for rank, *about, text in posts.with_times(days.wanted()).iter_rows():
        number = posts.add(posts.reader.excerpt(text), about, MOST_BYTES * _SHARE_OF_DAYS)
        if number is None:
            break
        held[rank] = number
    return days.for_script(held)


def _said(view: View) -> list[object]:
    """Its note and its sides' names, which most views lack."""
    note = [
        visible(piece) if isinstance(piece, str) else (visible(piece[0]), piece[1]) for piece in view.note
    ]
    return [note, list(map(visible, view.names))] if view.note or view.names else []


def _forms(reader: Reader, sides: Iterable[Selection]) -> list[tuple[str, int, list[tuple[str, int]]]]:
    """Each counted word that opens posts and has other forms: how many, and the commonest with their uses."""
    words = {word for side in sides if side.kind not in ("meaning", "measure") for word in side.words}
    return [
        (visible(word), len(forms), [(visible(form), uses) for form, uses in forms[:_MOST_FORMS]])
        for word, forms in reader.forms.items()
        if word in words
    ]


def _heading(reader: Reader, side: Selection) -> tuple[str, str]:
    """Its slice's name, and its days."""
    if side.against is not None:
        return visible(side.slice), visible(f"as compared with {side.against}")
    about = reader.slices[side.slice]
    if side.kind == "measure" or (side.slice == "all" and side.limits.where):
        where, first, last, *_ = side.limits
        groups = [f"{variable}: {NO_VALUE if value is None else value}" for variable, value in where]
        days = period(
            max(first or about.first_day, about.first_day), min(last or about.last_day, about.last_day)
        )
        return visible(", ".join(groups) or "All posts"), days
    return visible(about.name), about.period


def _within_size(
    reader: Reader,
    drawn: pl.DataFrame,
    marked: list[tuple[Selection, tuple[str, ...]]],
    posts: _Excerpts,
    room: int,
) -> dict[int, list[list[int]]]:
    """Each selection's excerpts: their number, copies and marks.

    Every selection gets its first, then its second, so that a lack of room shortens all samples alike.
    """
    samples: dict[int, list[list[int]]] = defaultdict(list)
    turns = (
        posts.with_times(drawn)
        .with_columns(turn=pl.int_range(pl.len()).over("selection"))
        .sort("turn", "selection")
    )
    points = [
        place
        for place, (side, _) in enumerate(marked)
        if side.limits.first_day or side.limits.last_day or side.kind == "branch"
    ]
    turns = turns.remove(pl.col("selection").is_in(points), pl.col("turn") >= SAMPLE_OF_A_POINT)
    measures = {place: side.words[0] for place, (side, _) in enumerate(marked) if side.kind == "measure"}
    behind = words_behind(reader, turns, measures)
    for selection, *about, copies, text, _ in turns.iter_rows():
        side, words = marked[selection]
        words = behind.get((measures.get(selection), *about[:2]), words)
        quoted = reader.excerpt(text, words, with_forms=side.kind != "meaning")
        if (number := posts.add(quoted, about, room)) is None:
            break
        marks = (end for mark in quoted.marks for end in mark)
        samples[selection].append([number, copies, *marks])
    return samples
