"""Numbers, dates and lists as the report writes them, whatever the machine's locale."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import PureWindowsPath
from typing import Any

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# Controls, the marks that would turn the direction of the text after them, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """The text with its control characters spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    """The text, cut to `most` characters with an ellipsis if it is longer."""
    if len(text) <= most:
        return text
    # At the end of a word, unless that would lose much.
    space = text.rfind(" ", most - most // 8, most)
    return text[: space if space > 0 else most - 1] + "…"


def without_folders(value: Any) -> Any:
    """An absolute path as its file's name, since a mailed report should not tell how its author's disk looks."""
    # A Windows path understands both kinds of slash.
    path = PureWindowsPath(value) if isinstance(value, str) else None
    return f"…/{path.name}" if path and path.root else value


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in `1 post` and `1,200 posts`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """The items as in `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def day(value: date) -> str:
    return f"{value.day} {MONTHS[value.month - 1]} {value.year}"


def period(first: date, last: date) -> str:
    """`13–20 Feb 2024`: the month and the year are given once where both ends share them."""
    if first == last:
        return day(first)
    if first.year != last.year:
        return f"{day(first)} – {day(last)}"
    if first.month != last.month:
        return f"{first.day} {MONTHS[first.month - 1]} – {day(last)}"
    return f"{first.day}–{day(last)}"


def percent(part: float, whole: float = 1) -> str:
    """Rounding never makes none of some, nor all of most."""
    if not whole:
        return "–"
    share = 100 * part / whole
    if 0 < share < 0.1:
        return "<0.1%"
    if 99 < share < 100:
        return ">99%"
    return f"{share:.1f}%" if 0 < share < 9.95 else f"{share:.0f}%"


def rounded(value: float) -> str:
    """Two significant digits, or the whole number where that has more."""
    if value >= 9.95 or value == 0:
        return f"{value:,.0f}"
    return f"{value:#.2g}" if value >= 0.001 else "<0.001"


def probability(value: float) -> str:
    return f"{value:.3f}" if value >= 0.001 else "<0.001"


def spaced(word: str) -> str:
    """A counted word as prose has it: `white house` for the phrase `white_house`."""
    return word if word.startswith(("@", "#")) else re.sub(r"(?<=[^_])_(?=[^_])", " ", word)
