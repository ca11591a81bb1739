"""Which of the ways in which a variable's values are written are one value, and which are none."""

import polars as pl

from wordtide.ingest.community_names import community_key

_CODE = r"^[A-Z]{2}[A-Z/&-]*$"


def with_values(written: pl.DataFrame, *, may_be_missing: bool = True) -> pl.DataFrame:
    """Given `written` and its `posts`, adds `value`: the commonest spelling, whatever the letter case.

    R writes NA for what is missing, so that is a value only among codes like it, as Namibia is among countries.
    """
    spelling = pl.col("written")
    others = written.filter(spelling != "NA")["written"]
    is_missing = (spelling == "NA") & (may_be_missing and not (others.str.contains(_CODE).mean() or 0) > 0.5)  # type: ignore[operator]
    ranked = written.sort("posts", "written", descending=[True, False])
    counted = pl.when(~is_missing).then(spelling)
    return ranked.with_columns(value=counted.first().over(community_key(counted)))
