"""What becomes of the posts that a file had, and no longer has."""

from collections.abc import Sequence

import polars as pl

from wordtide.core.errors import LossError, UserError
from wordtide.resources.build import Build
from wordtide.resources.catalog import InputFile, part_name
from wordtide.resources.path_values import patterns_with_variables, values_by_file
from wordtide.resources.recovery import UNKNOWN_FILE
from wordtide.resources.row_store import PART, ROW_KEY, RowStore
from wordtide.resources.survey import Survey

_FILE = ["source", "file"]
_CONTENT = [*_FILE, "version"]
_STAYING = pl.Schema(ROW_KEY | {"own_id": pl.String, "is_renamed": pl.Boolean})
_FEWEST_TO_ASK = 5


def follow_new_ids(
    build: Build, store: RowStore, earlier_rows: str, survey: Survey, read_again: Sequence[InputFile]
) -> None:
    """Where new settings or code gave a post another id, give it to the rows that cannot be read again too.

    Otherwise the post would count twice.
    """
    kept = [*survey.kept, *survey.displaced.values()]
    if not (kept and read_again):
        return
    build.connection.execute(
        f"CREATE TABLE new_ids AS {build.model('new_ids', earlier=earlier_rows, later=store.rows(read_again))}"
    )
    found = build.query(
        f"SELECT DISTINCT {PART} FROM ({store.rows(kept)}) SEMI JOIN new_ids USING (source, post_id)"
    )
    parts = set(found.to_series())
    if files := [file for file in kept if file.part in parts]:
        store.replace(
            files,
            f"""SELECT old.* REPLACE (coalesce(new_id, post_id) AS post_id)
            FROM ({store.rows(files)}) AS old LEFT JOIN new_ids USING (source, post_id)""",
        )


def settle_earlier_posts(
    build: Build, store: RowStore, survey: Survey, recovered: list[InputFile], losses: list[str]
) -> list[InputFile]:
    """Of each earlier content, keep the posts that no other row stands for, unless the user wants them gone.

    Returns the contents that stay beside those on disk. `recovered` are those that this run has recovered. It asks
    about the `losses` found so far, and about its own.
    """
    held = [file for file in (*survey.kept, *survey.displaced.values()) if file.part in store.stored]
    earlier = [file for file in held if file.version > 1]
    left = _left_behind(build, earlier, survey, recovered) if earlier else pl.DataFrame(schema=_STAYING)
    on_disk = {(file.source, file.file) for file in survey.on_disk}
    staying, undecided = [left.clear()], {}
    for (source, name), rows in left.sort(_FILE).group_by(_FILE, maintain_order=True):
        mode = build.settings.sources[source].mode if (source, name) in on_disk else "append"
        if (source, name) in survey.unlisted:
            losses.append(
                f"study.toml no longer lists {name} under [sources.{source}], and the study holds the only copy of "
                f"{len(rows):,} of its posts. To keep them, put the path back."
            )
        elif mode == "append":
            staying.append(rows)
        elif mode is None:
            undecided[source, name] = rows
        elif 2 * len(rows) > (had := _posts_before(build, rows, source, name)):
            losses.append(
                f"{name} was rewritten, and {len(rows):,} of its {had:,} posts would leave the study. "
                f'To keep them, set mode = "append" under [sources.{source}].'
            )
    if losses and not build.request.accept_loss:
        raise LossError(" ".join(losses))
    for (source, name), rows in undecided.items():
        # Consent that answers a question covers nothing else.
        if build.request.accept_loss and not losses:
            staying.append(rows.filter(~pl.col("is_displaced") | pl.col("is_recovered")))
        else:
            _refuse_doubling(source, name, rows.filter("is_displaced"))
            staying.append(rows)
    keys = [pl.concat(staying).select(_STAYING.names()), *_telling_rows(build, earlier, survey)]
    kept = _keep_only(build, store, earlier, pl.concat(keys))
    return [file for file in held if file.version == 1] + kept


def _left_behind(
    build: Build, earlier: list[InputFile], survey: Survey, recovered: list[InputFile]
) -> pl.DataFrame:
    displaced = set(survey.displaced.values())
    new = displaced.union(recovered)
    rows = [
        (file.source, file.file, file.version, file in new, file in displaced, not file.sha256)
        for file in earlier
    ]
    contents = pl.DataFrame(rows, [*_CONTENT, "is_new", "is_displaced", "is_recovered"], orient="row")
    build.connection.register("earlier_contents", contents)
    build.connection.execute(f"CREATE TEMP TABLE matches AS {build.model('matches')}")
    return build.frame("left_behind", unknown_file=UNKNOWN_FILE).join(contents, on=_CONTENT)


def _telling_rows(build: Build, earlier: list[InputFile], survey: Survey) -> list[pl.DataFrame]:
    """The rows that stay for a variable which their post would otherwise lose. `_left_behind` has run."""
    sources, from_paths = build.settings.sources, patterns_with_variables(build.study)
    on_disk = {(file.source, file.file) for file in survey.on_disk}
    wanted = [
        (file.source, file.file, file.version)
        for file in earlier
        if (file.source, file.file) not in survey.unlisted
        and (source := sources.get(file.source))
        and (source.variables or file.source in from_paths)
        and (source.mode != "replace" or (file.source, file.file) not in on_disk)
    ]
    if not wanted:
        return []
    build.connection.register("path_values", values_by_file(build.study, [*survey.files, *earlier]))
    contents = pl.DataFrame(wanted, _CONTENT, orient="row")
    return [build.frame("telling_rows").join(contents, on=_CONTENT, how="semi")]


def _posts_before(build: Build, left: pl.DataFrame, source: str, name: str) -> int:
    had = int(left.unique("version")["posts_before"].sum())
    if left["is_displaced"].any():
        return had
    now = "SELECT count(*) FROM imported_rows WHERE source = $1 AND file = $2 AND version = 1 AND reason IS NULL"
    return had + int(build.query(now, source, name).item())


def _refuse_doubling(source: str, name: str, left: pl.DataFrame) -> None:
    """Refuse a rewritten file whose lost posts mostly came back with another time or text.

    Without ids, a corrected export looks like one of other posts, and keeping both would count each twice.
    """
    twins = left["has_text_or_id_again"]
    # Two exports of one day share their date whatever they hold.
    if left["posted_at"].n_unique() > 2:
        twins |= left["has_time_again"]
    if twins.sum() >= _FEWEST_TO_ASK and 2 * twins.sum() > left["posts_before"][0]:
        raise UserError(
            f"{name} was rewritten, and {twins.sum():,} of its posts came back with another time or another text. "
            f'If those are corrections, set mode = "replace" under [sources.{source}]. If they are other posts, '
            'set mode = "append".'
        )


def _keep_only(build: Build, store: RowStore, files: list[InputFile], keys: pl.DataFrame) -> list[InputFile]:
    """Keep only the rows in `keys` of these contents. Returns the contents that still have rows.

    A post that shared its id keeps the one that it got, since the rows that told it apart may be gone next time.
    """
    counts = {part_name(*content): rows for *content, rows in keys.group_by(_CONTENT).len().rows()}
    renamed = {part_name(*content) for content in keys.filter("is_renamed").select(_CONTENT).unique().rows()}
    changed = [
        file
        for file in files
        if file.part in renamed or counts.get(file.part) != store.stored[file.part].rows
    ]
    if changed:
        build.connection.register("staying_rows", keys)
        store.replace(
            changed,
            f"""SELECT stored.* REPLACE (own_id AS post_id) FROM ({store.rows(changed)}) AS stored
            JOIN staying_rows USING ({", ".join(ROW_KEY)})""",
        )
    return [file for file in files if file.part in counts]
