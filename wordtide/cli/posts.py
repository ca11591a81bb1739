import warnings
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from wordtide.cli.output import print_rows, quoted, say
from wordtide.core.errors import UserError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from wordtide.core.study import Study
    from wordtide.display.selection import Selection

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("posts")
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--slice", "--burst", metavar="NAME", default="all", help="The slice or burst. Left out, all.")
@click.option(
    "--query",
    metavar="QUERY",
    help="Only the posts that match it. It is written as a measure's or a slice's.",
)
@click.option(
    "--where",
    multiple=True,
    metavar="VARIABLE=VALUE",
    help="Only the posts with this value, or with VARIABLE= those without one. Repeat it for more values or variables.",
)
@click.option("--from", type=_DAY, metavar="DAY", help="Only from this day on, as in 2020-03-01.")
@click.option("--to", type=_DAY, metavar="DAY", help="Only up to this day, which is included.")
@click.option("--with-seed", is_flag=True, help="Only the posts that hold one of the study's seeds.")
@click.option(
    "--series",
    nargs=2,
    metavar="NAME OTHER",
    help="With --pair, in place of a slice: a source, community or group, as it was compared with another.",
)
@click.option("--word", metavar="WORD", help="The texts that hold a word.")
@click.option("--pair", nargs=2, metavar="WORD WORD", help="The texts that hold two words within the radius.")
@click.option(
    "--meaning", metavar="WORD", help="A word's uses in the texts on which its meaning was studied."
)
@click.option(
    "--marker",
    metavar="TERM",
    help="The posts that hold a burst's marking word or phrase. It also takes the slice BURST-reference.",
)
@click.option("--measure", metavar="NAME", help="The posts that a measure says yes of.")
@click.option(
    "--theme", metavar="N", help="The posts of one of the slice's themes, by its number or its name."
)
@click.option(
    "--branch",
    type=int,
    metavar="N",
    help="The posts that hold any term under a branch of the slice's tree, as theme_branches numbers them.",
)
@click.option("--domain", metavar="SEED", help="The posts that belong to a seed's domain, with their scores.")
@click.option(
    "--without-seed", is_flag=True, help="With --domain, those that a search for the seed would miss."
)
@click.option("--subtheme", type=int, metavar="N", help="With --domain, those of one of its subthemes.")
@click.option(
    "--barrier",
    metavar="NAME",
    help="The articles of the events that have several publishers, with each event's label at this barrier.",
)
@click.option(
    "--label",
    metavar="LABEL",
    help="With --barrier, the events of one label of barrier_counts, such as crossing or single.",
)
@click.option("--category", metavar="NAME", help="With --barrier, the events of one category.")
@click.option(
    "--between",
    nargs=2,
    metavar="VALUE VALUE",
    help="With --barrier, the events whose label these two countries, languages or alignments decided, as in GB US.",
)
@click.option(
    "--distinct",
    is_flag=True,
    help="Count a slice, word or pair as the tests of change do: a post's fields together, and its copies once.",
)
@click.option(
    "--per",
    type=click.Choice(["post", "text", "use"]),
    help="For a word or pair: a row for each post, distinct text or use. Left out, for what the tables count.",
)
@click.option(
    "--sample",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Only a random N, drawn as the report draws them.",
)
@click.option("--count", is_flag=True, help="Print only the number of rows.")
@click.option(
    "--format", "output", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)
@click.option("--frozen", metavar="NAME", help="Read the result that was frozen under this name.")
def command(
    folder: Path,
    per: Literal["post", "text", "use"] | None,
    sample: int | None,
    count: bool,
    output: str,
    frozen: str | None,
    **asked: Any,
) -> None:
    """List the posts behind a burst, query, word, pair, theme, share or barrier, in order of time.

    There are as many rows as the tables and the report count. With only a slice, these are all its posts.
    """
    from wordtide.display.reading import Reader
    from wordtide.report.posts.finder import Finder
    from wordtide.report.posts.naming import selection_from
    from wordtide.report.posts.options import Options

    options = {
        name.replace("_", "-"): value.date() if isinstance(value, datetime) else value
        for name, value in asked.items()
    }
    study, connection = _up_to_date_tables(folder, frozen, Options.read(options).tables)
    with connection:
        selection, reader = selection_from(study, connection, options), Reader(study, connection)
        if per not in (None, "post") and selection.is_of_posts:
            raise UserError(f"A {selection.kind} is counted in posts. Leave out --per.")
        finder, weight = Finder(reader.study, connection), study.settings.pairs.weight
        rows = finder.listing(selection, per or selection.unit(weight), sample)
        notes = [reader.forgetting]
        if selection.kind == "measure":
            notes += reader.names("SELECT notice FROM measures WHERE measure = $1", *selection.words)
        for note in filter(None, notes):
            say(f"Note: {note}", err=True)
        if count:
            say(str(len(rows)))
            return
        times = rows["posted_at"].dt.convert_time_zone(study.settings.timezone).dt.strftime("%+")
        print_rows(rows.columns, rows.with_columns(times).rows(), output)
        say(f"In {_place(selection)}: {finder.total(selection).told(selection, weight)}.", err=True)
        counts_fields = selection.unit(weight) == "text" and not selection.distinct
        if counts_fields and reader.exists("FROM tokens WHERE len(texts) > 1"):
            say(
                "Each field of a post is a text. To count as the tests of change do, add --distinct.",
                err=True,
            )


def _place(selection: "Selection") -> str:
    name, against = selection.slice, selection.against
    place = f"the slice {name}" if against is None else f"{name}, as compared with {against}"
    return f"{place}, within those limits" if any(selection.limits) else place


def _up_to_date_tables(
    folder: Path, frozen: str | None, tables: list[str]
) -> tuple["Study", "DuckDBPyConnection"]:
    """The tables, with the settings that they were made under. Other settings would pick other posts."""
    from wordtide.assets.refresh import require_up_to_date, steps_for
    from wordtide.core.study import study_folder
    from wordtide.resources.catalog import Catalog
    from wordtide.resources.frozen import frozen_folder, frozen_study
    from wordtide.resources.results import Results
    from wordtide.resources.warehouse import Warehouse
    from wordtide.settings import load_study
    from wordtide.tables import TABLES

    results = Results(folder, frozen)
    if frozen is not None:
        study = frozen_study(frozen_folder(study_folder(folder), frozen))
        if missing := sorted(set(tables) - set(results.tables)):
            raise UserError(f"The result {frozen!r} has no table {missing[0]}.")
    else:
        study = load_study(folder)
        catalog = Warehouse(study.folder).catalog()
        require_up_to_date(study, catalog, steps_for(tables), folder=quoted(folder), outside=False)
    with warnings.catch_warnings(action="ignore"):
        connection = results.connect()
    # A table that is newer than a frozen result is there, and empty.
    Catalog().create_views(connection, study.folder, TABLES.keys() - set(results.tables))
    return study, connection
