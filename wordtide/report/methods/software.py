"""What it takes to repeat the run: the version, the preset, each departure from it, and the random seed."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, Literal, get_args, get_origin

from wordtide.analysis.meaning.settings import Meaning
from wordtide.core.capacity import OPERATIONAL
from wordtide.core.section import Section
from wordtide.core.wording import counted
from wordtide.display.phrases import declared_slices
from wordtide.display.reading import Reader

# These say where a table is and how it is written, which is no part of a method.
_ABOUT_FILES = {"path", "sheet", "encoding", "decimal", "contact", "barriers.publishers.columns"}
_SLICES = {"cascade.slice", "meaning.follow"}
_WORDS = {"meaning.words", "themes.keywords", "axes.shipped"}


def software(reader: Reader) -> Iterator[str]:
    settings = reader.settings
    yield (
        f"All analyses were run with Wordtide {_version(reader)}, under its “{settings.preset}” preset and with "
        f"the random seed {settings.random_seed}."
    )
    overrides = [
        line
        for name, section in settings
        if isinstance(section, Section) and name not in {*OPERATIONAL, "sensitivity", "figures"}
        for line in _overrides(reader, name, section)
    ]
    if overrides:
        yield f"These settings differed from the preset's: {'; '.join(overrides)}."
    else:
        yield "No setting of the analyses differed from the preset's."
    if not settings[Meaning].exact and reader.exists("FROM word_vectors"):
        yield "The word2vec models of meaning were trained on all cores, so their vectors can vary between runs."


def _version(reader: Reader) -> str:
    # `forget` renders a frozen report anew, perhaps under a later release than made its tables.
    return str(reader.frozen_record["versions"]["wordtide"]) if reader.frozen_record else version("wordtide")


def _overrides(reader: Reader, path: str, section: Section) -> Iterator[str]:
    """Each key of a section that differs from the preset, with its value unless that could be a name or a path."""
    preset = section.PAPER if reader.settings.preset == "paper" else {}
    for name, field in type(section).model_fields.items():
        key, value = f"{path}.{name}", getattr(section, name)
        if _ABOUT_FILES & {name, key}:
            continue
        if isinstance(value, Section):
            yield from _overrides(reader, key, value)
        elif value == preset.get(name, field.default):
            continue
        elif key in _SLICES:
            names = [value] if isinstance(value, str) else value
            yield f"{key} = {', '.join(declared_slices(reader).get(given, given) for given in names)}"
        elif key in _WORDS or _is_choice(field.annotation) or _is_number(value):
            yield f"{key} = {json.dumps(value, ensure_ascii=False)}"
        else:
            yield f"{key} ({'our own' if isinstance(value, str) else counted(len(value), 'entry', 'entries')})"


def _is_choice(annotation: Any) -> bool:
    """Whether its values are Wordtide's own words. Any other text may be a name or a path."""
    return get_origin(annotation) is Literal or any(map(_is_choice, get_args(annotation)))


def _is_number(value: object) -> bool:
    return all(map(_is_number, value)) if isinstance(value, list) else isinstance(value, int | float)


PARAGRAPHS = {"Software": software}
