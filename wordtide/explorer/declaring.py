"""How a module under `answers/` offers a function to the page, under the function's name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from inspect import signature
from pkgutil import iter_modules
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wordtide.core.errors import UserError

_F = TypeVar("_F", bound=Callable[..., Any])


class Asked(BaseModel):
    """The parameters of a request."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Download:
    """An answer that is a file."""

    name: str
    content: bytes
    media_type: str = "application/octet-stream"


class Declared(NamedTuple):
    function: Callable[..., Any]
    parameters: type[BaseModel]

    def read(self, body: bytes) -> BaseModel:
        try:
            return self.parameters.model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            key, told = (
                ".".join(map(str, first["loc"])),
                first["msg"].removeprefix("Value error, ").rstrip("."),
            )
            raise UserError(f"{key}: {told}." if key else f"{told}.") from None


_DECLARED: dict[tuple[str, str], Declared] = {}


def _declare(kind: str, function: _F) -> _F:
    if (kind, function.__name__) in _DECLARED:
        raise TypeError(f"Two functions are offered as {function.__name__}.")
    _, asked, *_ = signature(function, eval_str=True).parameters.values()
    _DECLARED[kind, function.__name__] = Declared(function, asked.annotation)
    return function


def answer(function: _F) -> _F:
    """Offer `function(snapshot, asked)` to `ask`. It returns what JSON can hold, or a `Download`."""
    return _declare("ask", function)


def change(function: _F) -> _F:
    """Offer `function(snapshot, asked, edit)` to `save`. It says in a sentence what it has put in the `Edit`."""
    return _declare("save", function)


def coding(function: _F) -> _F:
    """Offer a function that may write under `coding/`. It gets the newest snapshot, and no refresh follows."""
    return _declare("coding", function)


@cache
def declared() -> dict[tuple[str, str], Declared]:
    """By kind and name, all that the modules under `answers/` offer."""
    package = import_module("wordtide.explorer.answers")
    for module in iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    return _DECLARED
