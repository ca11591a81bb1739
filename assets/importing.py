"""From the user's files to rows, with the ledger that accounts for each."""

import logging
from functools import partial

import polars as pl

from wordtide.assets.named_communities import refuse_unmatched_filters
from wordtide.assets.step import step
from wordtide.core.errors import LossError, UserError, list_some
from wordtide.core.study import Study
from wordtide.ingest.language import source_language
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog, InputFile
from wordtide.resources.forgotten_rows import Sieve, blanked
from wordtide.resources.input_files import Survey, still_holds, survey_files
from wordtide.resources.tasks.reading import read_file
from wordtide.resources.warehouse import rows_of, sorted_rows

log = logging.getLogger("wordtide")


def _changed_files(study: Study, catalog: Catalog) -> str | None:
    return list_some(survey_files(study, catalog.inputs).changes) or None


@step(
    models=["imported_rows", "new_ids", "lost_posts"],
    settings=lambda study: (study.settings.sources, study.settings.timezone),
    outside=_changed_files,
    after=("feeds",),
)
def imported_rows(build: Build) -> None:
    before = build.catalog.inputs
    survey = survey_files(build.study, before)
    if not survey.files:
        raise UserError(" ".join(["The study has no file that can be read yet.", *survey.notices()]))
    build.catalog.create_views(build.connection, build.warehouse.folder, ["imported_rows"])
    build.connection.execute("ALTER VIEW imported_rows RENAME TO earlier_rows")

    sieve = Sieve(build.study.folder)
    readable = {file.part: (file, path) for file, path in survey.on_disk.items()}
    materials = {part: (file.sha256, file.read_with) for part, (file, _) in readable.items()}
    stale = [
        readable[part] for part in build.stale_parts(materials, keep=[file.part for file in survey.kept])
    ]
    sources, shared = build.settings.sources, (build.settings.timezone, build.scratch, build.bound)
    tasks = [partial(read_file, path, file, sources[file.source], *shared) for file, path in stale]
    for (file, _), draft in zip(stale, build.run(tasks, threaded=True), strict=True):
        if forgotten := sieve.records(build.connection, rows_of(draft.path), file):
            rows = sorted_rows(build.connection, "imported_rows", blanked(rows_of(draft.path), forgotten))
            build.write_sorted("imported_rows", rows, file.part)
        else:
            build.adopt("imported_rows", draft, file.part)

    build.catalog.inputs = survey.files
    build.catalog.create_views(build.connection, build.warehouse.folder, ["imported_rows"])
    if survey.read_otherwise:
        _follow_new_ids(build, before, survey)
    refuse_unmatched_filters(build, before, survey)
    if not build.request.accept_loss:
        _refuse_loss(build, before, survey)


def _follow_new_ids(build: Build, before: list[InputFile], survey: Survey) -> None:
    """New settings can give a post another id. Pass it on to its rows that cannot be read again, or it would double."""
    same = {(file.part, file.sha256) for file in before}
    reread = [file.part for file in survey.on_disk if (file.part, file.sha256) in same]
    build.connection.execute(f"CREATE TABLE new_ids AS {build.model('new_ids', parts=reread)}")
    for file in survey.kept:
        rows = build.warehouse.select(build.catalog.files["imported_rows"][file.part])
        renamed = f"SELECT old.* REPLACE (coalesce(new_id, post_id) AS post_id) FROM ({rows}) AS old"
        if build.query(f"FROM ({rows}) SEMI JOIN new_ids USING (source, post_id) LIMIT 1").height:
            build.write("imported_rows", f"{renamed} LEFT JOIN new_ids USING (source, post_id)", file.part)


def _refuse_loss(build: Build, before: list[InputFile], survey: Survey) -> None:
    """Stop where posts would go that the user's files can no longer give back."""
    held = {file.sha256 for file in survey.files}
    now = {(file.source, file.file) for file in survey.on_disk}
    at_risk = {
        (old.source, old.file)
        for old in before
        if old.sha256 not in held and not still_holds(build.study.folder / old.file, old)
    }
    for source, file in sorted(at_risk):
        had, lost = build.frame("lost_posts", source=source, file=file).row(0)
        if 2 * lost <= had:
            continue
        if (source, file) in now:
            raise LossError(
                f"{file} was rewritten, and {lost:,} of its {had:,} posts would leave the study. If each "
                f'export holds only the new rows, set mode = "append" under [sources.{source}].'
            )
        raise LossError(
            f"study.toml no longer lists {file} under [sources.{source}], and the study holds the only "
            f"copy of {lost:,} of its posts. To keep them, put the path back."
        )


@step(
    "import_rejects",
    "garbled_files",
    "file_encodings",
    models=["import_ledger", "import_rejects", "garbled_files", "file_encodings", "id_clashes"],
)
def import_ledger(build: Build) -> None:
    ledger = build.frame("import_ledger")
    for row in (
        build.frame("id_clashes").join(ledger, on=["source", "file"]).sort("file").iter_rows(named=True)
    ):
        problem = (
            f"{row['clashes']:,} rows of {row['file']} have the id of another post, with another time and "
            f"text (such as the id {row['example']!r})."
        )
        fix = (
            f'Name the right column under [sources.{row["source"]}], as in columns = {{ id = "post_id" }}, '
            'or write columns = { id = "", url = "" } if posts have no id of their own.'
        )
        if row["clashes"] >= 20 and 2 * row["clashes"] > row["rows_read"]:
            raise UserError(f"{problem} {fix}")
        log.warning("%s They count as duplicates. %s", problem, fix)
    for (source,), files in ledger.sort("source", "file").group_by("source", maintain_order=True):
        if files["filtered"].sum() and files["filtered"].equals(files["rows_read"]):
            if ledger["kept"].sum():  # Its communities are yet to come, and the other sources go on.
                continue
            raise UserError(
                f"The source {source!r} has no post: its filter left out {files['filtered'].sum():,} rows. "
                f"Check the spelling in `communities` under [sources.{source}]."
            )
        if not files["kept"].sum():
            raise UserError(
                f"The source {source!r} has no post with text and a time: all {files['rows_read'].sum():,} "
                f"rows of {list_some(files['file'].to_list())} were left out. Check which columns are read "
                f'under [sources.{source}], as in columns = {{ text = "message" }}.'
            )
    build.write("import_ledger", ledger)
    build.write("import_rejects", build.model("import_rejects"))
    build.write("garbled_files", build.model("garbled_files"))
    build.write("file_encodings", build.model("file_encodings"))


@step(
    models=["language_sample"],
    settings=lambda study: {name: source.language for name, source in study.settings.sources.items()},
)
def source_languages(build: Build) -> None:
    sources = build.settings.sources
    languages = [
        source.language or source_language(build.frame("language_sample", source=name))
        for name, source in sources.items()
    ]
    build.write("source_languages", pl.DataFrame({"source": list(sources), "language": languages}))
