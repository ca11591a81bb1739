"""The record of a draw: every post that it could take, under its key, with its stratum. It has no text and no id."""

from pathlib import Path

import polars as pl

from wordtide.analysis.coding.sampling import FRAME
from wordtide.core.errors import UserError
from wordtide.resources.coding.folders import records_in

# The last two are set for the posts that the draw's sheet lists.
_RECORD = pl.Schema(FRAME | {"item": pl.String, "digest": pl.UInt64})


def read_records(folder: Path) -> dict[int, pl.DataFrame]:
    records = {}
    for number, path in records_in(folder).items():
        try:
            records[number] = pl.read_parquet(path.read_bytes(), columns=_RECORD.names()).cast(_RECORD)
        except pl.exceptions.PolarsError:
            raise UserError(
                f"{path}, the record of how a sample was drawn, is damaged. Restore it from a backup: the codes "
                "cannot be used without it."
            ) from None
    return records


def listed(records: dict[int, pl.DataFrame]) -> pl.DataFrame:
    """The posts that the sheets list, each with its `draw`, in the order of their rows."""
    rows = (record.drop_nulls("item").with_columns(draw=number) for number, record in records.items())
    return pl.concat(rows).sort("draw", "item")
