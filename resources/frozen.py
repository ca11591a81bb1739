"""Frozen results: a copy of a study's tables, settings and report that no refresh touches."""

import re
import shutil
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import requires, version
from pathlib import Path
from platform import python_version

import tomlkit

from wordtide.analysis.leads.settings import Series
from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.files import flush_to_disk
from wordtide.core.fingerprint import package_fingerprint
from wordtide.core.study import FROZEN_FILE, FROZEN_FOLDER, REPORT_FILE, SETTINGS_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.resources.barriers import digest_of, files_read
from wordtide.resources.catalog import CATALOG_FILE, FORMAT_VERSION, WAREHOUSE_FOLDER, Catalog
from wordtide.resources.dictionaries import dictionary_paths
from wordtide.resources.series import series_digests
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import parse_settings


def frozen_folders(study_folder: Path) -> list[Path]:
    return sorted(path.parent for path in study_folder.glob(f"{FROZEN_FOLDER}/*/{FROZEN_FILE}"))


def frozen_folder(study_folder: Path, name: str) -> Path:
    folders = {folder.name: folder for folder in frozen_folders(study_folder)}
    if name not in folders:
        hint = did_you_mean(name, folders) or f" The study has: {', '.join(folders) or 'none'}."
        raise UserError(f"There is no frozen result {name!r}.{hint}")
    return folders[name]


def frozen_study(folder: Path) -> Study:
    """A frozen result as a study, with the settings of its record, in which the word lists are written out."""
    from wordtide.resources.earlier_settings import migrated  # Reading a table needs no tokenizer.

    return Study(folder, parse_settings(migrated(read_toml(folder / FROZEN_FILE)["settings"])))


def freeze(study: Study, name: str) -> Path:
    """Copy the current results under a name. The caller holds the lock, and has checked that they are current."""
    if not re.fullmatch(r"\w([\w.-]{0,98}\w)?", name):
        raise UserError(
            f"{name!r} cannot name a result. Use up to 100 letters and digits, with '-', '_' or '.' between."
        )
    target = study.folder / FROZEN_FOLDER / name
    if target.exists():
        raise UserError(
            f"A result is frozen as {name!r} already, and is never overwritten. Choose another name."
        )
    warehouse = Warehouse(study.folder)
    catalog, draft = warehouse.catalog(), warehouse.scratch_path("")
    warehouse.files.require_whole(catalog)
    copies = [Path(WAREHOUSE_FOLDER, path) for path in catalog.paths()]
    for path in [*copies, Path(WAREHOUSE_FOLDER, CATALOG_FILE), Path(SETTINGS_FILE), Path(REPORT_FILE)]:
        (draft / path).parent.mkdir(parents=True, exist_ok=True)
        flush_to_disk(shutil.copyfile(study.folder / path, draft / path))
    (draft / FROZEN_FILE).write_text(_manifest(study, name, catalog), encoding="utf-8")
    flush_to_disk(draft / FROZEN_FILE)
    target.parent.mkdir(exist_ok=True)
    return draft.rename(target)


def _manifest(study: Study, name: str, catalog: Catalog) -> str:
    settings = study.settings_written_out() | {"title": study.title}
    libraries = [
        re.split(r"[^\w.-]", line)[0] for line in requires("wordtide") or [] if "extra ==" not in line
    ]
    return tomlkit.dumps(
        {
            "name": name,
            "frozen_at": datetime.now(UTC).replace(microsecond=0),
            "format": FORMAT_VERSION,
            "code": package_fingerprint(),
            "versions": {"python": python_version()}
            | {package: version(package) for package in ["wordtide", *libraries]},
            "inputs": [
                {
                    key: value
                    for key, value in asdict(file).items()
                    if key not in ("pattern", "stat", "read_with")
                }
                for file in catalog.inputs
            ],
            "series_files": [
                {"series": series, "file": file, "sha256": digest}
                for series in study.settings.named(Series)
                for file, digest in series_digests(study, series).items()
            ],
            "barrier_files": [
                {"table": key, "file": path.name, "sha256": digest_of(path)}
                for key, path in files_read(study).items()
            ],
            "dictionary_files": [
                {"measure": measure, "file": path.name, "sha256": digest_of(path)}
                for measure, path in dictionary_paths(study).items()
            ],
            "variable_files": [
                {
                    "variable": variable,
                    "file": joined.path,
                    "sha256": catalog.parts["variable_values"][variable],
                }
                for variable, joined in study.settings.named(JoinedVariable).items()
            ],
            "settings": settings,
            "review": study.review.model_dump(exclude={"domains": {"__all__": {"seen"}}}),
        }
    )
