"""Draws a sample for a measure, and takes a coder's answers. Nothing here tells what the measure says of a post."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from wordtide.analysis.coding.codes import FINAL
from wordtide.analysis.coding.limits import LARGEST_SAMPLE, LEAST_CODED, SAMPLE_SIZE
from wordtide.core.errors import UserError
from wordtide.core.files import write_atomically
from wordtide.core.user_files import read_text
from wordtide.explorer.declaring import Asked, coding
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.resources.coding.draws import DRAWN_FROM, checkable_kind, draw, key_posts, posts_by_key
from wordtide.resources.coding.folders import folder_of, records_in
from wordtide.resources.coding.own_sheet import OwnSheet, checked_coder
from wordtide.resources.coding.records import listed, read_records
from wordtide.resources.coding.sheets import read_columns
from wordtide.resources.input_files import stat_of

CODEBOOK_FILE = "codebook.md"


class OfMeasure(Asked):
    measure: str


class Drawing(OfMeasure):
    coder: str
    size: Annotated[int, Field(ge=LEAST_CODED, le=LARGEST_SAMPLE)] = SAMPLE_SIZE
    codebook: str = ""
    """What counts as a yes. It is written only where the measure has none yet."""


class OfCoder(OfMeasure):
    sample: int
    coder: str


class Reading(OfMeasure):
    items: Annotated[list[str], Field(max_length=50)]


class Coded(OfCoder):
    item: str
    code: bool | None


class _Drawn(NamedTuple):
    folder: Path
    items: dict[int, list[str]]
    """By sample, in the order of its sheet."""
    texts: dict[str, str | None]
    """None for a post that the study no longer has."""


def _drawn(snapshot: Snapshot, measure: str) -> _Drawn:
    with snapshot.cursor() as connection:
        checkable_kind(connection, measure)
    folder = folder_of(snapshot.study.folder, measure)
    return _read_draws(snapshot, folder, *map(stat_of, records_in(folder).values()))


@kept(tables=("raw_posts",))
def _read_draws(snapshot: Snapshot, folder: Path, *stats: str) -> _Drawn:
    if not (records := read_records(folder)):
        return _Drawn(folder, {}, {})
    rows = listed(records)
    with snapshot.cursor() as connection:
        key_posts(connection)
        texts = dict(posts_by_key(connection, rows).select("key", "text").rows())
    items = {number: rows.filter(draw=number)["item"].to_list() for number in records}
    return _Drawn(folder, items, {item: texts.get(key) for item, key in rows.select("item", "key").rows()})


def _sheet(drawn: _Drawn, asked: OfCoder) -> OwnSheet:
    if asked.sample not in drawn.items:
        raise UserError(f"The measure {asked.measure} has no sample {asked.sample}.")
    return OwnSheet(drawn.folder, asked.sample, asked.coder, drawn.items[asked.sample], drawn.texts)


def _codebook(folder: Path) -> str:
    return read_text(folder / CODEBOOK_FILE).strip() if (folder / CODEBOOK_FILE).is_file() else ""


@coding
def samples(snapshot: Snapshot, asked: OfMeasure) -> object:
    """Those drawn so far, with how many posts each coder has coded."""
    drawn, coded = _drawn(snapshot, asked.measure), defaultdict[str, set[str]](set)
    for column in read_columns(drawn.folder, drawn.texts) if drawn.items else ():
        if column.heading != FINAL:
            coded[column.heading].update(column.codes)
    found = []
    for number, items in drawn.items.items():
        counts = {coder: len(own.intersection(items)) for coder, own in coded.items()}
        coders = [[coder, count] for coder, count in counts.items() if count]
        found.append({"number": number, "posts": len(items), "coders": coders})
    sizes = {"usual": SAMPLE_SIZE, "least": LEAST_CODED, "most": LARGEST_SAMPLE}
    return {"samples": found, "sizes": sizes, "codebook": _codebook(drawn.folder)}


@coding
def draw_sample(snapshot: Snapshot, asked: Drawing) -> object:
    """The very sample and files of `wordtide code`."""
    checked_coder(asked.coder)
    with snapshot.warehouse.if_idle() as is_idle, snapshot.cursor() as connection:
        if not is_idle:
            raise UserError("The study is being refreshed. Draw the sample when that has finished.")
        if snapshot.warehouse.catalog().paths(DRAWN_FROM) != snapshot.catalog.paths(DRAWN_FROM):
            raise UserError("The study's last run did not finish. Refresh it, and then draw the sample.")
        sample = draw(
            snapshot.study, connection, asked.measure, checkable_kind(connection, asked.measure), asked.size
        )
    if asked.codebook.strip() and not (codebook := sample.sheet.with_name(CODEBOOK_FILE)).exists():
        write_atomically(codebook, f"{asked.codebook.strip()}\n".encode())
    return {"number": sample.number}


@coding
def sheet(snapshot: Snapshot, asked: OfCoder) -> object:
    """A sample's items, with this coder's codes alone. Those that stand in another file are changed only there."""
    drawn = _drawn(snapshot, asked.measure)
    own = _sheet(drawn, asked)
    here, elsewhere = own.codes()
    codes = here | elsewhere
    rows = [
        {"item": item, "code": codes.get(item), "is_fixed": item in elsewhere}
        for item in drawn.items[asked.sample]
        if drawn.texts[item] is not None
    ]
    file = own.path.relative_to(snapshot.study.folder).as_posix()
    return {
        "rows": rows,
        "file": file,
        "codebook": _codebook(drawn.folder),
        "least": min(LEAST_CODED, len(rows)),
    }


@coding
def texts(snapshot: Snapshot, asked: Reading) -> object:
    found = _drawn(snapshot, asked.measure).texts
    return {item: found.get(item) for item in asked.items}


@coding
def code_post(snapshot: Snapshot, asked: Coded) -> object:
    _sheet(_drawn(snapshot, asked.measure), asked).write(asked.item, asked.code)
    return {}
