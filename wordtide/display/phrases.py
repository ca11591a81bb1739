"""Phrases that several paragraphs of the methods section share."""

import re
from collections.abc import Iterable

from wordtide.core.wording import day
from wordtide.display import references
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison, Slice

MOST_LISTED = 10
ALGORITHMS = {
    "leiden": ("Leiden", references.LEIDEN),
    "louvain": ("Louvain", references.LOUVAIN),
    "cnm": ("Clauset-Newman-Moore", references.CNM),
}


def algorithm(name: str) -> str:
    """`Leiden algorithm (Traag et al., 2019)`."""
    return "{} algorithm ({})".format(*ALGORITHMS[name])


def span(values: Iterable[int]) -> str:
    """`3`, or `3 to 7`."""
    ordered = sorted(set(values))
    return f"{ordered[0]:,} to {ordered[-1]:,}" if len(ordered) > 1 else f"{ordered[0]:,}"


def threshold(reader: Reader, values: list[int]) -> str:
    """`a fixed threshold of 3`, from the `min_count` of each slice or comparison."""
    if reader.settings.pairs.min_count:
        return f"a fixed threshold of {span(values)}"
    size = "number of posts" if reader.settings.preset == "paper" else "amount of text"
    return f"a threshold scaled to the {size} ({span(values)})"


def so_many(part: int, whole: int, noun: str) -> str:
    """`2 of the 3 comparisons`."""
    if whole == 1:
        return f"the {noun}" if part else f"no {noun}"
    if part == whole:
        return f"both {noun}s" if whole == 2 else f"all {whole:,} {noun}s"
    return f"{f'{part:,}' if part else 'none'} of the {whole:,} {noun}s"


def quoted_query(query: str) -> str:
    """The query in quotation marks, without the accounts that it mentions."""
    return "“" + re.sub(r"[@＠﹫][^\s()\"]+", "@account", " ".join(query.split())) + "”"


def declared_slices(reader: Reader) -> dict[str, str]:
    """What the text calls each slice of study.toml: S1, S2 and so on, in the order of their names."""
    return {name: f"S{number}" for number, name in enumerate(sorted(reader.settings.slices), 1)}


def slice_phrase(reader: Reader, row: Slice) -> str:
    """`the whole corpus`, `the burst of 3 Mar 2024` or `slice S1`: never the name that the user gave it."""
    if row.kind == "declared":
        label = declared_slices(reader).get(row.slice)
        return f"slice {label}" if label else f"the day {day(row.first_day)}"
    if row.kind in ("before", "after"):
        return f"the days {row.kind} the burst ({row.period})"
    whole = "the whole corpus" if row.kind == "all" else "the bursts taken together"
    return f"the burst of {row.period}" if row.kind == "burst" else whole


def versus(reader: Reader, comparison: Comparison) -> str:
    """`slice S1 with slice S2`."""
    return f"{slice_phrase(reader, comparison.a)} with {slice_phrase(reader, comparison.b)}"


def model_name(reader: Reader, name: str) -> str:
    """A model's name on the hub, but never a folder's."""
    is_on_hub = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name) and not (reader.study.folder / name).exists()
    return name if is_on_hub else "a local copy"
