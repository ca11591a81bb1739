"""The days, weeks or months into which a study is cut."""

from datetime import date

import polars as pl

from wordtide.analysis.shares.settings import Every

_LENGTHS: dict[Every, str] = {"day": "1d", "week": "1w", "month": "1mo"}
_MOST_DAYS: dict[Every, int] = {"day": 60, "week": 3 * 366}


def default_every(first: date, last: date) -> Every:
    """The shortest period that gives a line few enough points to read."""
    days = (last - first).days + 1
    return next((every for every, most in _MOST_DAYS.items() if days <= most), "month")


def first_day(day: pl.Expr, every: Every) -> pl.Expr:
    """The first day of the period that holds a day. A week starts on Monday."""
    return day.dt.truncate(_LENGTHS[every])


def last_day(period: pl.Expr, every: Every) -> pl.Expr:
    """The last day of the period that starts on a day."""
    return period.dt.offset_by(_LENGTHS[every]).dt.offset_by("-1d")


def with_ends(rows: pl.DataFrame, every: Every, first: date, last: date) -> pl.DataFrame:
    """Rows that have a `period`, with its last day and whether a study from `first` to `last` has only part of it."""
    end = last_day(pl.col("period"), every)
    is_partial = (pl.col("period") < first) | (end > last)
    return rows.with_columns(every=pl.lit(every), last_day=end, is_partial=is_partial.fill_null(value=False))
