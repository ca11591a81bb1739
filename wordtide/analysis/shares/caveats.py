"""What a reader must know of a model's share, where a table's row stands alone."""

import polars as pl

_RAW_LABELS = "a model's raw labels, unchecked and uncorrected in this table"


def sample_caveat(one_in: int | None) -> list[str]:
    """Nothing if the measure has judged every post."""
    return [f"sample of 1 post in {one_in:,}"] if one_in and one_in > 1 else []


def with_caveat(rows: pl.DataFrame, measures: pl.DataFrame) -> pl.DataFrame:
    """The rows with the column `caveat`. No codes change these tables, so it holds whether or not there are any."""
    caveats = {
        name: "; ".join([_RAW_LABELS, *sample_caveat(one_in)])
        for name, one_in in measures.filter(kind="model").select("measure", "one_in").rows()
    }
    return rows.with_columns(
        caveat=pl.col("measure").replace_strict(caveats, default=None, return_dtype=pl.String)
    )
