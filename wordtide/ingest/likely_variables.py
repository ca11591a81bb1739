"""The columns that seem to sort posts into groups, which `wordtide init` offers as variables."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

import polars as pl

from wordtide.core.errors import UserError
from wordtide.core.settings import Source
from wordtide.core.variable_names import as_variable_name
from wordtide.ingest.archives import parts_of
from wordtide.ingest.contents import CLOCK, looks_like_time, mostly
from wordtide.ingest.formats.base import InputFile
from wordtide.ingest.formats.json_posts import JsonPosts
from wordtide.ingest.formats.jsonl import flat_sample
from wordtide.ingest.parts import Part
from wordtide.ingest.spellings import CLOCK_NAMES, USUAL_NAMES, ZONE_NAMES, all_named
from wordtide.ingest.variable_cells import as_value

# Only these are kept unasked. A list of what tells of a person could never be complete.
_GROUPINGS = """party political_party partei parti partido partito section section_name desk news_desk ressort rubrik
    rubrique seccion flair link_flair_text category page_category kategorie categorie categoria genre topic theme thema
    tema frame stance sentiment tone label lean leaning chamber state country region province bundesland platform
    medium outlet_type condition treatment group gruppe groupe grupo camp side wave"""
_OF_A_PERSON = re.compile(
    r"\b(author|user|account|profile|owner|person|speaker|member|name|gender|sex\w*|age|birth\w*|race"
    r"|ethnic\w*|religio\w*|diagnos\w*|health|income|education|job|occupation|location|place|city|town|county"
    r"|zip\w*|post ?code)\b"
)
_NO_GROUPING = re.compile(
    r"\b(ids?|uu?id|guid|uri|urls?|n|num|number|counts?|total|scores?|likes|shares|replies|retweets|comments|views|length"
    r"|year|month|week|weekday|day|hour|date|time|e?mail|phone)\b"
)
_NO_LABEL = re.compile(r"^[\[{<]|://|\w@\w|[^|]\|[^|]|[.!?]\s.*\s|^[\d\s.,%+-]+[kKM]?$|^[0-9a-f-]{16,}$")
_SHORT_NAMES = {"link_flair_text": "flair", "author_flair_text": "author_flair"}
_FREE_ROLES = ("community", "category")
_MOST_FILES, _MOST_ROWS, _MOST_COLUMNS, _OBJECTS_FOR_KEYS = 24, 240_000, 100, 1000
_MOST_VALUES, _LONGEST_VALUE, _LEAST_ROWS_A_VALUE = 100, 40, 5
_MOST_KEPT, _MOST_OFFERED = 3, 8
_AUTHOR = "\0author"


class LikelyVariable(NamedTuple):
    name: str
    column: str
    values: list[str]
    """The commonest first."""
    filled: float
    """The share of the rows that have one."""
    is_kept: bool
    """Whether study.toml keeps it unasked. Otherwise its line there is a comment."""
    may_identify: bool


def likely_variables(files: Sequence[Path], source: Source) -> list[LikelyVariable]:
    """The likeliest first, judged by the first rows of files from all over the list."""
    chosen = files[:: ceil(len(files) / _MOST_FILES) or 1]
    frames = [frame for path in chosen for frame in _first_cells(path, source, _MOST_ROWS // len(chosen))]
    if not frames:
        return []
    cells = pl.concat(frames, how="diagonal")
    found = sorted(
        filter(None, (_judged(cells, column) for column in cells.columns if column != _AUTHOR)),
        key=lambda one: (not one.is_kept, one.may_identify, -round(one.filled, 1), len(one.values)),
    )
    offered: dict[str, LikelyVariable] = {}
    for one in found:
        is_copy = any(_are_alike(cells, one.column, other.column) for other in offered.values())
        if not is_copy and len(offered) < _MOST_OFFERED:
            offered.setdefault(one.name, one._replace(is_kept=one.is_kept and len(offered) < _MOST_KEPT))
    return list(offered.values())


def _first_cells(path: Path, source: Source, most: int) -> Iterator[pl.DataFrame]:
    """The author and the free columns of about so many rows. What cannot be read is for the reader to tell."""
    with suppress(UserError):
        for file in parts_of(InputFile(path, source, whole=False)):
            with suppress(UserError):
                part = Part(file)
                if not (free := _free_columns(part)):
                    continue
                columns = list(dict.fromkeys([part.roles["time"][0], *part.roles["author"][:1], *free]))
                named = {name: name for name in free} | dict.fromkeys([_AUTHOR], *part.roles["author"][:1])
                cells = {
                    name: as_value(pl.col(str(columns.index(column)))) if column else pl.lit(None, pl.String)
                    for name, column in named.items()
                }
                for batch in part.table.batches(columns):
                    yield batch.filter(pl.col("fault").is_null()).head(most).select(**cells)
                    if (most := most - len(batch)) <= 0:
                        return


def _free_columns(part: Part) -> list[str]:
    """Those that may be variables, going by their names and first values."""
    table = part.table
    if isinstance(table, JsonPosts):
        sample = flat_sample(raw for _, (_, raw) in islice(table.numbered_items(), _OBJECTS_FOR_KEYS))
    else:
        sample = {} if table.roles else table.sample
    taken = {name for role, names in part.roles.items() if role not in _FREE_ROLES for name in names}
    taken.update(all_named(sample, f"{USUAL_NAMES['language']} {CLOCK_NAMES} {ZONE_NAMES}"))
    known = all_named(sample, f"{_GROUPINGS} author_flair_text")
    # A platform has dozens of fields with few values, which tell of its machinery. A community is a variable already.
    others = (
        [] if part.export or table.roles else [name for name in sample if name not in part.roles["community"]]
    )
    return [
        name
        for name in dict.fromkeys([*known, *others])
        if name not in taken and _name_of(name) and not _NO_GROUPING.search(_words(name))
        if not mostly(sample[name], lambda value: len(value) > 2 * _LONGEST_VALUE)
    ][:_MOST_COLUMNS]


def _judged(cells: pl.DataFrame, column: str) -> LikelyVariable | None:
    groups = (
        cells.select(value=column, author=_AUTHOR)
        .drop_nulls("value")
        .group_by("value")
        .agg(rows=pl.len(), authors=pl.col("author").drop_nulls().n_unique())
        .sort("rows", "value", descending=[True, False])
    )
    values, rows, is_known = (
        groups["value"].to_list(),
        int(groups["rows"].sum()),
        bool(all_named([column], _GROUPINGS)),
    )
    if not 2 <= len(values) <= min(_MOST_VALUES, rows / _LEAST_ROWS_A_VALUE):
        return None
    filled, is_flag = rows / len(cells), set(map(str.lower, values)) in ({"0", "1"}, {"true", "false"})
    # Small numbers are mostly counts. Only the name tells the codes of a wave or a stance from those.
    are_codes = is_known and len(values) <= 7 and all(re.fullmatch(r"-?\d", value) for value in values)
    if not (is_flag or are_codes) and mostly(values, _is_no_label):
        return None
    if not is_known and (filled < 0.5 or groups["rows"][0] > 0.99 * rows):
        return None
    is_personal = not is_known and _OF_A_PERSON.search(_words(column))
    may_identify = bool(is_personal) or 2 * (groups["authors"] == 1).sum() > len(groups)
    is_kept = is_known and not may_identify and filled >= 0.25
    return LikelyVariable(_name_of(column), column, values, filled, is_kept, may_identify)


def _is_no_label(value: str) -> bool:
    is_time = looks_like_time(value) or CLOCK.fullmatch(value)
    return bool(len(value) > _LONGEST_VALUE or is_time or _NO_LABEL.search(value))


def _are_alike(cells: pl.DataFrame, first: str, second: str) -> bool:
    """Whether two columns make the same groups, as a state's name and its code do."""
    return cells[first].n_unique() == cells[second].n_unique() == cells.select(first, second).n_unique()


def _words(column: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column).lower()


def _name_of(column: str) -> str:
    return _SHORT_NAMES.get(column) or as_variable_name(column)
