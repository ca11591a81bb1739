"""Measures what a Parquet file's columns grow to, before any is written out as text."""

from collections.abc import Sequence
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wordtide.ingest.streams import Place, growth_of

_ROWS_AT_ONCE = 65_536


def check_parquet(path: Place, stream: IO[bytes], columns: Sequence[str] | None, rows: int | None) -> None:
    """Refuse a file whose `columns`, or all, grow too far within its first `rows`, or all."""
    growth, packed = growth_of(path), stream.seek(0, 2)
    metadata = pq.read_metadata(stream)
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    growth.check(path, packed, sum(chunk.total_uncompressed_size for chunk in chunks), is_deflate=False)
    # A run of one value takes a few bytes, however long it is.
    growth.check_repeats(path, packed, max((8 * chunk.num_values for chunk in chunks), default=0))

    texts = [chunk for chunk in chunks if chunk.physical_type.endswith("BYTE_ARRAY")]
    # Arrow keeps one copy of a repeated text, except in these. There no value is longer than its chunk.
    copied = [
        it for it in texts if it.physical_type != "BYTE_ARRAY" or any("DELTA" in way for way in it.encodings)
    ]
    shared = {chunk.path_in_schema for chunk in texts} - {chunk.path_in_schema for chunk in copied}
    longest = max((chunk.total_uncompressed_size for chunk in copied), default=1)
    step = min(max(int(growth.most(packed) / max(longest, 1)), 1), rows or _ROWS_AT_ONCE)
    parquet = pq.ParquetFile(stream, read_dictionary=sorted(shared), buffer_size=2**20, pre_buffer=False)
    size = done = 0
    for batch in parquet.iter_batches(step, columns=columns and list(columns)):
        size, done = size + sum(map(_written_size, batch.columns)), done + len(batch)
        growth.check_repeats(path, packed, size)
        if rows and done >= rows:
            return


def _written_size(values: pa.Array) -> int:
    kind = values.type
    if pa.types.is_dictionary(kind) and not pa.types.is_primitive(kind.value_type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(kind):
        return sum(map(_written_size, values.flatten()))
    return _written_size(values.values) if pa.types.is_nested(kind) else values.nbytes
