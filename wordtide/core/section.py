"""What every table of study.toml has in common."""

import re
from datetime import date
from typing import Annotated, Any, ClassVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from wordtide.core.errors import did_you_mean


def _one_or_several(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _unquoted(value: object) -> object:
    # TOML has dates of its own, but people quote them.
    return (
        date.fromisoformat(value)
        if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
        else value
    )


def _as_cells(value: object) -> object:
    """A variable's values are texts, but nobody quotes the 1 of `wave = 1`."""
    values = value if isinstance(value, list) else [value]
    return [str(one) if isinstance(one, int | float | date) else one for one in values]


Names = Annotated[list[str], BeforeValidator(_one_or_several)]
Values = Annotated[list[str], BeforeValidator(_as_cells)]
WordList = list[str] | str
Day = Annotated[date, BeforeValidator(_unquoted)]


class Section(BaseModel):
    """A table of study.toml. Values are strict, so that `radius = true` is no radius of 1."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", use_attribute_docstrings=True)

    PAPER: ClassVar[dict[str, Any]] = {}
    """The defaults are those of the careful preset. This is what the paper's preset changes."""

    @classmethod
    def with_paper_defaults(cls, written: Any) -> Any:
        """A table as it was written, over the paper's defaults. An analysis that is off stays off."""
        if not isinstance(written, dict):
            return written
        inner = {
            name: section.with_paper_defaults(written.get(name, {}))
            for name, field in cls.model_fields.items()
            if isinstance(field.default, Section) or name in written
            if get_origin(field.annotation) not in (dict, list)
            for section in sections_in(field.annotation)
        }
        return cls.PAPER | written | inner

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in keys:
                hint = did_you_mean(key, keys) or f" The keys here are: {', '.join(keys)}."
                raise ValueError(f"unknown key {key!r}.{hint}")
        return given


def sections_in(annotation: object) -> list[type[Section]]:
    """The kinds of table that a key of this type can hold."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return [annotation]
    return [found for argument in get_args(annotation) for found in sections_in(argument)]
