"""A dictionary's entries as patterns of tokens, spelled as the tokenizer spells posts."""

import re
from collections.abc import Iterable

import polars as pl

from wordtide.core.settings import Tokenizer
from wordtide.ingest.words.token_stream import Phrase
from wordtide.ingest.words.tokenizer import normalize, tokenize

# Letters that no word has stand in for the wildcards, while an entry is split as a post would be.
_STAND_INS = {"*": "qzxjq", "?": "qjxzq"}
_WILDCARDS = {letters: sign for sign, letters in _STAND_INS.items()}


def patterns_of(entries: Iterable[str], tokenizer: Tokenizer) -> dict[str, list[Phrase]]:
    """The ways in which a post can hold each entry: as it stands, and with spaces for its underscores.

    An entry that is told by its signs, as `:p` and `c++` are, has none. What is left of it would be another word.
    """
    spellings = {
        entry: dict.fromkeys(
            [entry, entry if "@" in entry else re.sub(r"(?<=[^\s_])_(?=[^\s_])", " ", entry)]
        )
        for entry in entries
    }
    words = sorted({word for texts in spellings.values() for text in texts for word in text.split()})
    written = pl.Series(words, dtype=pl.String)
    lettered = written.str.replace_all(r"\*+", "*").str.replace_many(_STAND_INS)
    tokens = tokenize(lettered, tokenizer).list.eval(pl.element().str.replace_many(_WILDCARDS))
    split = dict(zip(words, map(_whole, normalize(written), tokens.to_list()), strict=True))

    def patterns(text: str) -> Phrase:
        parts = [split[word] for word in text.split() if word not in "-–—&/,"]
        found = tuple(token for part in parts for token in part)
        return found if all(parts) and "".join(found).strip("*?") else ()

    return {entry: list(filter(None, map(patterns, texts))) for entry, texts in spellings.items()}


def _whole(word: str, tokens: list[str]) -> list[str]:
    """A word's tokens, or none if they lack a sign that opens or closes it. A hashtag is its word, as in a post."""
    joined: list[str] = []
    for token in tokens:
        # The tokenizer parts a wildcard from an emoji, and from a word of an unspaced script.
        if joined and not (token.strip("*?") and joined[-1].strip("*?")):
            joined[-1] += token
        else:
            joined.append(token)
    bare = re.sub(r"^#(?=\w)|(?<=\w\w)[.,]$|(?<=\.\w)\.$", "", word)
    if not joined or any(not _is_letter(bare[end]) and bare[end] != joined[end][end] for end in (0, -1)):
        return []
    return joined


def _is_letter(sign: str) -> bool:
    """Or a digit, or a mark on a letter."""
    return sign != "_" and f"_{sign}".isidentifier()
