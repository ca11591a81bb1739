import glob
import os
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide.cli.output import quoted, say
from wordtide.core.errors import UserError, list_some

if TYPE_CHECKING:
    from wordtide.ingest.reader import Layout

# More paths than this are a shell's expansion of `*.csv`, and make one source.
_MOST_SOURCES = 8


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
    numbers, such as 2019.csv and 2020.csv, become one source.
    """
    from wordtide.cli.study_template import study_text
    from wordtide.core.seeds import spellings_of
    from wordtide.core.study import SETTINGS_FILE, parse_settings
    from wordtide.ingest.query import query_to_sql
    from wordtide.ingest.vocabulary import Vocabulary

    settings_path = folder / SETTINGS_FILE
    if folder.is_file():
        raise UserError(f"{folder} is a file. Name the study's folder first: wordtide init DIR PATH...")
    if settings_path.exists():
        raise UserError(f"{settings_path} exists already. Edit it, or name another folder.")
    query_to_sql(query, Vocabulary())
    Vocabulary().phrases_of([spelling for seed in seeds for spelling in spellings_of(seed)], "seeds")

    sources = _name_sources(folder, paths)
    described, problems = {}, []
    for name, patterns in sources.items():
        try:
            described[name] = _describe(folder, name, patterns)
        except _Unreadable as error:
            described[name] = []
            problems.append(str(error))
    text = study_text(sources, described, list(seeds), query)
    parse_settings(tomllib.loads(text))
    folder.mkdir(parents=True, exist_ok=True)
    settings_path.write_text(text, encoding="utf-8")
    if problems:
        # The fix is a line in study.toml, so the file is there to take it.
        raise UserError(
            f"{problems[0]}\n{settings_path} is written. Once it is mended: wordtide run {quoted(folder)}"
        )
    for name, lines in described.items():
        say(f"Source {name}")
        for line in lines:
            say(f"  {line}")
    say(f"Wrote {settings_path}. Next: wordtide run {quoted(folder)}")


class _Unreadable(Exception):
    """A file that exists, but needs a setting before it can be read."""


def _name_sources(folder: Path, paths: tuple[str, ...]) -> dict[str, list[str]]:
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in dict.fromkeys(Path(os.path.abspath(Path(given).expanduser())) for given in paths):  # noqa: PTH100
        stem = path.name if path.is_dir() else re.sub(r"\d+|[*?\[\]]|(\.[A-Za-z]\w*)+$", "", path.name)
        groups.setdefault((path.parent, stem), []).append(path)
    if len(groups) > _MOST_SOURCES and len({parent for parent, _ in groups}) == 1:
        groups = {(next(iter(groups))[0], ""): [path for group in groups.values() for path in group]}

    sources: dict[str, list[str]] = {}
    for (parent, stem), group in groups.items():
        alone = group[0].name.split(".")[0] if len(group) == 1 and _slug(stem) else stem
        name = base = _slug(alone) or _slug(parent.name) or "posts"
        while name in sources:
            name = f"{base}-{len(sources) + 1}" if name == base else f"{name}-"
        sources[name] = [_as_setting(folder, path) for path in group]
    return sources


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def _as_setting(folder: Path, path: Path) -> str:
    """Relative inside the study, which can then move with its files, and absolute elsewhere."""
    inside = Path(os.path.abspath(folder))  # noqa: PTH100
    if path.is_relative_to(inside):
        return path.relative_to(inside).as_posix()
    # Brackets in the names of the folders above a glob are no part of it.
    here = Path.cwd()
    if not path.exists() and path.is_relative_to(here):
        return f"{glob.escape(here.as_posix())}/{path.relative_to(here).as_posix()}"
    return path.as_posix()


def _describe(folder: Path, name: str, patterns: list[str]) -> list[str]:
    """What each of a source's files is taken for. Files of one layout are told together."""
    from wordtide.core.settings import Source
    from wordtide.ingest.files import find_files
    from wordtide.ingest.reader import inspect_file

    source = Source(paths=patterns)
    try:
        files = find_files(folder, name, source)
    except UserError as error:
        problem = str(error).removeprefix(f"sources.{name}: ").partition(" Correct `paths`")[0]
        raise UserError(f"{problem} Check the path.") from None
    layouts: dict[tuple[str, ...], list[str]] = {}
    for path in files:
        try:
            for part, layout in inspect_file(path, source).items():
                layouts.setdefault(_layout_lines(layout), []).append(
                    f"{path.name} ({part})" if part else path.name
                )
        except UserError as error:
            raise _Unreadable(str(error)) from None
    return [
        line for (kind, *roles), names in layouts.items() for line in (f"{list_some(names)}: {kind}", *roles)
    ]


def _layout_lines(layout: "Layout | UserError") -> tuple[str, ...]:
    if isinstance(layout, UserError):
        return ("passed over, as it is no table of posts",)
    lines = [", ".join(filter(None, (layout.format, layout.encoding)))]
    lines += [f"  {role:<10} {', '.join(columns)}" for role, columns in layout.columns.items()]
    if layout.unused:
        lines.append(f"  {'not used':<10} {list_some(list(layout.unused), 6)}")
    return tuple(lines)
