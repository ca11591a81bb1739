"""Turns frames of any library into one Parquet file for each source, which the study's own reader then imports."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.settings import MOST_SOURCES
from wordtide.core.variable_names import BUILT_IN_VARIABLES, NAME_PATTERN, as_variable_name
from wordtide.ingest.spellings import USUAL_NAMES, first_named

ONLY_SOURCE = "posts"
_EXACT_UP_TO: dict[object, int] = {pl.Float16: 2**11, pl.Float32: 2**24, pl.Float64: 2**53}
_Column = tuple[str, pa.ChunkedArray]


def write_sources(frames: object, split_by: object, folder: Path) -> dict[str, str]:
    """Returns the name of each source's file in `folder`."""
    files: dict[str, str] = {}
    for given, frame in _named_frames(frames, split_by):
        name = source_name(given)
        if name in files:
            raise UserError(f"Two sources would both be called {name!r}. Rename one.")
        if frame.is_empty():
            raise UserError(f"The frame{'' if name == ONLY_SOURCE else f' {name!r}'} has no rows.")
        # Numbered, since some file systems take `News` and `news` for one name.
        files[name] = f"frame-{len(files) + 1}"
        path = folder / files[name]
        # Packed any tighter, a frame of copies would pass for a compression bomb.
        pq.write_table(frame.to_arrow(), path, compression="snappy", use_dictionary=False)
        # A file that was written this instant would be watched for a moment.
        os.utime(path, (path.stat().st_mtime - 60,) * 2)
    return files


def refuse_rounded_ids(path: Path, id_columns: Sequence[str]) -> None:
    """Pandas reads ids as floats if one is missing. Long ones then lose digits, and no longer tell a duplicate."""
    for ids in pl.read_parquet(path, columns=list(id_columns), glob=False) if id_columns else ():
        if ids.dtype.is_float() and (ids.fill_nan(None).abs() > _EXACT_UP_TO[ids.dtype.base_type()]).any():
            raise UserError(
                f"id: the column {ids.name!r} holds floats, which have lost the last digits of its ids. Read it as "
                f'text, as in pd.read_csv(..., dtype={{{ids.name!r}: str}}), or pass id="" to do without ids.'
            )


def kept_columns(given: Any, columns: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """For each source, those of the `variables` that its frame has."""
    listed = given if isinstance(given, list | Mapping) else [given]
    if isinstance(listed, Mapping):
        variables = {str(name): column_name(column) for name, column in listed.items()}
    else:
        variables = {variable_for(column): column for column in map(column_name, listed)}
    known = list(dict.fromkeys(name for names in columns.values() for name in names))
    for column in (column for column in variables.values() if column not in known):
        hint = did_you_mean(column, known) or f" It has: {list_some(known, 20)}."
        raise UserError(f"variables: the frame has no column {column!r}.{hint}")
    return {
        source: {name: column for name, column in variables.items() if column in names}
        for source, names in columns.items()
    }


def variable_for(column: str) -> str:
    """The variable that a column gives. It has the column's name if it may, and `News Desk` is `news_desk`."""
    may_keep = re.fullmatch(NAME_PATTERN, column) and column not in BUILT_IN_VARIABLES
    return (
        column if may_keep else as_variable_name(column) or f"column_{source_name(column).replace('.', '_')}"
    )


def source_name(given: object) -> str:
    """With only the characters that a source's name may hold: `Fox News` is `Fox_News`."""
    return re.sub(r"^\W+|[^\w.-]+", "_", str(given)) or "_"


def column_name(label: object) -> str:
    """Pandas labels a column with anything, and with a tuple where it has several levels."""
    return ".".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)


def _named_frames(frames: object, split_by: object) -> Iterable[tuple[object, pl.DataFrame]]:
    if isinstance(frames, Mapping):
        if split_by is not None:
            raise UserError("`source` splits one frame, and these are named already. Leave it out.")
        if not frames:
            raise UserError("`frame` is an empty dict. Give it a frame for each source.")
        return ((name, _as_polars(frame, f"frame[{name!r}]")) for name, frame in frames.items())
    frame = _as_polars(frames, "`frame`")
    if split_by is None or frame.is_empty():
        return [(ONLY_SOURCE, frame)]
    column = column_name(split_by)
    if column not in frame.columns:
        hint = did_you_mean(column, frame.columns) or f" It has: {list_some(frame.columns, 20)}."
        raise UserError(f"source: the frame has no column {column!r}.{hint}")
    if missing := frame[column].null_count():
        raise UserError(f"source: the column {column!r} is empty in {missing:,} rows. Fill or drop those.")
    if (sources := frame[column].n_unique()) > MOST_SOURCES:
        raise UserError(
            f"source: the column {column!r} has {sources:,} values, and a corpus can have {MOST_SOURCES} "
            f"sources. Pass community={column!r} in its place."
        )
    return ((name, rows) for (name,), rows in frame.partition_by(column, as_dict=True).items())


def _as_polars(frame: Any, argument: str) -> pl.DataFrame:
    """With flat columns of plain types, under names that differ."""
    columns: dict[str, pl.Series] = {}
    for name, values in _flat(_columns(frame, argument)):
        unique, copy = name, 0
        while unique in columns:
            unique = f"{name}.{(copy := copy + 1)}"
        columns[unique] = _readable(values)
    return pl.DataFrame(columns)


def _columns(frame: Any, argument: str) -> Iterable[_Column]:
    # Whoever has a pandas frame has imported pandas, which Wordtide itself does not need.
    if (pandas := sys.modules.get("pandas")) and isinstance(frame, pandas.DataFrame):
        return _pandas_columns(frame)
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        whole = frame.lazy().collect() if isinstance(frame, pl.LazyFrame) else frame
        return ((series.name, _from_polars(series)) for series in whole)
    if hasattr(frame, "__arrow_c_stream__"):
        with suppress(pa.ArrowInvalid):  # A single column offers that method too.
            table = pa.RecordBatchReader.from_stream(frame).read_all()
            return zip(table.column_names, table.columns, strict=True)
    raise UserError(
        f"{argument} must be a Polars, pandas or Arrow frame with a row for each post, and is of type "
        f"{type(frame).__name__}."
    )


def _from_polars(series: pl.Series) -> pa.ChunkedArray:
    if series.dtype == pl.Object:
        return _as_text(series)
    # Arrow has no integers that wide.
    return pa.chunked_array(
        [(series.cast(pl.String) if "128" in str(series.dtype.base_type()) else series).to_arrow()]
    )


def _pandas_columns(frame: Any) -> Iterator[_Column]:
    columns = [(column_name(label), values) for label, values in frame.items()]
    levels = [frame.index.get_level_values(level).to_series() for level in range(frame.index.nlevels)]
    columns += [(column_name(level.name), level) for level in levels if level.name is not None]
    times = [level for level in levels if level.dtype.kind == "M" or _holds_periods(level)]
    if times and not first_named([name for name, _ in columns], USUAL_NAMES["time"]):
        columns.append(("time", times[0]))
    return ((name, _from_pandas(values)) for name, values in columns)


def _holds_periods(series: Any) -> bool:
    return str(series.dtype).startswith("period")


def _from_pandas(series: Any) -> pa.ChunkedArray:
    series = series.dt.to_timestamp() if _holds_periods(series) else series
    with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
        converted = pa.array(series, from_pandas=True)
        kind = converted.type
        # Among objects Arrow would round long ids beside a float, and take a naive time beside a zoned one for UTC.
        if series.dtype != object or pa.types.is_string(kind) or pa.types.is_nested(kind):
            return converted if isinstance(converted, pa.ChunkedArray) else pa.chunked_array([converted])
    return _as_text(
        None if is_missing else cell for cell, is_missing in zip(series, series.isna(), strict=True)
    )


def _as_text(cells: Iterable[object]) -> pa.ChunkedArray:
    """Half an emoji, as a truncated tweet can end in, and bytes that are no UTF-8 become a replacement sign."""
    encoded = (
        cell if cell is None or isinstance(cell, bytes) else str(cell).encode(errors="replace")
        for cell in cells
    )
    return pa.chunked_array(
        [[cell if cell is None else cell.decode(errors="replace") for cell in encoded]], pa.string()
    )


def _flat(columns: Iterable[_Column]) -> Iterator[_Column]:
    """The fields of a struct become columns with dotted names, as those of a file do."""
    for name, values in columns:
        if pa.types.is_struct(values.type):
            yield from _flat(
                zip((f"{name}.{field.name}" for field in values.type), values.flatten(), strict=True)
            )
        else:
            yield name, values


def _decoded(categories: pa.ChunkedArray) -> pa.ChunkedArray:
    # Arrow cannot pick from the views in which Polars holds its strings.
    is_view = pa.types.is_string_view(kind := categories.type.value_type)
    kind = pa.large_string() if is_view else kind
    return pa.chunked_array(
        [chunk.dictionary.cast(kind).take(chunk.indices) for chunk in categories.chunks], kind
    )


def _readable(values: pa.ChunkedArray) -> pl.Series:
    """A column that can fill no role, such as one of embeddings, is emptied so that it cannot stop the import."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return _readable(_decoded(values))
    if pa.types.is_timestamp(kind) and kind.tz:
        return pl.Series(values.cast(pa.timestamp(kind.unit, "UTC")))
    if re.fullmatch(r"(large_)?binary(_view)?|extension<arrow.uuid>", str(kind)):
        return pl.Series(_as_text(values.to_pylist()))
    if re.match(r"(large_)?list<\w+: (large_)?string", str(kind)):
        return pl.Series(values).list.join("|")
    if re.match(r"(large_)?string|u?int|float|double|date|time|bool", str(kind)) and "interval" not in str(
        kind
    ):
        return pl.Series(values)
    if pa.types.is_decimal(kind):
        return pl.Series(values.cast(pa.string()))
    return pl.repeat(None, len(values), dtype=pl.String, eager=True)
