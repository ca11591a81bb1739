"""The code that a step runs, as a fingerprint: its Python, its SQL, its tables' columns and its libraries' versions.

All of it is found from the source, since a version or a list kept by hand would one day be forgotten. Nothing is
imported for that, so a run with nothing to do loads no method.
"""

import ast
import re
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from wordtide import dbt_like_sql
from wordtide.assets.step import Step
from wordtide.core.fingerprint import CODE_SUFFIXES, PACKAGE, fingerprint
from wordtide.tables import TABLES

# Such a module serves many steps, so a step counts only the definitions in it that it uses.
_BY_DEFINITION = re.compile(r"wordtide\.(assets\.\w+|(core|analysis)\..*settings)")
# These gather every analysis' declarations. A step counts its own tables, and its settings by their values.
_GATHERING = {"wordtide.tables", "wordtide.settings"}
# These fetch, schedule, lock and check, and change no row.
_SHAPE_NO_RESULT = {
    *("dagster", "distributed", "filelock", "pydantic", "pydantic_core"),
    *("requests", "threadpoolctl", "tomlkit", "urllib3"),
}
# Where a module's name is not that of the package that decides what it does.
_DISTRIBUTIONS = {
    "Stemmer": ["PyStemmer"],
    "yaml": ["PyYAML"],
    "sklearn": ["scikit-learn"],
    "zoneinfo": ["tzdata"],
    "wordfreq": ["wordfreq", "regex"],
}
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
_MODEL_CALL = re.compile(r"""\b(?:model|frame|render|render_with)\(\s*"(\w+)\"""")
_DATA_FILE = re.compile(r'"([\w-]+\.[a-z]+)"')


class Piece(NamedTuple):
    """A file, a library, a SQL model, or one definition in a file of steps or of settings."""

    kind: str
    name: str


class _Content(NamedTuple):
    digest: str
    uses: frozenset[Piece] = frozenset()


@cache
def own_code(step: Step) -> str:
    """A fingerprint of all that `pieces_of` finds, and of the columns of the step's tables."""
    columns = [
        (TABLES[name].key, [(column.name, column.type, column.computed) for column in TABLES[name].columns])
        for name in step.tables
    ]
    digests = sorted((piece, _content(piece).digest) for piece in pieces_of(step))
    # Python's version decides what a letter is.
    return fingerprint(digests, columns, sys.version_info[:2])


def pieces_of(step: Step) -> set[Piece]:
    """The step's function, its models and the files that it loads, with all that those use in turn."""
    loaded = (
        path for pattern in step.loads for path in PACKAGE.glob(pattern) if path.suffix in CODE_SUFFIXES
    )
    waiting = [
        Piece("definition", f"{step.build.__module__}.{step.build.__name__}"),
        *(Piece("model", name) for name in step.models),
        *map(_file, loaded),
    ]
    found = set(waiting)
    while waiting:
        new = _content(waiting.pop()).uses - found
        found |= new
        waiting += new
    return found


@cache
def _content(piece: Piece) -> _Content:
    match piece.kind:
        case "library":
            return _Content(_version(piece.name))
        case "model":
            inlined = (Piece("model", name) for name in dbt_like_sql.refs(piece.name) - TABLES.keys())
            return _Content(_digest(dbt_like_sql.models()[piece.name]), frozenset(inlined))
        case "definition":
            module, _, name = piece.name.rpartition(".")
            return _definitions(module)[name]
    path = PACKAGE / piece.name
    text = path.read_text("utf-8")
    return _Content(_digest(text), frozenset(_named_in(text, path) if path.suffix == ".py" else ()))


@cache
def _definitions(module: str) -> dict[str, _Content]:
    """What each name at the top of a module stands for. An imported name only leads on."""
    path = _path_of(module)
    text = path.read_text("utf-8")
    lines, nodes, found = text.split("\n"), dict[str, ast.stmt](), dict[str, _Content]()
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                origin = (
                    (node.module or "", alias.name) if isinstance(node, ast.ImportFrom) else (alias.name, "")
                )
                found[alias.asname or alias.name.partition(".")[0]] = _Content(
                    "", frozenset(_imported(*origin))
                )
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            nodes[node.name] = node
        else:
            nodes |= dict.fromkeys(_names_in(node, ast.Store), node)
    for name, node in nodes.items():
        # A step's settings count by their values, so of a table of keys only the methods are code.
        keys = node.body if isinstance(node, ast.ClassDef) and module.endswith("settings") else None
        code = [node] if keys is None else [part for part in keys if isinstance(part, ast.FunctionDef)]
        source = "\n".join(_source_of(part, lines) for part in code)
        named = _names_in(node, ast.Load) & (nodes.keys() | found.keys())
        siblings = (Piece("definition", f"{module}.{other}") for other in named)
        found[name] = _Content(_digest(source), frozenset([*siblings, *_named_in(source, path)]))
    return found


def _source_of(node: ast.stmt, lines: list[str]) -> str:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(lines[first - 1 : node.end_lineno])


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {
        inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name) and isinstance(inner.ctx, use)
    }


def _named_in(source: str, path: Path) -> Iterator[Piece]:
    """What some Python imports, the models that it renders, and the files beside it that it names."""
    for module, names, plain in _IMPORT.findall(source):
        for name in re.findall(r"(?:^|[(,])\s*(\w+)", names) or [""]:
            yield from _imported(module or plain, name)
    yield from (Piece("model", name) for name in _MODEL_CALL.findall(source) if name in dbt_like_sql.models())
    yield from (
        _file(path.parent / name) for name in _DATA_FILE.findall(source) if (path.parent / name).is_file()
    )


@cache
def _imported(module: str, name: str) -> list[Piece]:
    top = module.partition(".")[0]
    if top != "wordtide":
        shapes_nothing = top in _SHAPE_NO_RESULT or top in sys.stdlib_module_names
        return [
            Piece("library", library) for library in _DISTRIBUTIONS.get(top, [] if shapes_nothing else [top])
        ]
    if (submodule := _path_of(f"{module}.{name}")).is_file():
        return [_file(submodule)]
    if _BY_DEFINITION.fullmatch(module):
        return [Piece("definition", f"{module}.{name}")]
    return [] if module in _GATHERING else [_file(_path_of(module))]


@cache
def _path_of(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if (path / "__init__.py").is_file() else path.with_suffix(".py")


@cache
def _file(path: Path) -> Piece:
    return Piece("file", path.relative_to(PACKAGE).as_posix())


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:  # An extra's.
        return ""
