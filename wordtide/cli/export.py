from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click

from wordtide.cli.output import quoted, say
from wordtide.cli.progress import showing_progress
from wordtide.core.errors import UserError, list_some
from wordtide.report.exports import GROUPS

_KINDS = list(dict.fromkeys(name for group, formats in GROUPS.items() for name in (group, *formats)))


@click.command("export")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--only",
    metavar="KIND",
    type=click.Choice(_KINDS),
    multiple=True,
    help=f"Write only this kind. Can be repeated. One of {', '.join(_KINDS)}.",
)
@click.option("--share", is_flag=True, help="Leave out posts and authors, and write to DIR/exports/share/.")
@click.option(
    "--keep",
    metavar="NAME",
    multiple=True,
    help="With --share: show this community, publisher or value, all values of this variable, or this word though "
    "it is an author's name. Can be repeated.",
)
@click.option("--frozen", metavar="NAME", help="Export the result that was frozen under this name.")
def command(
    folder: Path, only: tuple[str, ...], share: bool, keep: tuple[str, ...], frozen: str | None
) -> None:
    """Write tables, networks, trees, figures and vectors for other tools, under DIR/exports/.

    This replaces what an earlier export wrote there. Your own files in that folder are never changed.
    """
    from wordtide.assets.refresh import require_up_to_date, steps_for
    from wordtide.core.exported import Exported
    from wordtide.core.fingerprint import fingerprint, package_fingerprint
    from wordtide.core.study import study_folder
    from wordtide.core.wording import counted
    from wordtide.orchestration.forgetting import finish_erasing
    from wordtide.report import sharing
    from wordtide.report.exports import kinds
    from wordtide.report.exports.material import Material
    from wordtide.resources.frozen import frozen_folder, frozen_study
    from wordtide.resources.warehouse import Warehouse
    from wordtide.settings import load_study
    from wordtide.tables import TABLES

    if keep and not share:
        raise UserError("--keep goes with --share. Without that, every name is exported.")
    home, wanted = study_folder(folder, writable=True), kinds.chosen(only)
    study = load_study(folder) if frozen is None else frozen_study(frozen_folder(home, frozen))
    place = "-".join((["share"] if share else []) + ([] if frozen is None else ["frozen", frozen]))
    own, warehouse, exported = Warehouse(home), Warehouse(study.folder), Exported(home)
    with showing_progress(), own.writing(), warehouse.writing(), ExitStack() as stack:
        finish_erasing(home)
        catalog = warehouse.catalog()
        # Masking reads every table.
        read = TABLES if share else [table for kind in wanted.values() for table in kind.reads]
        if frozen is None:
            require_up_to_date(
                study, catalog, steps_for(read), folder=quoted(folder), so="nothing was exported"
            )
        edition = fingerprint(catalog.files, study.title, study.settings, keep, package_fingerprint())
        connection = stack.enter_context(warehouse.connect(catalog, TABLES))
        tables = [table for name, table in TABLES.items() if name in catalog.files]
        if share:
            scratch = warehouse.scratch_path(".duckdb")
            study, connection = stack.enter_context(sharing.masked(study, connection, scratch, keep))
            tables = sharing.shareable(tables)
        files = kinds.files(Material(study, connection, tables, share), wanted)
        exported.replace(files, within=place, edition=edition)
    if not files:
        say("Nothing to export: the study has no result of that kind. Its report says why.")
        return
    say(f"Wrote to {exported.folder / place}")
    for top, count in Counter(name.partition("/")[0] for name in files).items():
        say(f"  {top}" if top in files else f"  {top}/  {counted(count, 'file')}")
    if share:
        say(
            "Posts and authors are left out, but words and pairs can be names. Read the report before you send it."
        )
        if strangers := exported.strangers(place):
            say(
                f"Note: Wordtide did not write these files there, and they may hold anything: {list_some(strangers)}.",
                err=True,
            )
