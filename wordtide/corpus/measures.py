"""The measures of a call, as a study would declare them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wordtide.core.errors import UserError
from wordtide.corpus.arguments import Document, plain, with_whole_paths


def declared_measures(given: Sequence[object], known: Document) -> Document:
    """Each by its name. A text is the name of one that is `known`, or else a query, which then gives the name."""
    measures: Document = {}
    for name, keys in _named(given, known):
        if measures.setdefault(name, keys) != keys:
            raise UserError(
                f'Two different measures are called {name!r}. Name them, as in {{"masks": "mask*"}}.'
            )
    return measures


def _named(given: Sequence[object], known: Document) -> Iterator[tuple[str, object]]:
    for one in given:
        if isinstance(one, Mapping):
            for name, keys in plain(one).items():
                yield name, with_whole_paths(keys, Path.cwd()) if isinstance(keys, dict) else {"query": keys}
        elif not isinstance(one, str):
            raise UserError(
                'A measure is a query, or a dict such as {"masks": "mask* OR n95"}, and this one is of type '
                f"{type(one).__name__}."
            )
        elif one in known:
            yield one, known[one]
        else:
            yield "_".join(re.findall(r"\w+", one)) or "query", {"query": one}
