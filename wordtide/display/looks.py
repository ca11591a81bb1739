"""The colour and the dashes of each group, the same in every figure. The dashes tell lines apart in grey print."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import duckdb

from wordtide.core.errors import did_you_mean
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.core.wording import visible
from wordtide.display.colour_distance import distance
from wordtide.display.palette import GROUPS, MUTED

_BLUE, _RED = "#0061a8", "#cc3311"
# Readers take red and blue for parties, so a group gets those only if its name asks for them.
_NAMED = {
    _BLUE: ("blue", "dem", "dems", "democrat", "democrats", "democratic", "democratic party", "tory"),
    _RED: ("red", "gop", "republican", "republicans", "republican party", "labour"),
    GROUPS[2]: ("green", "greens"),
    GROUPS[6]: ("purple",),
    GROUPS[1]: ("yellow", "orange"),
}
# These mean a party only beside each other.
_BLUE_AND_RED = (("d", "r"), ("dem", "rep"), ("conservative", "labour"), ("con", "lab"))
# Seven, against eight colours, so that two groups of one colour differ in these.
_DASHES = ((), (3.5, 1.5), (1, 1.3), (5, 1.3, 1, 1.3), (8, 2), (1, 1.2, 1, 3.5), (5, 1.2, 1, 1.2, 1, 1.2))
_LEAST_DISTANCE, _MOST_VALUES = 10, 200
# Among very many values, "red" is no party, and takes no colour from the largest.
_LARGEST = 12


class Look(NamedTuple):
    colour: str
    dashes: tuple[float, ...] = ()
    group: tuple[str, str] | None = None
    """The variable and the value under which study.toml can set its colour."""


PLAIN, WITHOUT_VALUE = Look(GROUPS[0]), Look(MUTED, (1.5, 3))


def look_at(place: int) -> Look:
    """For a series that is no group, by its place in a figure."""
    return Look(GROUPS[place % len(GROUPS)], _DASHES[place % len(_DASHES)])


def told_apart(looks: Sequence[Look], *, has_dashes: bool = True) -> list[Look]:
    """For one figure. Among many groups two can look alike, and then the later takes a look that is still free."""

    def sign(look: Look) -> object:
        return look[:2] if has_dashes else look.colour

    apart: list[Look] = []
    for look in looks:
        taken = {sign(other) for other in (*looks, *apart)}
        free = (
            spare for spare in map(look_at, range(len(GROUPS) * len(_DASHES))) if sign(spare) not in taken
        )
        apart.append(next(free, look)._replace(group=look.group) if sign(look) in map(sign, apart) else look)
    return apart


def looks_of(values: Sequence[str], chosen: Mapping[str, str] | None = None) -> dict[str, Look]:
    """For a variable's values, the largest group first. The others keep clear of the `chosen` colours."""
    names = {value: _folded(value) for value in values}
    largest = list(names.values())[:_LARGEST]
    meant = {name: colour for colour, spellings in _NAMED.items() for name in spellings if name in largest}
    for blue, red in _BLUE_AND_RED:
        if blue in largest and red in largest:
            meant |= {blue: _BLUE, red: _RED}
    parties = [meant[name] for name in names.values() if name in meant]
    free = cycle(_clear_of(parties))
    usual = [meant.get(name) or next(free) for name in names.values()]
    own = {_folded(value): colour for value, colour in (chosen or {}).items()}
    # To set one colour moves no other, but for one that is then too close. That takes the least used.
    clear = _clear_of([*parties, *(own[name] for name in names.values() if name in own)])
    uses = Counter(colour for name, colour in zip(names.values(), usual, strict=True) if name not in own)
    looks = {}
    for (value, name), colour, dashes in zip(names.items(), usual, cycle(_DASHES)):
        if name not in own and name not in meant and colour not in clear:
            colour = min(clear, key=uses.__getitem__)
            uses[colour] += 1
        looks[value] = Look(own.get(name, colour), dashes)
    return looks


def _clear_of(colours: Iterable[str]) -> Sequence[str]:
    taken = set(colours)
    clear = [one for one in GROUPS if all(distance(one, other) >= _LEAST_DISTANCE for other in taken)]
    return clear if len(clear) > 1 else GROUPS


class Looks:
    """Those of a study's groups. They follow from the groups' sizes in all posts, and so from no one figure."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, chosen: Mapping[str, Mapping[str, str]]
    ) -> None:
        self._chosen = chosen
        self._values: dict[str, list[str]] = dict(
            connection.execute(
                "SELECT variable, list(value ORDER BY posts DESC, value) FROM variable_values "
                "WHERE value IS NOT NULL GROUP BY variable ORDER BY variable"
            ).fetchall()
        )
        self._looks: dict[str, dict[str, Look]] = {}

    def of(self, variable: str | None, value: str | None, place: int = 0) -> Look:
        """A small group among very many has no look of its own, and takes that of its `place` in the figure."""
        if variable is None:
            return look_at(place)
        if value is None:
            return WITHOUT_VALUE
        return self._of(variable).get(value, look_at(place))._replace(group=(variable, value))

    def of_series(self, name: str, place: int = 0) -> Look:
        """A series of the leads is a source, a community, a group as in `party = D`, or from outside."""
        variable, _, value = name.partition(" = ")
        for group in (("source", name), ("community", name), (variable, value)):
            if group[1] in self._values.get(group[0], ()):
                return self.of(*group, place)
        return look_at(place)

    def for_script(self, *, is_live: bool) -> dict[str, object]:
        """A file draws only sources and communities in the browser."""
        return {
            "plain": [look_at(place)[:2] for place in range(len(GROUPS) * len(_DASHES) if is_live else 24)],
            "none": WITHOUT_VALUE[:2],
            "groups": [
                [variable, value, *look[:2]]
                for variable in self._values
                if is_live or variable in BUILT_IN_VARIABLES
                for value, look in self._of(variable).items()
            ],
        }

    def unused(self) -> Iterator[str]:
        """A sentence for each colour of study.toml that is no group's."""
        for variable, colours in self._chosen.items():
            key = f"figures.colours.{visible(variable)}"
            if variable not in self._values:
                hint = did_you_mean(variable, self._values) or f" It has: {', '.join(self._values)}."
                yield f"{key} colours nothing, since the study has no such variable.{hint}"
                continue
            known = set(map(_folded, self._values[variable]))
            for value in (value for value in colours if _folded(value) not in known):
                hint = did_you_mean(value, self._values[variable][:_MOST_VALUES])
                yield f"{key}: no post has the value {value!r}, so its colour is not used.{hint}"

    def _of(self, variable: str) -> dict[str, Look]:
        if variable not in self._looks:
            chosen, values = self._chosen.get(variable, {}), self._values.get(variable, [])
            named = set(map(_folded, chosen))
            small = [value for value in values[_MOST_VALUES:] if _folded(value) in named] if named else []
            self._looks[variable] = looks_of([*values[:_MOST_VALUES], *small], chosen)
        return self._looks[variable]


def _folded(value: str) -> str:
    return value.strip().casefold()
