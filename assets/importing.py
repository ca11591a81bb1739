"""From the user's files to rows. No post leaves unless the user says so."""

import logging
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from wordtide.assets.named_communities import refuse_unmatched_filters
from wordtide.assets.step import step
from wordtide.core.errors import UserError, list_some
from wordtide.core.fingerprint import code_fingerprint, fingerprint
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.catalog import ROWS, Catalog, InputFile
from wordtide.resources.drafts import Draft, write_draft
from wordtide.resources.earlier_posts import follow_new_ids, settle_earlier_posts
from wordtide.resources.forgotten_rows import Sieve, blanked
from wordtide.resources.input_files import Survey, has_changed, still_holds, survey_files
from wordtide.resources.recovery import Recovery
from wordtide.resources.row_store import RowStore, renamed
from wordtide.resources.tasks.reading import Unread, read_files
from wordtide.resources.warehouse import Warehouse, rows_of, sorted_rows

# Small files are read together, up to so many bytes or files a task.
_TASK_BYTES, _TASK_FILES = 2_000_000, 500
_SECONDS_BETWEEN_COUNTS = 3

log, detail = logging.getLogger("wordtide"), logging.getLogger("wordtide.detail")

_Batch = tuple[Unread, ...]


def _changed_files(study: Study, catalog: Catalog) -> str | None:
    if strays := Warehouse(study.folder).strays(catalog):
        return f"the catalog does not account for {len(strays):,} stored files"
    return list_some(survey_files(study, catalog).changes) or None


@step(
    "matched_rows",
    models=["imported_rows", "matched_rows", "new_ids", "left_behind", "restored_rows", "lost_posts"],
    settings=lambda study: (study.settings.sources, study.settings.timezone),
    outside=_changed_files,
    follows={"matched_rows": "imported_rows"},
    after=("feeds",),
)
def imported_rows(build: Build) -> None:
    store, sieve = RowStore(build.warehouse, build.catalog, build.connection), Sieve(build.study.folder)
    recovery = Recovery(build, store, sieve)
    recovery.restore()
    before = build.catalog.inputs
    earlier_rows = store.rows(before)

    survey, drafts = _read_changed_files(build)
    if not (survey.files or store.lost):
        raise UserError(" ".join(["The study has no file that can be read yet.", *survey.notices()]))
    read = {unread.file.part: unread.file for batch in drafts for unread in batch}
    staying = {file.part for file in survey.kept} | ({file.part for file in survey.on_disk} - read.keys())
    moved = renamed(store.rows(survey.displaced), survey.displaced) if survey.displaced else None
    store.replace([file for file in before if file.part not in staying], moved)
    store.add(_without_forgotten(build, sieve, draft, batch) for batch, draft in drafts.items())
    follow_new_ids(build, store, earlier_rows, survey, _read_again(before, read.values()))

    kept = settle_earlier_posts(build, store, survey, recovery.losses(earlier_rows))
    refuse_unmatched_filters(build, before, survey)
    store.join_small_files()
    build.write("matched_rows", build.model("matched_rows"))
    _record(build, store, survey, kept)
    build.taken_in = recovery.strays


def _read_changed_files(build: Build) -> tuple[Survey, dict[_Batch, Draft]]:
    """A file that changes meanwhile gave rows of no one content, so it waits for a later run."""
    busy: set[tuple[str, str]] = set()
    drafts: dict[_Batch, Draft] = {}
    known = {(file.source, file.file) for file in build.catalog.inputs}
    shared = build.settings.timezone, build.scratch, build.bound
    while True:
        survey = survey_files(build.study, build.catalog, busy)
        stale = [
            Unread(path, file, (file.source, file.file) in known)
            for file, path in sorted(survey.on_disk.items())
            if build.parts.get(file.part) != _made_from(build, file)
        ]
        batches = list(_batches(stale))
        waiting = [batch for batch in batches if batch not in drafts]
        tasks = [
            partial(read_files, it, build.settings.sources[it[0].file.source], *shared) for it in waiting
        ]
        try:
            drafts.update(zip(_counted(waiting), build.run(tasks, threaded=True), strict=True))
        except Exception:
            if not any(has_changed(it.path, it.file) for it in stale):
                raise
        # A log that only grew is sound, and could otherwise wait for ever.
        unsound = [
            it.file
            for batch in batches
            for it in batch
            if has_changed(it.path, it.file) and not (batch in drafts and _has_grown(it))
        ]
        if not unsound and all(batch in drafts for batch in batches):
            return survey, {batch: drafts[batch] for batch in batches}
        for file in unsound:
            log.warning("%s changed while it was read, and is left for a later run.", file.file)
            busy.add((file.source, file.file))


def _has_grown(unread: Unread) -> bool:
    return still_holds(unread.path, unread.file) and unread.path.stat().st_size > unread.file.size


def _made_from(build: Build, file: InputFile) -> str:
    # The language settles a month's name.
    return fingerprint(
        code_fingerprint(), file.sha256, file.read_with, build.settings.sources[file.source].language
    )


def _batches(files: list[Unread]) -> Iterator[_Batch]:
    for _, of_source in groupby(files, lambda it: it.file.source):
        batch: list[Unread] = []
        size = 0
        for unread in of_source:
            if batch and (size + unread.file.size > _TASK_BYTES or len(batch) == _TASK_FILES):
                yield tuple(batch)
                batch, size = [], 0
            batch.append(unread)
            size += unread.file.size
        yield tuple(batch)


def _counted(batches: list[_Batch]) -> Iterator[_Batch]:
    """Tells now and then how many files came before the one that is asked for."""
    total, done, told_at = sum(map(len, batches)), 0, time.monotonic()
    for batch in batches:
        if time.monotonic() - told_at > _SECONDS_BETWEEN_COUNTS:
            detail.info("%s of %s files read", f"{done:,}", f"{total:,}")
            told_at = time.monotonic()
        yield batch
        done += len(batch)


def _without_forgotten(build: Build, sieve: Sieve, draft: Draft, batch: _Batch) -> Draft:
    rows = rows_of(draft.path)
    caught = sieve.catch(build.connection, rows, [unread.file for unread in batch])
    if caught.is_empty():
        return draft
    remembered = blanked(build.connection, rows, caught)
    return write_draft(build.scratch, ROWS, sorted_rows(build.connection, ROWS, remembered))


def _read_again(before: list[InputFile], read: Iterable[InputFile]) -> list[InputFile]:
    same = {(file.part, file.sha256) for file in before}
    return [file for file in read if (file.part, file.sha256) in same]


def _record(build: Build, store: RowStore, survey: Survey, kept: list[InputFile]) -> None:
    """List the contents that the study now holds, each with a fingerprint of its rows."""
    parts, inputs = {}, list(kept)
    for file in kept:
        rows = store.stored[file.part].rows if file.part in store.stored else 0
        unchanged = build.parts.get(file.part) if file.version == 1 else None
        parts[file.part] = unchanged or fingerprint(file.sha256, rows)
    for file, path in survey.on_disk.items():
        is_new = build.parts.get(file.part) != _made_from(build, file)
        build.rebuilt += [file.part] if is_new else []
        # Its rows may go beyond the content that was hashed, so the next run reads it again.
        is_unsure = is_new and has_changed(path, file)
        parts[file.part] = fingerprint(file.stat) if is_unsure else _made_from(build, file)
        inputs.append(replace(file, stat="") if is_unsure else file)
    build.parts.clear()
    build.parts.update(parts)
    build.catalog.inputs = sorted(inputs)
