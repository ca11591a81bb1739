from pathlib import Path

import click

from wordtide.analysis.coding.limits import LARGEST_SAMPLE, LEAST_CODED, SAMPLE_SIZE
from wordtide.cli.output import quoted, say


@click.command("code")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("measure", metavar="MEASURE")
@click.option(
    "--size",
    type=click.IntRange(LEAST_CODED, LARGEST_SAMPLE),
    default=SAMPLE_SIZE,
    show_default=True,
    metavar="N",
    help="How many posts to draw.",
)
def command(folder: Path, measure: str, size: int) -> None:
    """Draw a sample of posts for people to code, to check a measure and correct its shares.

    The next `wordtide run` reads the codes. A further sample adds to the earlier ones, and changes no file of theirs.
    """
    from wordtide.assets.refresh import require_up_to_date, steps_for
    from wordtide.core.wording import counted
    from wordtide.resources.coding.draws import DRAWN_FROM, checkable_kind, draw
    from wordtide.resources.warehouse import Warehouse
    from wordtide.settings import load_study

    study = load_study(folder)
    warehouse = Warehouse(study.folder)
    with warehouse.writing():
        catalog = warehouse.catalog()
        require_up_to_date(study, catalog, steps_for(DRAWN_FROM), folder=quoted(folder), outside=False)
        with warehouse.connect(catalog, DRAWN_FROM) as connection:
            sample = draw(study, connection, measure, checkable_kind(connection, measure), size)
    further = "" if sample.number == 1 else " They add to the earlier samples."
    say(f"Drew {counted(sample.rows, 'post')} to check {measure}: {sample.sheet}")
    for line in (
        f"The sheet does not show what the measure says of them.{further}",
        "",
        "1. Write down what counts as a yes, by the idea that you mean and not by the measure's words.",
        "2. Give each coder a copy. They write yes or no beside each post, from the top down.",
        "   A second coder, on some rows at least, shows how far people agree.",
        f"3. Save the copies in {sample.sheet.parent}, as .xlsx or CSV, under any names.",
        f"4. wordtide run {quoted(folder)}",
    ):
        say(line)
