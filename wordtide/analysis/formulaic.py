"""Texts that are mostly stock phrases, as daily reports of figures are.

Each takes its phrases from several others, so it is no template's and counts everywhere else. In a tree of themes,
many of them would make a theme of their manner of writing.
"""

import polars as pl

# Two texts seldom share so many counted words in a row by chance.
_RUN, _LONG_RUN, _LONG_TEXT = 4, 8, 40


def without_formulaic(texts: pl.DataFrame) -> pl.DataFrame:
    """Leave out each text of which over half the `words` stand in runs that a longer or earlier one has."""
    length = pl.col("words").list.len().cast(pl.Int64)
    ranked = texts.select("words").with_row_index("row").sort(-length, "row")
    copies = _repeating(ranked.filter(length <= _LONG_TEXT), _RUN)
    copies += _repeating(ranked.filter(length > _LONG_TEXT), _LONG_RUN)
    return texts.filter(~pl.row_index().is_in(copies))


def _repeating(ranked: pl.DataFrame, run: int) -> list[int]:
    word, text = pl.col("word"), pl.col("text")
    cells = ranked.with_row_index("text").select("row", "text", word="words").explode("word")
    runs = cells.with_columns(
        run=pl.struct(word.hash().shift(-step).alias(str(step)) for step in range(run)).hash(),
        is_whole=(text.shift(1 - run) == text).fill_null(False),
    )
    starts = runs.select("row", start=pl.col("is_whole") & (text > text.min().over("run", "is_whole")))
    covered = starts.with_columns(
        repeated=pl.any_horizontal(pl.col("start").shift(step, fill_value=False) for step in range(run))
    )
    shares = covered.group_by("row").agg(pl.col("repeated").mean())
    return shares.filter(pl.col("repeated") > 0.5)["row"].to_list()
