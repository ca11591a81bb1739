"""The colour and the dashes of each group's line. The dashes alone tell them apart, in grey print too."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from wordtide.display.palette import INK, MUTED

_BLUE, _RED, _GREEN, _PURPLE, _OCHRE = "#0061a8", "#cc3311", "#00806b", "#6a3d9a", "#b87400"
# Readers take red and blue for parties, so a group gets those only if its name asks for them.
_NEUTRAL = (_PURPLE, _OCHRE, _GREEN, INK)
_NAMED = {
    _BLUE: ("blue", "dem", "dems", "democrat", "democrats", "democratic", "democratic party", "tory"),
    _RED: ("red", "gop", "republican", "republicans", "republican party", "labour"),
    _GREEN: ("green", "greens"),
    _PURPLE: ("purple",),
    _OCHRE: ("yellow", "orange"),
}
# These mean a party only beside each other.
_BLUE_AND_RED = (("d", "r"), ("dem", "rep"), ("conservative", "labour"), ("con", "lab"))
_DASHES = ((), (3.5, 1.5), (1, 1.3), (5, 1.3, 1, 1.3))


class Look(NamedTuple):
    colour: str
    dashes: tuple[float, ...] = ()


PLAIN, WITHOUT_VALUE = Look(_PURPLE), Look(MUTED, (1.5, 3))


def looks_of(values: Sequence[str]) -> dict[str, Look]:
    """For a variable's values, the largest group first."""
    names = {value: value.strip().casefold() for value in values}
    meant = {name: colour for colour, spellings in _NAMED.items() for name in spellings}
    for blue, red in _BLUE_AND_RED:
        if {blue, red} <= set(names.values()):
            meant |= {blue: _BLUE, red: _RED}
    taken = {meant.get(name) for name in names.values()}
    free = cycle([colour for colour in _NEUTRAL if colour not in taken])
    return {
        value: Look(meant.get(name) or next(free), dashes)
        for (value, name), dashes in zip(names.items(), cycle(_DASHES))
    }
