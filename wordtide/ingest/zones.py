"""What the zone after a time of day means."""

import re
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from wordtide.core.errors import NeedsSetting

_HOURS = {
    -10: "HST",
    -9: "AKST HDT",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT COT PET",
    -4: "EDT CLT BOT PYT VET",
    -3.5: "NST",
    -3: "BRT ART UYT CLST PYST ADT",
    -2.5: "NDT",
    -2: "BRST",
    0: "Z UT UTC GMT WET",
    1: "CET MET MEZ WAT WEST",
    2: "CEST MEST MESZ EET CAT SAST",
    3: "EEST EAT MSK TRT IDT",
    3.5: "IRST",
    4: "MSD AZT",
    4.5: "AFT IRDT",
    5: "PKT UZT",
    5.75: "NPT",
    6: "BDT",
    6.5: "MMT",
    7: "ICT WIB",
    8: "HKT SGT MYT PHT AWST WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST PGT CHST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST FJT",
    13: "NZDT",
}
_FIXED = {name: timedelta(hours=hours) for hours, names in _HOURS.items() for name in names.split()}
_AMBIGUOUS: dict[str, dict[str, float]] = {
    "BST": {"Europe/London": 1, "Asia/Dhaka": 6},
    "IST": {"Asia/Kolkata": 5.5, "Europe/Dublin": 1, "Asia/Jerusalem": 2},
    "CST": {"America/Chicago": -6, "Asia/Shanghai": 8, "America/Havana": -5},
    "AST": {"America/Halifax": -4, "Asia/Riyadh": 3},
    "AMT": {"America/Manaus": -4, "Asia/Yerevan": 4},
    "ECT": {"America/Guayaquil": -5, "Europe/Paris": 1},
    "GST": {"Asia/Dubai": 4, "Atlantic/South_Georgia": -2},
    "SST": {"Asia/Singapore": 8, "Pacific/Pago_Pago": -11},
}
# These name a place and leave summer time open.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
# An offset may be followed by its name: "+0100 (CET)", "+0000 UTC", "+01:00[Europe/Paris]".
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?: ?[(\[].*[)\]]| [A-Z]+)?")


class UnclearTime(NeedsSetting):
    """A file's times can be read in several ways. The message lacks only the file's name."""


def is_zone(written: str) -> bool:
    name = written.upper()
    return name.strip("()") in _AMBIGUOUS or read_zone(name, None) is not None


def read_zone(written: str, source_zone: str | None) -> tuple[str, timedelta] | None:
    """The zone to read a clock in and the offset to take off it, or None if `written` is no zone."""
    if match := _OFFSET.fullmatch(written):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return ("UTC", offset if match[1] == "+" else -offset) if offset <= timedelta(hours=14) else None
    name = written.strip("()")
    if name in _PLACES:
        return _PLACES[name], timedelta()
    # The source's own zone speaks first: in Manila, PST is not Pacific time.
    known = _FIXED | (_abbreviations(source_zone) if source_zone else {})
    if name in known:
        return "UTC", known[name]
    if name in _AMBIGUOUS:
        choices = " or ".join(f'"{zone}"' for zone in _AMBIGUOUS[name])
        raise UnclearTime(
            f"its times are in {name}, which stands for several time zones. "
            f"Say which under its source in study.toml: timezone = {choices}.",
            timezone=next(iter(_AMBIGUOUS[name])),
        )
    return (_named_places()[name], timedelta()) if name in _named_places() else None


@cache
def _named_places() -> dict[str, str]:
    """The zones by their names in capitals: the database's, as in ASIA/TOKYO, and those of Windows."""
    from babel.core import get_global  # Few files name a zone in full.

    places = {zone: zone for zone in available_timezones() if "/" in zone}
    named = places | {
        name: zone for name, zone in get_global("windows_zone_mapping").items() if zone in places
    }
    return {name.upper(): zone for name, zone in named.items()}


def _abbreviations(zone: str) -> dict[str, timedelta]:
    seasons = [datetime(2020, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7)]
    # The zone database has dropped many abbreviations, such as Dhaka's BST.
    dropped = {name: timedelta(hours=zones[zone]) for name, zones in _AMBIGUOUS.items() if zone in zones}
    return dropped | {str(season.tzname()): season.utcoffset() or timedelta() for season in seasons}
