"""Reads the calendar day of a time. A file has few distinct days, so this is plain Python."""

import re
from datetime import date, timedelta
from functools import lru_cache

# Written out because strptime's names follow the machine's locale.
_MONTH_NAMES = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_MONTHS = {
    spelling: str(number)
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_FILLER = re.compile(
    r"\b(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|AT|OF|THE)\b|(?<=\d)(?:ST|ND|RD|TH)\b"
    # Around the numbers of other languages' dates: "year", "month", "day" and the weekday.
    r"|\b(?:Г|NĂM|THÁNG|THG|NGÀY)\b|星期.|.曜日|.요일|[\u200e\u200f]"
)
_NEEDS_ORDER = re.compile(r"(\d\d?) (\d\d?) (\d{4}|\d\d?)")
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


def needs_order(written: str) -> bool:
    """True for a date like 03/04/2020, which cannot be read by itself."""
    return bool(_NEEDS_ORDER.fullmatch(_parts(written)))


def read_day(written: str, order: str | None) -> date | None:
    """The day that an upper-case text names, or None."""
    parts = _parts(written)
    if match := _NEEDS_ORDER.fullmatch(parts):
        named = dict(zip(order or "dmy", match.groups(), strict=True))
        return _day(named["y"], named["m"], named["d"])
    if match := re.fullmatch(r"(\d{4}) (\w+) (\d\d?)", parts) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", parts):
        return _day(*match.groups())
    if match := re.fullmatch(r"(\d\d?) ?([A-Z]+) ?(\d{4}|\d\d)", parts):
        return _day(match[3], match[2], match[1])
    if match := re.fullmatch(r"([A-Z]+) (\d\d?) (\d{4}|\d\d)", parts):
        return _day(match[3], match[1], match[2])
    return SPREADSHEET_DAY_ZERO + timedelta(int(written)) if re.fullmatch(r"\d{5}", written) else None


@lru_cache(maxsize=50_000)
def _parts(written: str) -> str:
    return re.sub(r"[-/.,\s年月日년월일]+", " ", _FILLER.sub(" ", written)).strip()


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) == 1:
        return None
    try:
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        return date(century + int(year), int(_MONTHS.get(month, month)), int(day))
    except (ValueError, OverflowError):
        return None
