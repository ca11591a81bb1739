"""A cell as a variable's value, which is the same whichever program saved the file."""

from collections.abc import Mapping

import polars as pl

from wordtide.ingest.cell_errors import CELL_ERRORS

# Among a file's roles, this starts that of a kept column.
VARIABLE_ROLE = "variable "
# "None" is an answer to many questions, and "NA" is judged later, by the values beside it.
_NOTHING = ["", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N", *CELL_ERRORS]


def as_value(cell: pl.Expr) -> pl.Expr:
    """With plain spaces, `1` for `1.0`, `true` for `TRUE`, a date without its midnight, and null for no value."""
    text = cell.str.normalize("NFC").str.replace_all(r"[\s\x00\ufeff]+", " ").str.strip_chars(" ")
    text = text.str.replace(r"^(-?\d+)\.0+$", "${1}")
    text = text.str.replace(r"^(\d{4}-\d\d-\d\d)[ T]00:00(?::00(?:\.0+)?)?$", "${1}")
    small = text.str.to_lowercase()
    return pl.when(small.is_in(["true", "false"])).then(small).when(~text.is_in(_NOTHING)).then(text)


def as_json(cells: Mapping[str, pl.Expr]) -> pl.Expr:
    """A JSON object of the cells that have a value, by name. Null if none has."""
    if not cells:
        return pl.lit(None, pl.String)
    values = {name: as_value(cell) for name, cell in sorted(cells.items())}
    members = (
        pl.when(value.is_not_null()).then(
            pl.struct(value.alias(name)).struct.json_encode().str.slice(1).str.head(-1)
        )
        for name, value in values.items()
    )
    joined = pl.concat_str(members, separator=",", ignore_nulls=True)
    return pl.when(joined != "").then("{" + joined + "}")
