"""report.html, the one asset that is no table."""

import logging
from hashlib import sha256

from wordtide.assets.step import step
from wordtide.core.capacity import OPERATIONAL
from wordtide.core.errors import UserError
from wordtide.core.figure_settings import Figures
from wordtide.core.report_file import is_a_report, is_users_own, write_report
from wordtide.core.study import REPORT_FILE, Study
from wordtide.report.tables_read import TABLES_READ
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog


def _missing(study: Study, catalog: Catalog) -> str | None:
    if is_users_own(study.report_path):
        return f"{REPORT_FILE} is not as Wordtide wrote it"
    return None if is_a_report(study.report_path) else f"{REPORT_FILE} is missing"


@step(
    reads=TABLES_READ,
    settings=lambda study: (study.title, study.settings.model_dump(exclude=set(OPERATIONAL)), study.review),
    outside=_missing,
    loads=(
        "report/templates/*",
        "report/scripts/*",
        "display/*",
        "analysis/*/report/*",
        "analysis/*/settings.py",
    ),
)
def report(build: Build) -> None:
    """The report: one file that opens offline."""
    from wordtide.display.looks import Looks
    from wordtide.report.page import render_report  # Matplotlib is slow to load.

    path = build.study.report_path
    if is_users_own(path):
        raise UserError(
            f"{path} is in the way: Wordtide did not write it, or it has been edited since. It is unchanged, and the "
            "tables are up to date. Move or rename it, and run again."
        )
    write_report(path, render_report(build.study, build.connection))
    # By this the explorer knows the file for these tables' own, and need not draw the page again.
    build.parts[REPORT_FILE] = sha256(path.read_bytes()).hexdigest()
    for unused in Looks(build.connection, build.settings[Figures].colours).unused():
        logging.getLogger("wordtide").warning(unused)
