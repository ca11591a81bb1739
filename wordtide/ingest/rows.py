"""Cleans a file's cells into rows of one shape, and says why a row is no post."""

from collections.abc import Sequence

import polars as pl

from wordtide.core.settings import Columns
from wordtide.ingest.cell_errors import CELL_ERRORS
from wordtide.ingest.community_names import by_key, community_key
from wordtide.ingest.formats.base import NOT_A_POST, printable
from wordtide.ingest.garbled import looks_garbled
from wordtide.ingest.repeated_fields import without_repeats
from wordtide.ingest.times import INSTANT
from wordtide.ingest.variable_cells import VARIABLE_ROLE, as_json

ROW_SCHEMA = pl.Schema(
    {
        "line": pl.Int64(),
        "reason": pl.String(),
        "detail": pl.String(),
        "id": pl.String(),
        "posted_at": INSTANT,
        **dict.fromkeys(["author", "community", "language", "url"], pl.String()),
        "fields": pl.List(pl.String),
        "is_repost": pl.Boolean(),
        **dict.fromkeys(["event", "publisher", "domain", "category", "concepts"], pl.String()),
        "is_garbled": pl.Boolean(),
        **dict.fromkeys(["encoding", "accented", "variables"], pl.String()),
    }
)

# How R, pandas, databases and spreadsheets write a missing value. As an id it would merge posts.
MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "None", "\\N"]
# A cell that a spreadsheet destroyed is missing too. As a text, it makes a bad row.
MISSING_OR_LOST = MISSING + CELL_ERRORS
_NO = r"(?i)^(?:false|f|no|n|0|0\.0|falsch|faux|falso)$"
_BY_WHOM = r" by (?:user|reddit|moderator)(?: (?:on account of|in response to) .*)?"
_PLACEHOLDER = rf"(?i)^\[ ?(?:deleted|removed)(?:{_BY_WHOM})? ?\]$"
# A floating-point number holds 15 digits for sure. "1e5" alone may be one of Reddit's ids.
_RUINED_ID = r"(?i)^[0-9](?:[.,][0-9]+e\+?|e\+)[0-9]+$|^[0-9]{16,}\.0+$"
_HOST = r"^(?:\w+://)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)(?:[/:?#].*)?$"
_BLANK = " \t\n\r\x00\u00a0\u3000\ufeff"


def as_read(identities: Sequence[tuple[str | None, str | None]]) -> list[tuple[str | None, str | None]]:
    """Ids and authors as a format finds them, cleaned as `read_rows` would give them."""
    rows = [[cell and printable(cell) for cell in identity] for identity in identities]
    cells = pl.DataFrame(rows, {"id": pl.String, "author": pl.String}, orient="row")
    return list(cells.select(_post_id(), _author()).iter_rows())


def or_null(cell: pl.Expr, missing: list[str]) -> pl.Expr:
    trimmed = cell.str.strip_chars(_BLANK)
    return pl.when(~trimmed.is_in(missing)).then(trimmed)


def _one_spelling(name: pl.Expr) -> pl.Expr:
    """A name in NFC and with plain spaces, so that a Mac's or a web page's spelling makes no second name."""
    return name.str.normalize("NFC").str.replace_all("\u00a0", " ", literal=True)


def _post_id() -> pl.Expr:
    post_id = or_null(pl.col("id"), MISSING_OR_LOST)
    return pl.when(~post_id.str.contains(_RUINED_ID)).then(post_id.str.replace(r"^([0-9]+)\.0$", "${1}"))


def _author() -> pl.Expr:
    author = _one_spelling(or_null(pl.col("author"), MISSING_OR_LOST))
    return pl.when(~author.str.contains(_PLACEHOLDER)).then(author)


def cleaned_rows(cells: pl.DataFrame, posted_at: pl.Series, communities: Sequence[str]) -> pl.DataFrame:
    """Rows in ROW_SCHEMA. `communities`, if any, are the only ones wanted."""
    wanted = list(by_key(communities))
    unwanted = ~community_key(pl.col("community")).is_in(wanted).fill_null(False) & bool(wanted)
    fault = pl.col("fault")
    cells = cells.with_columns(
        pl.col("text").list.eval(or_null(pl.element(), MISSING)).list.drop_nulls(),
        posted_at=posted_at,
    )
    is_error = pl.element().is_in(CELL_ERRORS)
    written = cells["text"].list.filter(~(is_error | pl.element().str.contains(_PLACEHOLDER)))
    cells = cells.with_columns(fields=without_repeats(written))
    error = pl.when(pl.col("fields").list.len() == 0).then(pl.col("text").list.filter(is_error).list.first())
    damage = pl.coalesce(
        fault, pl.when(~unwanted).then("a spreadsheet's error in place of its text, " + error)
    )
    verdicts = {
        "not_a_post": (fault.str.starts_with(NOT_A_POST), fault.str.strip_prefix(NOT_A_POST)),
        "malformed": (damage.is_not_null(), damage),
        "filtered": (unwanted, pl.lit(None, pl.String)),
        "bad_time": (pl.col("posted_at").is_null(), pl.col("time").str.head(60).fill_null("an empty cell")),
        "no_text": (pl.col("text").list.len() == 0, pl.lit(None, pl.String)),
        "placeholder": (pl.col("fields").list.len() == 0, pl.col("text").list.first()),
    }
    starts_as_repost = pl.col("fields").list.first().str.contains(r"^RT @\w")
    is_marked = ~pl.col("repost").str.contains(_NO)
    rows = cells.with_columns(
        _post_id(),
        _author(),
        _one_spelling(pl.col("community", "publisher", "category")),
        domain=pl.coalesce(pl.col("domain").str.to_lowercase().str.extract(_HOST), "domain"),
        reason=pl.coalesce(pl.when(holds).then(pl.lit(reason)) for reason, (holds, _) in verdicts.items()),
        detail=pl.coalesce(pl.when(holds).then(detail) for holds, detail in verdicts.values()),
        is_repost=(is_marked | starts_as_repost).fill_null(False),
    )
    # Of a row that is left out, only what helps to find it is kept.
    fields = pl.when(pl.col("reason").is_null()).then("fields").otherwise(pl.lit([], pl.List(pl.String)))
    kept = {
        role.removeprefix(VARIABLE_ROLE): role for role in cells.columns if role.startswith(VARIABLE_ROLE)
    }
    is_wanted = pl.col("reason").ne_missing("filtered")
    return rows.with_columns(
        pl.when(is_wanted)
        .then(pl.col(*Columns.model_fields.keys() - {"time", "text"}, "posted_at"))
        .name.keep(),
        fields=fields,
        variables=pl.when(pl.col("reason").is_null()).then(as_json(cells, kept)),
        is_garbled=looks_garbled(fields.list.join(" ")),
        **dict.fromkeys(["encoding", "accented"], pl.lit(None, pl.String)),
    ).select(ROW_SCHEMA.names())
