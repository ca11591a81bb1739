"""From the user's files to rows. No post leaves unless the user says so."""

from collections.abc import Iterable
from dataclasses import replace

from wordtide.assets.kept_columns import follow_renamed_variables, refuse_missing_columns
from wordtide.assets.named_communities import refuse_unmatched_filters
from wordtide.assets.step import step
from wordtide.core.errors import UserError, list_some
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.community_names import in_communities
from wordtide.resources.build import Build
from wordtide.resources.catalog import ROWS, Catalog, InputFile
from wordtide.resources.changed_files import Batch, made_from, read_changed_files
from wordtide.resources.drafts import Draft, write_draft
from wordtide.resources.earlier_posts import follow_new_ids, settle_earlier_posts
from wordtide.resources.forgotten_rows import Sieve, blanked
from wordtide.resources.input_files import has_changed
from wordtide.resources.recovery import Recovery
from wordtide.resources.row_store import RowStore, renamed
from wordtide.resources.survey import Survey, survey_files
from wordtide.resources.warehouse import Warehouse, rows_of, sorted_rows


def _changed_files(study: Study, catalog: Catalog) -> str | None:
    if strays := Warehouse(study.folder).files.strays(catalog):
        return f"the catalog does not account for {len(strays):,} stored files"
    return list_some(survey_files(study, catalog).changes) or None


@step(
    "matched_rows",
    models=[
        "imported_rows",
        "matched_rows",
        "new_ids",
        "left_behind",
        "telling_rows",
        "restored_rows",
        "lost_posts",
    ],
    settings=lambda study: (study.settings.sources, study.settings.timezone),
    outside=_changed_files,
    follows={"matched_rows": "imported_rows"},
    after=("feeds",),
)
def imported_rows(build: Build) -> None:
    store, sieve = RowStore(build.warehouse, build.catalog, build.connection), Sieve(build.study.folder)
    recovery = Recovery(build, store, sieve)
    recovered = recovery.restore()
    before = build.catalog.inputs
    earlier_rows = store.rows(before)

    survey, drafts = read_changed_files(build)
    if not (survey.files or store.lost):
        raise UserError(" ".join(["The study has no file that can be read yet.", *survey.notices()]))
    read = {unread.file.part: unread.file for batch in drafts for unread in batch}
    staying = {file.part for file in survey.kept} | ({file.part for file in survey.on_disk} - read.keys())
    moved = renamed(store.rows(survey.displaced), survey.displaced) if survey.displaced else None
    store.replace([file for file in before if file.part not in staying], moved)
    store.add(_without_forgotten(build, sieve, draft, batch, earlier_rows) for batch, draft in drafts.items())
    follow_new_ids(build, store, earlier_rows, survey, _read_again(before, read.values()))
    kept_columns = follow_renamed_variables(build, store, survey)

    kept = settle_earlier_posts(build, store, survey, recovered, recovery.losses(earlier_rows))
    refuse_unmatched_filters(build, before, survey)
    refuse_missing_columns(build, survey)
    store.join_small_files()
    build.write("matched_rows", build.model("matched_rows", unwanted=_unwanted(build)))
    _record(build, store, survey, kept)
    build.parts.update(kept_columns)
    build.taken_in = recovery.strays


def _without_forgotten(build: Build, sieve: Sieve, draft: Draft, batch: Batch, known: str) -> Draft:
    rows = rows_of(draft.path)
    caught = sieve.catch(build.connection, rows, [unread.file for unread in batch], known)
    if caught.is_empty():
        return draft
    remembered = blanked(build.connection, rows, caught)
    return write_draft(build.scratch, ROWS, sorted_rows(build.connection, ROWS, remembered))


def _unwanted(build: Build) -> str:
    """A SQL condition for the rows of other communities than their source asks for."""
    filters = (
        f"source = {literal(name)} AND ({in_communities(source.communities)}) IS NOT true"
        for name, source in build.settings.sources.items()
        if source.communities
    )
    return " OR ".join(["false", *filters])


def _read_again(before: list[InputFile], read: Iterable[InputFile]) -> list[InputFile]:
    same = {(file.part, file.sha256) for file in before}
    return [file for file in read if (file.part, file.sha256) in same]


def _record(build: Build, store: RowStore, survey: Survey, kept: list[InputFile]) -> None:
    """List the contents that the study now holds, each with a fingerprint of its rows."""
    parts, inputs = {"filters": fingerprint(_unwanted(build))}, list(kept)
    for file in kept:
        rows = store.stored[file.part].rows if file.part in store.stored else 0
        unchanged = build.parts.get(file.part) if file.version == 1 else None
        parts[file.part] = unchanged or fingerprint(file.sha256, rows)
    for file, path in survey.on_disk.items():
        is_new = build.parts.get(file.part) != made_from(build, file)
        build.rebuilt += [file.part] if is_new else []
        # Its rows may go beyond the content that was hashed, so the next run reads it again.
        is_unsure = is_new and has_changed(path, file)
        parts[file.part] = fingerprint(file.stat) if is_unsure else made_from(build, file)
        inputs.append(replace(file, stat="") if is_unsure else file)
    build.parts.clear()
    build.parts.update(parts)
    build.catalog.inputs = sorted(inputs)
