"""One code for each country and language, however a table names it. The names are Unicode's CLDR, from Babel."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

from babel import Locale
from babel.core import get_global

from wordtide.core.languages import language_code

# The languages in which names are understood.
_LOCALES = ("en", "de", "fr", "es", "pt", "it", "nl")
_NO_COUNTRIES = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}
_FILLERS = {"the", "of", "and"}
_SHORTENED = {"rep": "republic", "dem": "democratic", "saint": "st", "fed": "federal", "sts": "states"}
_TITLES = {
    *("republic", "islamic", "plurinational", "bolivarian", "federal", "federated", "federation"),
    *("kingdom", "state", "states", "peoples", "socialist", "arab", "rb", "sar"),
}
_OTHER_NAMES = {
    "AE": "UAE",
    "BA": "Bosnia",
    "BN": "Brunei Darussalam",
    "CD": "Democratic Congo|DR Congo|DRC",
    "CG": "Congo",
    "CI": "Ivory Coast",
    "CV": "Cabo Verde",
    "CZ": "Czech",
    "GB": "Great Britain|Britain|England|Scotland|Wales|Northern Ireland|"
    "United Kingdom of Great Britain and Northern Ireland",
    "HK": "Hong Kong",
    "KG": "Kyrgyz",
    "KP": "Democratic Korea|DPR Korea",
    "KR": "Korea",
    "LA": "Lao|Lao PDR|Lao Democratic",
    "MK": "Macedonia|Macedonia FYR",
    "MM": "Myanmar|Burma",
    "MO": "Macao|Macau",
    "NL": "Holland",
    "PS": "Palestine|West Bank and Gaza",
    "RU": "Russian Federation",
    "SK": "Slovak",
    "SY": "Syrian",
    "SZ": "Swaziland",
    "TL": "East Timor",
    "TR": "Turkey",
    "TW": "Republic of China|Taiwan, China|Taiwan, Province of China|Chinese Taipei",
    "TZ": "United Republic of Tanzania",
    "US": "United States of America",
    "VA": "Holy See|Vatican",
    "VN": "Viet Nam",
    "XK": "XKX",
}

_Words = frozenset[str]


def _words(name: str) -> _Words:
    """A name without its word order, accents and punctuation, so that "Korea, South" is "South Korea"."""
    bare = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFKD", name).casefold())
    return frozenset(_SHORTENED.get(word, word) for word in re.findall(r"\w+", bare)) - _FILLERS


@cache
def _english() -> dict[str, str]:
    names = Locale("en").territories.items()
    return {code: name for code, name in names if code.isalpha() and code not in _NO_COUNTRIES}


@cache
def _countries(locale: str) -> dict[_Words, str]:
    known = {_words(name): code for code, name in Locale(locale).territories.items() if code in _english()}
    return known | {_words(name): code for code, names in _OTHER_NAMES.items() for name in names.split("|")}


@cache
def _languages(locale: str) -> dict[_Words, str]:
    return {_words(name): code for code, name in Locale(locale).languages.items()}


def _named(names: Callable[[str], Mapping[_Words, str]], *spellings: _Words) -> str | None:
    return next(
        (names(locale)[words] for locale in _LOCALES for words in spellings if words in names(locale)), None
    )


def country_name(code: str) -> str:
    return _english().get(code, code)


def country_names(*locales: str) -> list[tuple[str, str]]:
    """Each name of a country with its code, in these languages or in all that are understood. English comes last."""
    names = [
        (name, code)
        for locale in reversed(locales or _LOCALES)
        for code, name in sorted(Locale(locale).territories.items())
        if code in _english()
    ]
    return names + [(name, code) for code, others in _OTHER_NAMES.items() for name in others.split("|")]


def country_by_iso(code: str) -> str | None:
    """The two letters of a country, given its ISO code of two or three."""
    code = code.replace(".", "").strip().upper()
    successors = get_global("territory_aliases").get(code, [code]) if code.isalpha() else []
    return successors[0] if len(successors) == 1 and successors[0] in _english() else None


@cache
def country_code(given: str) -> str | None:
    """`DE` for `de`, `DEU`, `Germany` or `Deutschland`. None for a region, a part of a country or anything else."""
    spellings = [given]
    with suppress(UnicodeError):  # UTF-8 that was once opened as Windows text
        spellings.append(given.encode("cp1252").decode())
    words = _words(spellings[-1])
    # Without its title, the People's Republic of China is China. The Republic of China is found before that.
    return country_by_iso(given) or _named(_countries, words, words - _TITLES)


@cache
def language_of(given: str) -> str | None:
    """`de` for `de-AT`, `ger`, `German` or `Deutsch`."""
    is_tag = re.fullmatch(r"[A-Za-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|[0-9]{3}))*", given)
    code = given if is_tag else _named(_languages, _words(given))
    return language_code(code.replace("_", "-")) if code else None
