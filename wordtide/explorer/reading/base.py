"""What a selection's share is a share of, and the words for both."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.analysis.measures.judged import judged
from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.variables.values import NO_VALUE
from wordtide.core.wording import day, listed, period
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection
from wordtide.explorer.reading.index import KEY, index_of
from wordtide.explorer.reading.selecting import ALL, day_of, limited, rows_of
from wordtide.explorer.snapshot import Snapshot, kept


class Base(NamedTuple):
    selection: Selection | None
    """None where a model has judged only some posts, which no options name."""
    rows: Mask
    told: str
    """Within a sentence, as in `all posts with party D`."""


@kept()
def base_of(snapshot: Snapshot, selection: Selection) -> Base:
    """The same selection without its narrowest part: its query, or else its word or theme, or else its group."""
    rows = rows_of(snapshot, selection)
    # A declared slice can reach beyond the posts that the study counts, and then nothing wider holds it.
    holding = (wider for wider in _wider(snapshot, selection) if not np.any(rows & ~rows_of(snapshot, wider)))
    wider = next(holding, selection)
    settings = snapshot.study.settings
    declared = settings.slices.get(wider.slice)
    # Else "all posts" would read as all that were collected.
    is_searched = settings.query.strip() and not (declared and declared.query is not None)
    told = described(snapshot, wider) + (" within the study's query" if is_searched else "")
    base = Base(wider, rows_of(snapshot, wider), told)
    if selection.kind != "measure" or wider.kind == "measure":
        return base
    with snapshot.cursor() as connection:
        [(kind,)] = connection.execute(
            "SELECT kind FROM measures WHERE measure = $1", selection.words
        ).fetchall()
        if kind != "model":
            return base
        keys = connection.sql(f"SELECT {KEY} FROM tokens WHERE {judged(selection.words[0], kind)}").pl()[
            "key"
        ]
    return Base(
        None, base.rows & index_of(snapshot).among(keys), f"those of {base.told} that the model has judged"
    )


def _wider(snapshot: Snapshot, selection: Selection) -> Iterator[Selection]:
    if selection.limits.query:
        yield (selection := limited(selection, query=""))
    within = Selection("slice", "all" if selection.against else selection.slice, limits=selection.limits)
    if within != selection:
        yield within
    if within.limits.where or within.limits.with_seed:
        yield (within := limited(within, where=(), with_seed=False))
    days, every = index_of(snapshot).day[rows_of(snapshot, within)], ALL._replace(limits=within.limits)
    if within.slice != "all" and len(days):
        yield limited(every, first_day=day_of(days.min()), last_day=day_of(days.max()))
    yield every


def described(snapshot: Snapshot, selection: Selection) -> str:
    """A selection without its query, within a sentence."""
    limits, words = selection.limits, listed([f"“{word}”" for word in selection.words])
    parts = {
        "slice": "the distinct posts" if selection.distinct else "all posts",
        "theme": f"the posts of theme {selection.number}",
        "branch": "the posts of that branch",
        "barrier": "the articles of those events",
        "domain": f"the posts chosen from the domain of {words}",
        "measure": f"the posts that the measure {words} finds",
    }
    told = [parts.get(selection.kind, f"the posts with {words}" if words else "the chosen posts")]
    if selection.slice != "all":
        about = _slice_labels(snapshot).get(selection.slice, f"“{selection.slice}”")
        told.append(f"in {about}")
    if limits.with_seed:
        told.append("that hold a seed")
    if values := [
        f"{name} {' or '.join(value or NO_VALUE for value in values)}"
        for name, values in limits.values.items()
    ]:
        told.append(f"with {listed(values)}")
    if limits.first_day and limits.last_day:
        told.append(f"of {period(limits.first_day, limits.last_day)}")
    elif limits.first_day or limits.last_day:
        told += [
            f"{word} {day(end)}"
            for word, end in (("from", limits.first_day), ("up to", limits.last_day))
            if end
        ]
    return " ".join(told)


@kept()
def _slice_labels(snapshot: Snapshot) -> dict[str, str]:
    with snapshot.cursor() as connection:
        return {name: about.label for name, about in Reader(snapshot.study, connection).slices.items()}
