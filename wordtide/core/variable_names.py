"""What a variable may be called."""

import re
from typing import Annotated

from pydantic import AfterValidator

BUILT_IN_VARIABLES = ("source", "community")
# No variable, since no table may be by author. A table can be joined on it all the same.
AUTHOR = "author"
NAME_PATTERN = r"[^\W\d][\w-]*"


def checked_variable_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError("a variable's name starts with a letter, and may hold letters, digits, '_' and '-'.")
    if name in (*BUILT_IN_VARIABLES, AUTHOR):
        raise ValueError(f"every post has its own {name!r}. Give the variable another name.")
    return name


def as_variable_name(written: str) -> str:
    """A name for the variable that a column or a folder gives, as `news_desk` for `News Desk`. It may be empty."""
    name = re.sub(r"[\W_]+", "_", written.lower()).strip("_")[:40].lstrip("0123456789_")
    return f"own_{name}" if name in (*BUILT_IN_VARIABLES, AUTHOR) else name


VariableName = Annotated[str, AfterValidator(checked_variable_name)]
