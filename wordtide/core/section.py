"""What every table of study.toml has in common."""

import re
from datetime import date
from typing import Annotated, Any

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


Names = Annotated[list[str], BeforeValidator(_one_or_several)]
WordList = list[str] | str
Day = Annotated[date, BeforeValidator(_unquoted)]


class Section(BaseModel):
    """A table of study.toml. Values are strict, so that `radius = true` is no radius of 1."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in keys:
                hint = did_you_mean(key, keys) or f" The keys here are: {', '.join(keys)}."
                raise ValueError(f"unknown key {key!r}.{hint}")
        return given
