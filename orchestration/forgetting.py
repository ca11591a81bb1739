"""Erases what is forgotten from everything that Wordtide wrote for a study."""

import logging
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import tomlkit

from wordtide.assets import STEPS
from wordtide.assets.refresh import refresh
from wordtide.core.exported import Exported
from wordtide.core.files import write_atomically
from wordtide.core.forgotten import Forgotten
from wordtide.core.report_file import is_a_report, is_users_own, write_report
from wordtide.core.study import FEEDS_FOLDER, FROZEN_FILE, REPORT_FILE, WIKIDATA_FILE
from wordtide.core.user_files import read_toml
from wordtide.orchestration.instance import erase_history
from wordtide.report.page import render_report
from wordtide.report.tables_read import TABLES_READ
from wordtide.resources.barriers.models import erase_models
from wordtide.resources.barriers.unmatched import erase_unmatched
from wordtide.resources.barriers.wikidata import keep_only
from wordtide.resources.build import Request
from wordtide.resources.catalog import ROWS
from wordtide.resources.coding.forgotten_texts import sheets_with_erased_posts
from wordtide.resources.erasing import erase_from_frozen, erase_from_study
from wordtide.resources.feeds import erase_from_replies
from wordtide.resources.feeds.saved import is_feed_folder
from wordtide.resources.forgotten_rows import Sieve
from wordtide.resources.frozen import frozen_folders, frozen_study
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study

log = logging.getLogger("wordtide")


def erase(study_folder: Path, forgotten: Forgotten) -> list[Path]:
    """Record the marks and erase what they name. If this is cut short, doing it again finishes it.

    Returns the reports and exports that the user has edited, which are theirs and stay.
    """
    warehouse = Warehouse(study_folder)
    with warehouse.writing():
        forgotten.write(warehouse.erasing_flag)
        forgotten.save(study_folder)
        _remove_report(study_folder)
        exported = Exported(study_folder)
        exported.replace({})
        sieve = Sieve(study_folder)
        erase_from_study(warehouse, sieve)
        erase_models(study_folder)
        for folder in filter(is_feed_folder, study_folder.glob(f"{FEEDS_FOLDER}/*/")):
            _erase_replies(folder, sieve.forgotten)
        _erase_publishers(study_folder, warehouse)
        for folder in frozen_folders(study_folder):
            _erase_frozen(folder, sieve)
        erase_history(study_folder)
        warehouse.erasing_flag.unlink()
    reports = (folder / REPORT_FILE for folder in (study_folder, *frozen_folders(study_folder)))
    return [*(path for path in reports if is_a_report(path) and is_users_own(path)), *exported.edited()]


def finish_erasing(study_folder: Path, *, accept_loss: bool = False) -> None:
    """Finish a `forget` that was cut short, unless the study is being written to."""
    warehouse = Warehouse(study_folder)
    with warehouse.if_idle() as is_idle:
        if is_idle and warehouse.erasing_flag.exists():
            log.warning("Finishing a `wordtide forget` that was cut short.")
            _finish(warehouse, Request(accept_loss=accept_loss))


def _finish(warehouse: Warehouse, request: Request) -> None:
    folder, flag = warehouse.folder.parent, warehouse.erasing_flag
    with warehouse.writing():
        forgotten = Forgotten.load(folder)
        # The flag has the new marks, which the study's list may lack. In format 1 it is empty.
        if flag.stat().st_size:
            forgotten = Forgotten.read(flag).adding(set(forgotten.marks))
            forgotten.save(folder)
        catalog = warehouse.catalog()
        if warehouse.files.strays(catalog) or warehouse.files.damaged(catalog, [ROWS]):
            refresh(STEPS[ROWS], load_study(folder), request)
        for path in erase(folder, Forgotten.load(folder)):
            log.warning("A file that you have edited may still hold forgotten posts: %s", path)
        for line in sheets_with_erased_posts(folder):
            log.warning("%s", line)


def _erase_replies(folder: Path, forgotten: Forgotten) -> None:
    source = folder.name
    for path in folder.iterdir():
        if forgotten.has_file(f"{FEEDS_FOLDER}/{source}/{path.name}"):
            path.unlink()
    erase_from_replies(folder, partial(forgotten.has_post, source))


def _erase_publishers(study_folder: Path, warehouse: Warehouse) -> None:
    erase_unmatched(study_folder)
    if (study_folder / WIKIDATA_FILE).exists():
        with warehouse.connect(warehouse.catalog(), ["imported_rows"]) as connection:
            left = connection.sql("SELECT DISTINCT unnest([domain, url, publisher]) FROM imported_rows")
            keep_only(study_folder, (address for (address,) in left.fetchall()))


def _erase_frozen(folder: Path, sieve: Sieve) -> None:
    study, warehouse = frozen_study(folder), Warehouse(folder)
    with warehouse.writing():
        has_changed = erase_from_frozen(warehouse, sieve, lambda: _remove_report(folder))
    if study.report_path.exists() and not has_changed:
        return
    manifest = read_toml(folder / FROZEN_FILE)
    held = {(file.source, file.file) for file in warehouse.catalog().inputs}
    manifest["inputs"] = [file for file in manifest["inputs"] if (file["source"], file["file"]) in held]
    manifest["posts_forgotten_at"] = datetime.now(UTC).replace(microsecond=0)
    write_atomically(folder / FROZEN_FILE, tomlkit.dumps(manifest).encode())
    if study.report_path.exists():
        return
    # A table that is newer than the result is there, and empty.
    with warehouse.writing(), warehouse.connect(warehouse.catalog(), TABLES_READ) as connection:
        write_report(study.report_path, render_report(study, connection))


def _remove_report(folder: Path) -> None:
    (folder / f".{REPORT_FILE}.tmp").unlink(missing_ok=True)
    if not is_users_own(folder / REPORT_FILE):
        (folder / REPORT_FILE).unlink(missing_ok=True)
