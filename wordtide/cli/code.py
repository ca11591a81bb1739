from pathlib import Path

import click

from wordtide.analysis.coding.limits import LARGEST_SAMPLE, LEAST_CODED, SAMPLE_SIZE
from wordtide.cli.output import quoted, say
from wordtide.core.errors import UserError, did_you_mean, list_some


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
    from wordtide.resources.coding.draws import DRAWN_FROM, draw
    from wordtide.resources.warehouse import Warehouse
    from wordtide.settings import load_study

    study = load_study(folder)
    warehouse = Warehouse(study.folder)
    with warehouse.writing():
        catalog = warehouse.catalog()
        require_up_to_date(study, catalog, steps_for(DRAWN_FROM), folder=quoted(folder), outside=False)
        with warehouse.connect(catalog, DRAWN_FROM) as connection:
            rows = connection.sql(
                "SELECT measure, kind, is_declared, words[1], one_in, notice FROM measures ORDER BY place"
            )
            kind = _kind_of(measure, {name: rest for name, *rest in rows.fetchall()})
            sample = draw(study, connection, measure, kind, size)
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


def _kind_of(measure: str, measures: dict[str, list[object]]) -> str:
    """The kind of a measure that can be checked."""
    if measure not in measures:
        parts = [name for name in measures if name.startswith(f"{measure}.")]
        known = f" The measures are: {list_some(list(measures), 12)}." if measures else ""
        hint = (
            f" Name one of its categories: {list_some(parts, 12)}."
            if parts
            else did_you_mean(measure, measures)
        )
        raise UserError(
            f"There is no measure {measure!r}.{hint or known or ' Declare one in study.toml, under [measures.NAME].'}"
        )
    kind, is_declared, word, one_in, notice = measures[measure]
    if kind == "theme" and not is_declared:
        raise UserError(
            f"A refresh can rename {measure}, and its codes would be lost. First declare it in study.toml, under "
            f'[measures.NAME], as theme = "{word}".'
        )
    if one_in is None:
        raise UserError(f"The measure {measure} has judged no post. {notice or ''}".strip())
    return str(kind)
