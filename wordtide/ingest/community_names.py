"""How a community that study.toml names is matched with the posts': in any letter case, with or without `r/`."""

from collections.abc import Iterable
from difflib import get_close_matches

import polars as pl

from wordtide.core.sql_text import literal

_SUBREDDIT = r"^/?r/"
# The capitals Σ and I have two small letters each.
_FIRST_SMALL, _SECOND_SMALL = "σi", "ςı"


def caseless(name: pl.Expr) -> pl.Expr:
    plain = name.str.normalize("NFC").str.replace_many(["\u00a0", "İ"], [" ", "i"]).str.to_lowercase()
    return plain.str.replace_many(list(_SECOND_SMALL), list(_FIRST_SMALL))


def community_key(name: pl.Expr) -> pl.Expr:
    """A community's name in lower case and without `r/`, which all its spellings have in common."""
    return caseless(name).str.replace(_SUBREDDIT, "")


def by_key(names: Iterable[str]) -> dict[str, list[str]]:
    """The names, grouped by their `community_key`."""
    frame = pl.DataFrame({"name": sorted(names)}, {"name": pl.String})
    return dict(frame.group_by(key=community_key(pl.col("name")), maintain_order=True).all().iter_rows())


def spellings_among(names: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """For each name, the known communities that it stands for."""
    spellings = by_key(known)
    return {name: spellings.get(key, []) for key, same in by_key(names).items() for name in same}


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A "Did you mean" sentence for the closest known name, in any letter case, or ""."""
    [key], spellings = by_key([name]), by_key(known)
    closest = get_close_matches(key, sorted(spellings), n=1, cutoff=cutoff)
    return f" Did you mean {spellings[closest[0]][0]!r}?" if closest else ""


def in_communities(names: Iterable[str]) -> str:
    """A SQL condition on the stored column `community`, which compares as `community_key` does."""
    small = f"translate(lower(community), '{_SECOND_SMALL}', '{_FIRST_SMALL}')"
    return f"regexp_replace({small}, '{_SUBREDDIT}', '') IN {literal(list(by_key(names)))}"
