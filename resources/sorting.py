"""An external merge sort whose memory is bounded in bytes.

DuckDB's own sort holds some 120,000 rows at once however long they are, which for articles is a gigabyte.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

import polars as pl
import pyarrow as pa

from wordtide.resources.drafts import GROUP_BYTES

# The merge holds about one block of every run, beside a run's worth of new ones.
_BLOCKS_A_RUN = 128


def sorted_pieces(
    pieces: Iterable[pa.Table], key: Sequence[str], scratch: Path, run_bytes: int
) -> Iterator[pa.Table]:
    """The same rows in the order of the `key` columns, nulls last. It holds two to three times `run_bytes`."""
    remaining = iter(pieces)
    first_run = _next_run(remaining, run_bytes)
    if sum(piece.nbytes for piece in first_run) < run_bytes:
        yield from _sorted_run(first_run, key, GROUP_BYTES)
        return
    runs = chain([first_run], iter(lambda: _next_run(remaining, run_bytes), []))
    with TemporaryFile(dir=scratch) as file:
        first_keys = []
        with pa.ipc.new_file(file, first_run[0].schema) as writer:
            for block in (it for run in runs for it in _sorted_run(run, key, run_bytes // _BLOCKS_A_RUN)):
                writer.write_table(block)
                first_keys.append(block.select(key).take([0]))
        yield from _merged(pa.ipc.open_file(file), pa.concat_tables(first_keys), run_bytes)


def _next_run(pieces: Iterator[pa.Table], run_bytes: int) -> list[pa.Table]:
    run, size = [], 0
    while size < run_bytes and (piece := next(pieces, None)) is not None:
        run.append(piece)
        size += piece.nbytes
    return run


def _sorted_run(run: list[pa.Table], key: Sequence[str], piece_bytes: int) -> Iterator[pa.Table]:
    if run:
        rows = _joined(run)
        yield from _taken(rows, _order(rows.select(key)), piece_bytes)


def _merged(blocks: pa.RecordBatchFileReader, first_keys: pa.Table, run_bytes: int) -> Iterator[pa.Table]:
    """Blocks are read in the order of their first keys, so a row is final once it precedes the next block's."""
    held: list[pa.Table] = []
    fresh_bytes = waiting_bytes = 0
    for number in _order(first_keys):
        # Rows that wait are sorted again, so they must not outweigh the new ones.
        if fresh_bytes >= max(run_bytes // 2, waiting_bytes, 1):
            rows = _joined(held)
            order = _order(
                pa.concat_tables([rows.select(first_keys.column_names), first_keys.slice(number, 1)])
            )
            final = order.index_of(len(rows)) or 0
            yield from _taken(rows, order[:final], GROUP_BYTES)
            held.append(rows.take(order[final + 1 :].to_arrow()))
            fresh_bytes, waiting_bytes = 0, held[0].nbytes
            del rows
        held.append(pa.Table.from_batches([blocks.get_batch(number)]))
        fresh_bytes += held[-1].nbytes
    yield from _sorted_run(held, first_keys.column_names, GROUP_BYTES)


def _joined(pieces: list[pa.Table]) -> pa.Table:
    """Empties the list, so that the rows are not held twice."""
    rows = pa.concat_tables(pieces).combine_chunks()
    pieces.clear()
    return rows


def _order(keys: pa.Table) -> pl.Series:
    return pl.DataFrame(keys).select(pl.arg_sort_by(keys.column_names, nulls_last=True)).to_series()


def _taken(rows: pa.Table, order: pl.Series, piece_bytes: int) -> Iterator[pa.Table]:
    length = max(piece_bytes * len(rows) // max(rows.nbytes, 1), 1)
    for start in range(0, len(order), length):
        yield rows.take(order[start : start + length].to_arrow())
