"""The parameters that several answers take."""

from typing import Any

from pydantic import Field

from wordtide.explorer.declaring import Asked

MOST_ROWS = 500


class OfSelection(Asked):
    selection: dict[str, Any] = {}
    """The options of `wordtide posts`."""


class Paged(OfSelection):
    offset: int = Field(0, ge=0, le=10**12)
    limit: int = Field(50, ge=1, le=MOST_ROWS)
