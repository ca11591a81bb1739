"""Which of the ways in which a variable's values are written are one value, and which are none."""

from collections.abc import Iterable

import polars as pl

from wordtide.ingest.community_names import caseless, community_key

_CODE = r"^[A-Z]{2}[A-Z/&-]*$"


def folded(variable: str, value: pl.Expr) -> pl.Expr:
    """What all the spellings of a value have in common. A spreadsheet takes the zeros off 01001."""
    if variable == "community":
        return community_key(value)
    return caseless(value.str.normalize("NFKC")).str.replace(r"^0+(\d+)$", "${1}")


def fold_all(variable: str, values: Iterable[str]) -> list[str]:
    frame = pl.DataFrame({"value": list(values)}, {"value": pl.String})
    return frame.select(folded(variable, pl.col("value"))).to_series().to_list()


def with_values(variable: str, counts: pl.DataFrame, *, is_cell: bool = True) -> pl.DataFrame:
    """Given each `written` form and its `posts`, adds `value`: the commonest spelling of what is written.

    R writes NA in an empty cell, so that is a value only among codes like it, as Namibia is among countries.
    """
    written = pl.col("written")
    are_codes = counts.filter(written != "NA")["written"].str.contains(_CODE)
    is_missing = (written == "NA") & (is_cell and 2 * are_codes.sum() <= len(are_codes))
    counted = pl.when(~is_missing).then(written)
    ranked = counts.sort("posts", "written", descending=[True, False])
    return ranked.with_columns(value=counted.first().over(folded(variable, counted)))
