import warnings
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import click

from wordtide.cli.output import print_rows, quoted, say
from wordtide.core.errors import UserError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from wordtide.core.study import Study
    from wordtide.display.selection import Kind

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("posts")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--slice", "--burst", "name", metavar="NAME", default="all", help="The slice or burst. Left out, all."
)
@click.option(
    "--where",
    multiple=True,
    metavar="VARIABLE=VALUE",
    help="Only the posts with this value, or with VARIABLE= those without one. Repeat it for more values or variables.",
)
@click.option(
    "--from", "first_day", type=_DAY, metavar="DAY", help="Only from this day on, as in 2020-03-01."
)
@click.option("--to", "last_day", type=_DAY, metavar="DAY", help="Only up to this day, which is included.")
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
@click.option("--theme", type=int, metavar="N", help="The posts of one of the slice's themes.")
@click.option("--domain", metavar="SEED", help="The posts that belong to a seed's domain, with their scores.")
@click.option(
    "--without-seed", is_flag=True, help="With --domain, those that a search for the seed would miss."
)
@click.option("--subtheme", type=int, metavar="N", help="With --domain, those of one of its subthemes.")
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
    name: str,
    where: tuple[str, ...],
    first_day: datetime | None,
    last_day: datetime | None,
    series: tuple[str, str] | None,
    without_seed: bool,
    distinct: bool,
    subtheme: int | None,
    per: Literal["post", "text", "use"] | None,
    sample: int | None,
    count: bool,
    output: str,
    frozen: str | None,
    **asked: Any,
) -> None:
    """List the posts behind a burst, word, pair, theme or share, in order of time.

    There are as many rows as the tables and the report count. With only a slice, these are all its posts.
    """
    from wordtide.analysis.profiles.reference import SUFFIX
    from wordtide.analysis.variables.values import VARIABLE_TABLES, check_values
    from wordtide.display.reading import Reader
    from wordtide.report.posts.finder import Finder
    from wordtide.report.posts.naming import TABLES_NEEDED, limits_named, selection_named

    given = {kind: value for kind, value in asked.items() if value is not None}
    if len(given) > 1:
        raise UserError(f"Give only one of {' and '.join(f'--{kind}' for kind in given)}.")
    if (subtheme is not None or without_seed) and "domain" not in given:
        raise UserError(f"{'--without-seed' if without_seed else '--subtheme'} needs --domain SEED.")
    if series and ("pair" not in given or name != "all"):
        raise UserError("--series needs --pair WORD WORD, and takes the place of --slice.")
    if distinct and given.keys() - {"word", "pair"}:
        raise UserError("--distinct takes a slice, with --word or --pair or alone.")
    limits = limits_named(where, first_day, last_day)
    if any(limits) and "meaning" in given:
        raise UserError("--meaning takes a whole slice. Declare one in place of --where, --from and --to.")
    name, against = series or (name, None)
    kind, value = cast("tuple[Kind, Any]", next(iter(given.items()), ("slice", None)))
    needed = ["reframing_tests"] if series else ["distinct_posts"] if distinct else TABLES_NEEDED[kind]
    of_reference = TABLES_NEEDED["marker"] if name.endswith(SUFFIX) else []
    study, connection = _up_to_date_tables(
        folder, frozen, [*needed, *of_reference, *(VARIABLE_TABLES if where else ())]
    )
    with connection:
        check_values(study, connection, "--where", limits.values)
        finder, weight = Finder(study, connection), study.settings.pairs.weight
        selection = selection_named(study, connection, kind, name, value, subtheme, against)
        selection = selection._replace(
            without_seed=without_seed,
            distinct=distinct or (bool(series) and weight == "texts"),
            limits=limits,
        )
        if per not in (None, "post") and selection.is_of_posts:
            raise UserError(f"A {kind} is counted in posts. Leave out --per.")
        rows = finder.listing(selection, per or selection.unit(weight), sample)
        if forgetting := Reader(study, connection).forgetting:
            say(f"Note: {forgetting}", err=True)
        if kind == "measure":
            for notice in Reader(study, connection).names(
                "SELECT notice FROM measures WHERE measure = $1", value
            ):
                say(f"Note: {notice}", err=True)
        if count:
            say(str(len(rows)))
            return
        times = rows["posted_at"].dt.convert_time_zone(study.settings.timezone).dt.strftime("%+")
        print_rows(rows.columns, rows.with_columns(times).rows(), output)
        place = f"{name}, as compared with {against}" if series else f"the slice {selection.slice}"
        place += ", within those limits" if any(limits) else ""
        say(f"In {place}: {finder.total(selection).told(selection, weight)}.", err=True)
        counts_fields = selection.unit(weight) == "text" and not selection.distinct
        if counts_fields and connection.sql("FROM tokens WHERE len(texts) > 1 LIMIT 1").fetchall():
            say(
                "Each field of a post is a text. To count as the tests of change do, add --distinct.",
                err=True,
            )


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
