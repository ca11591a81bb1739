"""Tells whether two sets of files hold some of the same posts."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import polars as pl

from wordtide.core.errors import UserError
from wordtide.core.post_ids import WEAK
from wordtide.core.settings import Source
from wordtide.ingest.reader import read_rows, with_guesses

MOST_ROWS = 2_000_000
# One post can stand in two places by chance, unless it has a platform's id.
_FEWEST_SHARED = 2
_MARKS = pl.Schema(
    {"minute": pl.Int64(), "content": pl.UInt64(), "identity": pl.UInt64(), "has_long_id": pl.Boolean()}
)


def post_marks(files: Iterable[Path], source: Source) -> pl.DataFrame:
    """Digests of the files' posts. A file that cannot be read has none."""
    found = [_MARKS.to_frame()]
    for path in files:
        try:
            found += with_guesses(partial(_marks, path), source)
        except UserError:
            continue
    return pl.concat(found).unique()


def overlap(first: pl.DataFrame, second: pl.DataFrame) -> bool:
    """Whether two results of `post_marks` come from one collection.

    Two outlets may each number their posts from 1, and may print the same wire copy. So it takes the same id at
    the same time with the same text, or else most posts of the period that both cover.
    """
    same = first.join(second, on="identity", how="semi")
    if len(same) >= _FEWEST_SHARED or same["has_long_id"].any():
        return True
    shared = first.join(second, on="content", how="semi")["content"].n_unique()
    if shared < _FEWEST_SHARED:
        return False
    in_common = (
        marks.filter(pl.col("minute").is_between(other["minute"].min(), other["minute"].max()))
        for marks, other in ((first, second), (second, first))
    )
    return 2 * shared > min(marks["content"].n_unique() for marks in in_common)


def _marks(path: Path, source: Source) -> list[pl.DataFrame]:
    # A spreadsheet drops the seconds.
    minute = pl.col("posted_at").dt.epoch("s") // 60
    content = pl.struct(minute, "author", "community", pl.col("fields").list.join("\n")).hash()
    own = pl.coalesce("id", "url")
    identity = pl.when(own.is_not_null()).then(pl.struct(content, own).hash())
    has_long_id = ~pl.col("id").str.contains(f"^(?:{WEAK})$").fill_null(True)
    found, rows = [], 0
    for batch in read_rows(path, source, "UTC"):
        posts = batch.filter(pl.col("reason").is_null())
        found.append(posts.select(minute=minute, content=content, identity=identity, has_long_id=has_long_id))
        if (rows := rows + len(batch)) >= MOST_ROWS:
            break
    return found
