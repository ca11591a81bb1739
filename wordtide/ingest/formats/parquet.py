"""Parquet. The fields of a struct are columns with dotted names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from wordtide.core.errors import UserError
from wordtide.ingest.formats import base
from wordtide.ingest.formats.base import InputFile, Table
from wordtide.ingest.formats.parquet_size import check_parquet
from wordtide.ingest.streams import open_seekable

_ROWS_AT_ONCE = base.BATCH_ROWS // 5  # rows may be whole articles, and their size is unknown beforehand


class Parquet(Table):
    names = ("parquet",)
    format = "parquet"

    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        with self._open(None, base.SAMPLE_ROWS) as parquet:
            first = next(parquet.iter_batches(base.SAMPLE_ROWS), None)
            start = _flat(pa.Table.from_batches([first] if first else [], parquet.schema_arrow))
            self.sample = {
                name: _as_text(values).drop_nulls().to_list() if _is_simple(values.type) else []
                for name, values in zip(start.column_names, start.columns, strict=True)
            }

    @staticmethod
    def recognizes(file: InputFile) -> bool:
        return file.magic.startswith(b"PAR1")

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        line = 1
        with self._open(columns, None) as parquet:
            for batch in parquet.iter_batches(_ROWS_AT_ONCE, columns=list(columns)):
                table = _flat(pa.Table.from_batches([batch]))
                cells = pl.DataFrame({str(at): _as_text(table[name]) for at, name in enumerate(columns)})
                yield cells.with_columns(
                    line=pl.int_range(line, line + len(cells)), fault=pl.lit(None, pl.String)
                )
                line += len(cells)

    @contextmanager
    def _open(self, columns: Sequence[str] | None, rows: int | None) -> Iterator[pq.ParquetFile]:
        """The file, once it is known that so many `rows` of these `columns` are safe to read."""
        with open_seekable(self.file.path) as stream:
            try:
                check_parquet(self.file.path, stream, columns, rows)
                yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            except (pa.ArrowException, pl.exceptions.PolarsError, OSError, KeyError, ValueError) as error:
                cause = str(error).partition("\n")[0]
                raise UserError(
                    f"{self.file.path} cannot be read as Parquet ({cause}). If it is cut short or damaged, "
                    "export it again; otherwise check `format` and `columns` in study.toml."
                ) from None


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _is_simple(kind: pa.DataType) -> bool:
    """Whether a column surely has a text form. An odd column that no role takes must not stop the file."""
    return bool(re.match(r"(large_)?string|u?int|float|double|date|time|bool|dictionary", str(kind)))


def _as_text(values: pa.ChunkedArray) -> pl.Series:
    if pa.types.is_timestamp(values.type) and values.type.tz:
        # The instant is all that matters, and Polars does not know every zone that Arrow allows.
        utc = pl.Series(values.cast(pa.timestamp(values.type.unit)))
        return utc.dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    series = pl.Series(values)
    if isinstance(series.dtype, pl.List):
        return series.cast(pl.List(pl.String)).list.join("|")
    return series.cast(pl.String)
