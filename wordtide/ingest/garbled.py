"""Spots text that went through the wrong encoding. It is counted and never repaired, as that would be a guess."""

import codecs

import polars as pl

# What Windows-1252 and Latin-1 make of the later bytes of a UTF-8 character.
_LATER = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_SIGNS = "|".join(
    [
        r"[\x{fffd}\x{80}-\x{84}\x{86}-\x{9f}]|ï¿½",
        # Portuguese in capitals can end in Ã before a quote mark.
        rf"(?:^|[^A-Z])Ã{_LATER}|Â[\x{{a0}}-\x{{bf}}]|â€|ðŸ|[a-z][ÄÅ]{_LATER}",
        rf"(?:[Î-Ñ×-Ù]{_LATER}){{2}}|(?:[à-í]{_LATER}{{2}}){{2}}",
        # The same through Mac Roman, once or twice, and through Windows-1251.
        r"‚Ä|\x{f8ff}ü|[a-z]√[©®†°≠≥∫±º§∂üß£]|ä[óÊì][îñìÈÍï»_]|вЂ|рџ|(?:[РС][°-»ЂЃ‚ѓЉЊЌЋЏЎўЈЁЄЇІіґёєјЅѕї]){3}",
        # Western accents that were read as Cyrillic: "cafй", "fьr".
        r"[a-z][бгджзийлнфцчшщъыьэюя][a-z]|[a-z]{3}й",
    ]
)


def looks_garbled(texts: pl.Expr) -> pl.Expr:
    # Cyrillic, Greek, Hebrew or Arabic that was read as Western comes out as words of accents alone: "Ïðèâåò".
    # "Żółć" is a word, so beyond Latin-1 it takes one letter more.
    word = pl.element().str.to_lowercase()
    western, any_latin = (word.str.extract_all(letters).list.n_unique() for letters in ("[à-ÿ]", "[à-ž]"))
    words = pl.when(texts.str.contains("[À-ž]{4}")).then(texts).str.extract_all(r"[\p{Latin}×÷]+")
    is_accents = words.list.eval(~word.str.contains("[a-z]") & ((western >= 4) | (any_latin >= 5)))
    return texts.str.contains(_SIGNS) | is_accents.list.any().fill_null(False)


def were_utf8(texts: pl.Series, encoding: str | None) -> pl.Series:
    """Whether each text, read in a legacy encoding, was UTF-8 in its file. Null where nothing tells."""
    verdicts = pl.repeat(None, len(texts), dtype=pl.Boolean, eager=True)
    if encoding is None or codecs.lookup(encoding).name.startswith("utf"):
        return verdicts
    accented = texts.str.contains(r"[^\x00-\x7f]").arg_true()
    return verdicts.scatter(accented, [_was_utf8(text, encoding) for text in texts.gather(accented)])


def _was_utf8(text: str, encoding: str) -> bool:
    try:
        return not text.encode(encoding).decode().isascii()
    except UnicodeError:
        return False
