"""Every key of study.toml, put together from the analyses, and a study loaded with them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError, create_model

from wordtide.analysis import modules_named
from wordtide.core.errors import UserError
from wordtide.core.figure_settings import FigureKeys, Figures
from wordtide.core.review import REVIEW_FILE, ReviewFile
from wordtide.core.settings import Settings
from wordtide.core.study import SETTINGS_FILE, Study, study_folder
from wordtide.core.user_files import read_toml

# What browsers and editors make of its name.
_MISNAMED_REVIEW = re.compile(r"review ?(\(\d+\)|-\d)\.toml|review\.toml\.(txt|toml)", re.IGNORECASE)


def load_study(given: str | Path) -> Study:
    folder = study_folder(given, writable=True)
    return Study(folder, parse_settings(read_toml(folder / SETTINGS_FILE)), _load_review(folder))


def _load_review(folder: Path) -> ReviewFile:
    for path in sorted(folder.iterdir()):
        if _MISNAMED_REVIEW.fullmatch(path.name):
            raise UserError(
                f"{path} would be ignored. Rename it to {REVIEW_FILE}, in place of any older one, or move it away."
            )
    path = folder / REVIEW_FILE
    return parse_review(read_toml(path) if path.exists() else {})


def parse_review(document: dict[str, Any]) -> ReviewFile:
    try:
        return ReviewFile.model_validate(document)
    except ValidationError as error:
        raise UserError(f"{REVIEW_FILE}: {_describe(error)}") from None


@cache
def study_settings() -> type[Settings]:
    """The model of study.toml: the shared keys, each analysis' `Keys`, and the figures'."""
    keys = [module.Keys for module in modules_named("settings").values() if hasattr(module, "Keys")]
    # Pydantic lists the fields of the last base first.
    return create_model("StudySettings", __base__=(FigureKeys, *reversed(keys)))


def parse_settings(document: dict[str, Any]) -> Settings:
    try:
        return study_settings().model_validate(document)
    except ValidationError as error:
        raise UserError(f"{SETTINGS_FILE}: {_describe(error)}") from None


def with_figures(study: Study, keys: Mapping[str, object]) -> Study:
    """The study with these keys of [figures] in place of its own."""
    try:
        figures = Figures.model_validate(study.settings[Figures].model_dump() | dict(keys))
    except ValidationError as error:
        raise UserError(_describe(error)) from None
    return replace(study, settings=study.settings.model_copy(update={"figures": figures}))


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    # Pydantic adds the members of a union, such as "list[str]", to the path.
    key = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
    if first["type"] == "value_error":
        return f"{key}: {first['ctx']['error']}" if key else str(first["ctx"]["error"])
    if key == "sources":
        return 'a study needs a source. Add [sources.NAME] with paths = ["your-export.csv"].'
    if first["type"] == "missing":
        return f"{key} is missing. Add it."
    if first["type"] in ("model_type", "dict_type"):
        return f"{key} must be a table. Write [{key}] with its keys on the lines below."
    return f"{key} = {first['input']!r} is not allowed. {first['msg'].replace('Input', 'It', 1)}."
