"""The views that the page's script shows, each with its totals and its samples, within a fixed size."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import polars as pl

from wordtide.analysis.variables.values import NO_VALUE
from wordtide.core.wording import period, shortened, visible
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection
from wordtide.report.posts.finder import Finder
from wordtide.report.posts.points import words_behind
from wordtide.report.script import as_json

SAMPLE = 10
# For one day, week or month of a share's line, of which a page has thousands.
SAMPLE_OF_A_POINT = 3
# With the rest of the page, this keeps a report small enough to mail.
MOST_BYTES = 7_000_000
_NAME_LENGTH, _BYTES_A_USE, _MOST_FORMS = 80, 24, 50


def page_samples(reader: Reader) -> dict[str, Any]:
    """What posts.js needs to open each view that the page has asked for."""
    # Reading the slices below can add views, which the page does not use.
    views = dict(reader.links.views)
    marked = {side: view.marked for view in views for side in view.sides}
    places, weight = {side: place for place, side in enumerate(marked)}, reader.settings.pairs.weight
    if not places:
        return {"views": []}
    totals, drawn = Finder(reader.study, reader.connection).samples(list(places), SAMPLE)
    forms = _forms(reader, places)
    posts, samples = _within_size(
        reader, drawn, list(marked.items()), MOST_BYTES - len(as_json(forms).encode())
    )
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
                view.sides[0].kind,
                [places[side] for side in view.sides],
                reader.links.related.get(number, []),
            ]
            for view, number in views.items()
        ],
        "sides": [
            [
                slices[headings[side]],
                total.told(side, weight),
                total.units,
                visible(side.options),
                samples[place],
            ]
            for (side, place), total in zip(places.items(), totals, strict=True)
        ],
        "posts": posts,
    }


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
    if side.kind == "measure":
        where, first, last, *_ = side.limits
        groups = [f"{variable}: {NO_VALUE if value is None else value}" for variable, value in where]
        days = period(
            max(first or about.first_day, about.first_day), min(last or about.last_day, about.last_day)
        )
        return visible(", ".join(groups) or "All posts"), days
    names = {
        "all": "All posts",
        "bursts": "All bursts",
        "burst": about.label.replace("burst", "Burst"),
        "seed": about.label.replace("the posts", "Posts", 1),
    }
    return visible(names.get(about.kind, about.label)), about.period


def _within_size(
    reader: Reader, drawn: pl.DataFrame, marked: list[tuple[Selection, tuple[str, ...]]], room: int
) -> tuple[list[tuple[str, ...]], dict[int, list[list[int]]]]:
    """The distinct excerpts, and each selection's: their number, copies and marks.

    Every selection gets its first, then its second, so that a lack of room shortens all samples alike.
    """
    posts: dict[tuple[str, ...], int] = {}
    samples: dict[int, list[list[int]]] = defaultdict(list)
    when = pl.col("posted_at").dt.convert_time_zone(reader.settings.timezone).dt.strftime("%Y-%m-%d %H:%M")
    turns = drawn.with_columns(when, turn=pl.int_range(pl.len()).over("selection")).sort("turn", "selection")
    points = [
        place for place, (side, _) in enumerate(marked) if side.limits.first_day or side.limits.last_day
    ]
    turns = turns.remove(pl.col("selection").is_in(points), pl.col("turn") >= SAMPLE_OF_A_POINT)
    measures = {place: side.words[0] for place, (side, _) in enumerate(marked) if side.kind == "measure"}
    behind = words_behind(reader, turns, measures)
    for selection, *about, copies, text, _ in turns.iter_rows():
        side, words = marked[selection]
        words = behind.get((measures.get(selection), *about[:2]), words)
        quoted = reader.excerpt(text, words, with_forms=side.kind != "meaning")
        post = (quoted.text, *(visible(shortened(name or "", _NAME_LENGTH)) for name in about))
        room -= _BYTES_A_USE + 8 * len(quoted.marks) + (0 if post in posts else len(as_json(post).encode()))
        if room < 0:
            break
        marks = (end for mark in quoted.marks for end in mark)
        samples[selection].append([posts.setdefault(post, len(posts)), copies, *marks])
    return list(posts), samples
