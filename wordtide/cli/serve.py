from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from wordtide.cli.output import say
from wordtide.cli.stopping import until_interrupted


@click.command("serve")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--port", type=click.IntRange(1, 65535), default=3000, show_default=True, help="The port to listen on."
)
@click.option(
    "--explorer-port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The explorer's port. Left out, 3100 or the next that is free.",
)
def command(folder: Path, port: int, explorer_port: int | None) -> None:
    """Keep a study up to date, with its explorer and its lineage in Dagster's UI, on this machine only."""
    from wordtide.settings import load_study

    study = load_study(folder)

    from wordtide.explorer.server import serving_explorer
    from wordtide.orchestration.serving import serve

    @contextmanager
    def explorer() -> Iterator[None]:
        with serving_explorer(study.folder, explorer_port, ahead=False) as link:
            say(f"The explorer is at {link}")
            yield

    say("Starting Dagster's web server and daemon.")
    with until_interrupted():
        serve(study, port, say, explorer())
