import time
from pathlib import Path

import click

from wordtide.cli.output import say
from wordtide.cli.stopping import until_interrupted


@click.command("explore")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on. Left out, 3100 or the next that is free.",
)
@click.option("--frozen", metavar="NAME", help="Read the result that was frozen under this name.")
def command(folder: Path, port: int | None, frozen: str | None) -> None:
    """Open the report with a live back end, on this machine only: ask for any word, and keep what you find."""
    from wordtide.core.study import study_folder
    from wordtide.explorer.snapshot import read_study
    from wordtide.resources.frozen import frozen_folder
    from wordtide.resources.results import Results

    study = read_study(
        study_folder(folder) if frozen is None else frozen_folder(study_folder(folder), frozen)
    )
    Results(study.folder)  # Refuses a study that has none.

    from wordtide.explorer.server import serving_explorer

    with until_interrupted(), serving_explorer(study.folder, port) as link:
        say(f"Exploring {study.title}. Open this link, and press Ctrl+C here to stop:")
        say(link)
        while True:
            time.sleep(3600)
