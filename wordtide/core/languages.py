"""One code for each language, however an export or a user spells it."""

from functools import cache

# The stop word lists go by these codes.
_LISTED_AS = {"nb": "no", "nn": "no", "fil": "tl"}


@cache
def language_code(tag: str) -> str | None:
    """`en` for `en-US`, `EN` or `eng`. None for a tag that names no language, such as `und` or Twitter's `qme`."""
    import langcodes  # Every command reads the settings, and few need this.

    if not langcodes.tag_is_valid(tag):
        return None
    code = langcodes.get(tag).prefer_macrolanguage().language
    if not code or code in ("art", "mis", "mul", "zxx") or (len(code) == 3 and "qaa" <= code <= "qtz"):
        return None
    return _LISTED_AS.get(code, code)


def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
