"""A cell as a variable's value, which is the same whichever program saved the file."""

from collections.abc import Mapping

import polars as pl

from wordtide.ingest.cell_errors import CELL_ERRORS

# Among a file's roles, this starts that of a kept column.
VARIABLE_ROLE = "variable "
# "None" is an answer to many questions, and "NA" is judged later, by the values beside it.
_NOTHING = ["", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N", *CELL_ERRORS]
# R writes 100000 as 1e+05. Past 15 digits such a number is no longer exact.
_WITH_EXPONENT = r"^(-?\d(?:\.\d+)?[eE]\+(?:0?\d|1[0-4]))$"


def as_value(cell: pl.Expr) -> pl.Expr:
    """With plain spaces, `1` for `1.0`, `true` for `TRUE`, a date without its midnight, and null for no value."""
    return cell.map_batches(_values, pl.String, is_elementwise=True)


def _values(cells: pl.Series) -> pl.Series:
    """Each distinct cell is cleaned once."""
    distinct = cells.unique()
    text = pl.col("text")
    number = text.str.extract(_WITH_EXPONENT).cast(pl.Float64, strict=False)
    steps = (
        text.str.normalize("NFC").str.replace_all(r"[\s\x00\ufeff]+", " ").str.strip_chars(" "),
        text.str.replace(r"^(-?\d+)\.0+$|^(\d{4}-\d\d-\d\d)[ T]00:00(?::00(?:\.0+)?)?$", "${1}${2}"),
        pl.when(number == number.round()).then(number.cast(pl.Int64).cast(pl.String)).otherwise(text),
        pl.when(text.str.contains("(?i)^(?:true|false)$")).then(text.str.to_lowercase()).otherwise(text),
        pl.when(~text.is_in(_NOTHING)).then(text),
    )
    cleaned = distinct.to_frame("text")
    for step in steps:
        cleaned = cleaned.select(text=step)
    return cells.replace_strict(distinct, cleaned["text"], return_dtype=pl.String)


def as_json(cells: pl.DataFrame, columns: Mapping[str, str]) -> pl.Series:
    """For each row, a JSON object of the values in these columns, by variable. It is null if none has a value."""
    if not columns:
        return pl.Series(dtype=pl.String).extend_constant(None, len(cells))
    values = cells.select(as_value(pl.col(column)).alias(name) for name, column in sorted(columns.items()))
    members = (
        pl.when(pl.nth(at).is_not_null()).then(
            pl.struct(pl.nth(at)).struct.json_encode().str.slice(1).str.head(-1)
        )
        for at in range(values.width)
    )
    joined = values.select(pl.concat_str(members, separator=",", ignore_nulls=True)).to_series()
    return ("{" + joined + "}").replace("{}", None)
