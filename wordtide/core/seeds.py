"""How a seed is written: a word, a phrase, or several of either between ORs."""

import re

from wordtide.core.errors import UserError

SEED_SLICE = "seed:"
"""With the seed after it, the name of the slice of its own posts."""


def spellings_of(seed: str) -> list[str]:
    """The first names the seed."""
    if found := re.search(r"\b(AND|NOT)\b|^\s*OR\b|\bOR\s*$|[()|]|,(?!\d)", seed):
        raise UserError(
            f"study.toml: seeds cannot use {seed!r}, which has {found[0].strip()!r}. A seed is a word, a phrase, or "
            'spellings between ORs, as in "covid OR coronavirus". To pick posts, use `query`.'
        )
    return re.split(r"\s+OR\s+", seed.strip())


def seed_pattern(seed: str) -> str:
    """For the words that a search for a seed would find: `ebola`, `ebola's`, `anti-ebola` and `ebola-free`."""
    return rf"^(?:.*[-'])?{re.escape(seed)}(?:[-'].*)?$"


def with_similar_words(reason: str, similar: list[str]) -> str:
    """A row of `unusable_seeds` as one message."""
    cause, _, remedy = reason.partition(". ")
    return f"{cause}. Did you mean {' or '.join(map(repr, similar))}? {remedy}" if similar else reason
