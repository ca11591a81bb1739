"""Each measure's check against people's codes."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.analysis.shares import periods
from wordtide.analysis.variables.values import VARIABLE_TABLES, value_of
from wordtide.assets.step import step
from wordtide.core.errors import list_some
from wordtide.core.fingerprint import fingerprint
from wordtide.core.study import CODING_FOLDER, DRAWS_FOLDER, Study
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog
from wordtide.resources.coding.folders import file_digests, folder_of, records_in, sheets_in
from wordtide.tables import TABLES

Rows = list[dict[str, Any]]
_MADE = ("measure_checks", "coded_posts", "corrected_shares", "corrected_differences")

log = logging.getLogger("wordtide")


def _changed_sheets(study: Study, catalog: Catalog) -> str | None:
    stamp, read = catalog.stamps.get("measure_checks"), catalog.parts.get("measure_checks", {})
    is_changed = stamp and read.get("sheets") != fingerprint(stamp.code, file_digests(study.folder))
    return f"a file in {CODING_FOLDER}/ changed" if is_changed else None


@step(
    *_MADE[1:],
    models=["keyed_posts"],
    reads=[
        *("query_matches", "measures", "measure_posts", "model_scores", "measure_shares", "share_tests"),
        *VARIABLE_TABLES,
    ],
    outside=_changed_sheets,
)
def measure_checks(build: Build) -> None:
    digests = file_digests(build.study.folder)
    # The second is there so that the steps after this one see any change in its tables.
    build.stale_parts({"sheets": digests, "posts": digests and build.catalog.stamps["measure_shares"]})
    build.clear("")
    if not digests:
        return
    from wordtide.resources.coding.draws import key_posts

    key_posts(build.connection)
    made: dict[str, Rows] = {table: [] for table in _MADE}
    read = []
    for measure, kind in build.query("SELECT measure, kind FROM measures WHERE one_in > 0").rows():
        if records_in(folder := folder_of(build.study.folder, measure)):
            read.append(folder)
            for table, rows in zip(_MADE, _check(build, measure, kind, folder), strict=True):
                made[table] += [row | {"measure": measure} for row in rows]
    _tell_of_unread(build.study, read)
    for table, rows in made.items():
        if rows:
            names = [column.name for column in TABLES[table].columns]
            build.write(table, pl.DataFrame(rows, infer_schema_length=None).select(names))


def _check(build: Build, measure: str, kind: str, folder: Path) -> tuple[Rows, Rows, Rows, Rows]:
    """A measure's rows of each table."""
    from wordtide.analysis.coding.checks import check_measure
    from wordtide.analysis.coding.codes import gather_codes
    from wordtide.analysis.coding.corrections import corrected_differences, corrected_rows
    from wordtide.analysis.coding.design import shared_out, stacked
    from wordtide.resources.coding.draws import judged_posts, posts_by_key
    from wordtide.resources.coding.records import listed, read_records
    from wordtide.resources.coding.sheets import read_columns

    records, judged = read_records(folder), judged_posts(measure, kind)
    items = listed(records)
    items = items.join(posts_by_key(build.connection, items).drop("digest"), on="key", how="left")
    posts = build.query(f"SELECT key, is_yes FROM ({judged})")
    sample = items.drop("text").join(posts, on="key")
    codes = gather_codes(
        read_columns(folder, dict(items.select("item", "text").rows())),
        {draw: sorted(sample.filter(draw=draw)["item"]) for draw in records},
    )
    if coders := [f"{coder.heading} in {Path(coder.file).name}" for coder in codes.coders]:
        log.warning("The coders of %s: %s.", measure, list_some(coders, 12))
    sample = sample.join(codes.items, on="item")
    stack = stacked(posts, records, sample).filter(~pl.col("draw").is_in(codes.unusable))
    check = check_measure(stack, sample, codes, drawn=len(items), judged=len(posts)) | {"draws": len(records)}
    shared = shared_out(stack)
    shares = [
        row
        for groups, plain in (_groupings(build, measure, judged) if check["coded"] else ())
        for row in corrected_rows(shared, groups, plain)
    ]
    tests = build.query(
        "FROM share_tests WHERE measure = $1 AND kind = 'groups' AND low IS NOT NULL", measure
    )
    return [check], sample.to_dicts(), shares, list(corrected_differences(shares, tests))


def _groupings(build: Build, measure: str, judged: str) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each way in which `measure_shares` parts the posts: their groups by key, and its rows."""
    shares = build.query("FROM measure_shares WHERE measure = $1", measure)
    for (variable,), rows in shares.group_by("variable"):
        value = value_of(build.study, str(variable)) if variable else "NULL::VARCHAR"
        groups = build.query(f"SELECT key, day, {value} AS value FROM ({judged})")
        for period in pl.lit(None, pl.Date), periods.first_day(pl.col("day"), rows["every"][0]):
            yield groups.select("key", "value", period=period), rows


def _tell_of_unread(study: Study, read: list[Path]) -> None:
    taken = {path.resolve() for folder in read for path in sheets_in(folder)}
    for path in sheets_in(study.folder / CODING_FOLDER):
        if path.resolve() not in taken:
            log.warning(
                "%s is not read. A sheet belongs in the folder of a measure that judges posts, beside that folder's "
                "%s/. If you renamed the measure, give its folder the same name.",
                path,
                DRAWS_FOLDER,
            )
