import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide.cli.output import quoted, say
from wordtide.core.errors import UserError, list_some

if TYPE_CHECKING:
    from wordtide.cli.init_sources import FoundSource
    from wordtide.ingest.reader import Layout


@click.command("init")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--seed",
    "seeds",
    multiple=True,
    metavar="WORD",
    help="A word, a phrase or 'spelling OR spelling' whose domain to find. Repeatable.",
)
@click.option(
    "--query", default="", metavar="Q", help="Analyse only the posts that match, as in 'ebola AND vaccin*'."
)
def command(folder: Path, paths: tuple[str, ...], seeds: tuple[str, ...], query: str) -> None:
    """Look at exports, and write a commented DIR/study.toml for them.

    A PATH is a file, a folder or a glob, and becomes a source. Files whose names differ only in their
    numbers, such as 2019.csv and 2020.csv, become one source. So do files of one layout that share posts.

    Like folders, such as states/ohio and states/texas, become a variable, as do columns such as a party or a section.
    """
    from wordtide.cli.init_sources import find_sources
    from wordtide.cli.init_variables import kept_variables, offered_lines, told_lines
    from wordtide.cli.study_template import study_text
    from wordtide.core.seeds import spellings_of
    from wordtide.core.study import SETTINGS_FILE
    from wordtide.ingest.query import query_to_sql
    from wordtide.ingest.words.vocabulary import Vocabulary
    from wordtide.settings import parse_settings

    settings_path = folder / SETTINGS_FILE
    if folder.is_file():
        raise UserError(f"{folder} is a file. Name the study's folder first: wordtide init DIR PATH...")
    if settings_path.exists():
        raise UserError(f"{settings_path} exists already. Edit it, or name another folder.")
    query_to_sql(query, Vocabulary())
    Vocabulary().phrases_of([spelling for seed in seeds for spelling in spellings_of(seed)], "seeds")

    sources = find_sources(folder, paths)
    # Words of the posts stay out of study.toml, where `forget` could not reach them.
    described = {name: _describe(source, with_words=False) for name, source in sources.items()}
    text = study_text(
        {name: source.paths for name, source in sources.items()},
        described,
        list(seeds),
        query,
        headers={name: source.header for name, source in sources.items() if source.header},
        offers={name: offered_lines(folder, source) for name, source in sources.items()},
        kept=[variable for source in sources.values() for variable in kept_variables(source)],
    )
    parse_settings(tomllib.loads(text))
    folder.mkdir(parents=True, exist_ok=True)
    settings_path.write_text(text, encoding="utf-8")
    if problems := [problem for source in sources.values() for problem in source.problems]:
        # The fix is a line in study.toml, so the file is there to take it.
        raise UserError(
            f"{problems[0]}\n{settings_path} is written. Once it is mended: wordtide run {quoted(folder)}"
        )
    for name, source in sources.items():
        say(f"Source {name}")
        if source.header:
            say("  No header was found, so the columns are named by their place. See `header` in study.toml.")
        for line in [*_describe(source, with_words=True), *told_lines(source)]:
            say(f"  {line}")
    say(f"Wrote {settings_path}. Next: wordtide run {quoted(folder)}")


def _describe(source: "FoundSource", *, with_words: bool) -> list[str]:
    """What each of a source's files is taken for. Files of one layout are told together."""
    names: dict[tuple[str, ...], list[str]] = {}
    words: dict[tuple[str, ...], tuple[str, ...]] = {}
    for name, layout in source.layouts:
        lines = _layout_lines(layout)
        names.setdefault(lines, []).append(name)
        if with_words and not isinstance(layout, UserError) and layout.accented:
            words.setdefault(lines, layout.accented)
    told = []
    for lines, files in names.items():
        told += [f"{list_some(files)}: {lines[0]}", *lines[1:]]
        if lines in words:
            told.append(f"  {'accents':<10} {', '.join(words[lines])}")
    return told


def _layout_lines(layout: "Layout | UserError") -> tuple[str, ...]:
    if isinstance(layout, UserError):
        return ("passed over, as it is no table of posts",)
    lines = [", ".join(filter(None, (layout.format, layout.encoding)))]
    lines += [f"  {role:<10} {', '.join(columns)}" for role, columns in layout.columns.items()]
    if layout.unused:
        lines.append(f"  {'not used':<10} {list_some(list(layout.unused), 6)}")
    return tuple(lines)
