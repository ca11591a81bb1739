"""A slice as a value that can be passed to a corpus' analyses."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

from wordtide.analysis.variables.values import NO_VALUE
from wordtide.core import settings
from wordtide.core.errors import UserError, did_you_mean
from wordtide.corpus.arguments import Document, plain
from wordtide.corpus.frames import source_name

_FIELDS = settings.Slice.model_fields
KEYWORDS = {field.alias or name: name for name, field in _FIELDS.items()}
"""By its key in a study, each limit's keyword. `from` can be none in Python."""


@dataclass(frozen=True)
class Slice:
    """A named set of posts, from `Corpus.slice`."""

    name: str
    keys: Document
    """Its limits, as a study would declare them."""


def declared_slice(name: object, limits: Mapping[str, object]) -> Slice:
    for keyword in limits.keys() - _FIELDS.keys():
        hint = did_you_mean(keyword, _FIELDS) or f" A slice takes: name, {', '.join(_FIELDS)}."
        raise UserError(f"There is no argument {keyword!r}.{hint}")
    keys = {_FIELDS[key].alias or key: plain(value) for key, value in limits.items() if value is not None}
    for key in keys.keys() & {"sources", "communities"}:
        names = keys[key] if isinstance(keys[key], list) else [keys[key]]
        # To a study an empty list means all, which a list that came out empty does not.
        if not names:
            raise UserError(f"`{key}` is empty. Name some, or leave it out.")
        keys[key] = [source_name(one) if key == "sources" else str(one) for one in names]
    if not isinstance(keys.get("where", {}), dict):
        raise UserError('`where` takes variables with their values, as in where={"party": "D"}.')
    if "where" in keys:
        keys["where"] = {variable: _with_blanks(values) for variable, values in keys["where"].items()}
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise UserError(f"name={name!r} is not allowed. It should be a text that is not empty.")
    if name is not None and not keys:
        raise UserError(
            f"The slice {name!r} has a name but no limit, so it would hold all posts. Add one, such as `query`. "
            "For a slice that has this name already, pass the name itself to the analysis."
        )
    return Slice(name or _described(keys), keys)


def _with_blanks(values: object) -> object:
    """A frame has None or NaN where a study says that there is no value."""
    if isinstance(values, list):
        return list(map(_with_blanks, values))
    return NO_VALUE if values is None or (isinstance(values, float) and isnan(values)) else values


def _described(keys: Document) -> str:
    days = " ".join(
        f"{word} {keys[end]}" for end, word in (("from", "since"), ("to", "until")) if end in keys
    )
    has_only_days = keys.keys() <= {"from", "to"}
    parts = [
        " + ".join(keys.get("sources", ())),
        " + ".join(keys.get("communities", ())),
        *(
            f"{variable} = {' + '.join(map(str, values if isinstance(values, list) else [values]))}"
            for variable, values in keys.get("where", {}).items()
        ),
        keys.get("query"),
        f"posts {days}" if days and has_only_days else days,
    ]
    return ", ".join(str(part) for part in parts if part) or "all posts"
