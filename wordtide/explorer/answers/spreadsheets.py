"""A whole selection, concordance or table as a CSV file."""

import json
import re
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import polars as pl

from wordtide.core.errors import UserError
from wordtide.core.spreadsheets import FORMULA_START
from wordtide.display.selection import Selection
from wordtide.explorer.answers.collocates import CollocatesAsked, scored
from wordtide.explorer.answers.compare import CompareAsked, contrast_of, word_table
from wordtide.explorer.answers.concordance import ConcordanceAsked, context, lines_of, placed, sort_keys
from wordtide.explorer.answers.posts import PostsAsked
from wordtide.explorer.answers.trend import group_totals
from wordtide.explorer.declaring import Asked, Declared, answer
from wordtide.explorer.reading.asking import OfSelection
from wordtide.explorer.reading.base import base_of
from wordtide.explorer.reading.index import index_of, memory_of
from wordtide.explorer.reading.lines import hits_of
from wordtide.explorer.reading.selecting import named, rows_of
from wordtide.explorer.reading.timeline import Timeline
from wordtide.explorer.snapshot import Snapshot
from wordtide.report.posts.finder import Finder

# A line takes about a sixth of a millisecond to be found in its post.
MOST_LINES, _LINES_AT_ONCE = 250_000, 5000
# What a token takes until its post has reached the browser.
_BYTES_A_TOKEN = 200


class CsvAsked(Asked):
    of: Literal["posts", "concordance", "collocates", "groups", "compare"]
    asked: dict[str, Any] = {}
    """The parameters of that answer. Its paging is ignored."""


class GroupsAsked(OfSelection):
    by: str


@answer
def csv(snapshot: Snapshot, asked: CsvAsked) -> object:
    make, parameters = _TABLES[asked.of]
    own: Any = Declared(make, parameters).read(json.dumps(asked.asked).encode())
    selections = [
        named(snapshot, one) for one in ([own.a, own.b] if asked.of == "compare" else [own.selection])
    ]
    table = make(snapshot, own, *selections).with_columns(
        pl.col(pl.String).str.replace(FORMULA_START, "'${1}")
    )
    return {
        "name": f"{'-and-'.join(map(_stem, selections))}-{asked.of}.csv",
        "rows": len(table),
        # The mark tells Excel that the file is UTF-8.
        "text": "\ufeff" + table.write_csv(line_terminator="\r\n"),
    }


def _stem(selection: Selection) -> str:
    words = [selection.limits.query, *selection.words, *(value or "" for _, value in selection.limits.where)]
    return "-".join(re.findall(r"\w+", " ".join(words).lower()))[:40].strip("-") or selection.slice[:40]


def _posts(snapshot: Snapshot, asked: PostsAsked, selection: Selection) -> pl.DataFrame:
    """The rows of `wordtide posts --per post --format csv`."""
    tokens = np.diff(index_of(snapshot).wording.starts)[rows_of(snapshot, selection)].sum()
    if tokens * _BYTES_A_TOKEN > memory_of(snapshot):
        raise UserError(
            "These posts are too many to save from the page. Narrow them, or run: "
            f"wordtide posts DIR {selection.options} --per post --format csv > posts.csv"
        )
    with snapshot.cursor() as connection:
        rows = Finder(snapshot.study, connection).listing(selection, "post")
    return rows.with_columns(
        pl.col("posted_at").dt.convert_time_zone(snapshot.study.settings.timezone).dt.strftime("%+")
    )


def _concordance(snapshot: Snapshot, asked: ConcordanceAsked, selection: Selection) -> pl.DataFrame:
    lines = lines_of(snapshot, selection, hits_of(snapshot, selection), fold=asked.fold)
    if len(lines.copies) > MOST_LINES:
        raise UserError(
            f"This concordance has {len(lines.copies):,} lines, and a file can have {MOST_LINES:,}. "
            "Narrow the query or the days."
        )
    names = ["source", "post_id", "posted_at", "author", "community", "url", "left", "hit", "right"]
    schema = pl.Schema(dict.fromkeys(names, pl.String()) | {"copies": pl.Int64()})
    # Read post by post, and sorted afterwards, so that a long article is lined up once.
    pages = np.array_split(np.arange(len(lines.copies)), len(lines.copies) // _LINES_AT_ONCE + 1)
    rows = pl.concat(
        pl.DataFrame(
            [
                post.about | context(post, place) | {"copies": copies}
                for post, place, copies in placed(snapshot, selection, lines, page)
            ],
            schema,
        )
        for page in pages
    )
    return rows[np.argsort(sort_keys(snapshot, lines.spans, asked.sort), kind="stable")]


def _collocates(snapshot: Snapshot, asked: CollocatesAsked, selection: Selection) -> pl.DataFrame:
    return scored(snapshot, selection, asked)[0]


def _groups(snapshot: Snapshot, asked: GroupsAsked, selection: Selection) -> pl.DataFrame:
    totals, base = group_totals(snapshot, selection, asked.by), base_of(snapshot, selection).rows
    ends = Timeline.of(snapshot, base, "month").intervals(rows_of(snapshot, selection), base, asked.by)
    low, high = np.array([ends[value, None] for value in totals["value"]]).reshape(-1, 2).T
    return totals.select(pl.lit(asked.by).alias("variable"), "value", "posts", "of").with_columns(
        share=pl.col("posts") / pl.col("of"), low=low, high=high
    )


def _compare(snapshot: Snapshot, asked: CompareAsked, a: Selection, b: Selection) -> pl.DataFrame:
    return word_table(contrast_of(snapshot, a, b))


_TABLES: dict[str, tuple[Callable[..., pl.DataFrame], type[Asked]]] = {
    "posts": (_posts, PostsAsked),
    "concordance": (_concordance, ConcordanceAsked),
    "collocates": (_collocates, CollocatesAsked),
    "groups": (_groups, GroupsAsked),
    "compare": (_compare, CompareAsked),
}
