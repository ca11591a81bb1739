"""A dictionary of categories, whatever it was read from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.fingerprint import fingerprint

MOST_CATEGORIES, MOST_ENTRIES = 300, 200_000


class Context(NamedTuple):
    """What must stand next to an entry: some words, or else a word of one of some categories."""

    is_before: bool
    words: str = ""
    categories: tuple[str, ...] = ()


class Entry(NamedTuple):
    text: str
    """A word or phrase, in which `*` stands for any letters and `?` for one."""
    categories: tuple[str, ...]
    contexts: tuple[Context, ...] = ()


@dataclass(frozen=True)
class Dictionary:
    categories: tuple[str, ...]
    """Those that are measured. The entries may name others, which still take their words and serve as contexts."""
    entries: tuple[Entry, ...]
    is_exclusive: bool = False
    """Whether a word counts only under the entry that fits it best, as in LIWC, and not under all, as in quanteda."""
    notes: tuple[str, ...] = ()
    """Sentences on how it was read. They quote no entry, since a dictionary may be licensed."""

    def __post_init__(self) -> None:
        if not self.categories:
            raise UserError("it has no category with an entry.")
        if len(self.entries) > MOST_ENTRIES:
            raise UserError(f"it has over {MOST_ENTRIES:,} entries. Keep only the categories that you need.")

    @classmethod
    def of_lists(cls, lists: Mapping[str, Iterable[str]]) -> Self:
        """From the entries of each category. One without any is left out."""
        of_text: dict[str, dict[str, None]] = {}
        for category, texts in lists.items():
            for text in texts:
                of_text.setdefault(text, {})[category] = None
        used = {category for categories in of_text.values() for category in categories}
        return cls(
            tuple(category for category in lists if category in used),
            tuple(Entry(text, tuple(categories)) for text, categories in of_text.items()),
        )

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.categories, self.entries, self.is_exclusive)

    def narrowed(self, wanted: Iterable[str]) -> Self:
        """With these categories alone, in any letter case, or else with all."""
        folded = {category.casefold(): category for category in self.categories}
        chosen: dict[str, None] = {}
        for given in wanted:
            name = given if given in self.categories else folded.get(category_name(given).casefold())
            if name is None:
                hint = (
                    did_you_mean(given, self.categories) or f" It has {list_some(list(self.categories), 12)}."
                )
                raise UserError(f"it has no category {given!r}.{hint}")
            chosen[name] = None
        if len(chosen or self.categories) > MOST_CATEGORIES:
            raise UserError(
                f"it has {len(chosen or self.categories):,} categories, and a measure takes up to "
                f"{MOST_CATEGORIES}. Choose some under `categories`."
            )
        return replace(self, categories=tuple(chosen)) if chosen else self


def category_name(written: str) -> str:
    """A category's name as it stands in its measure's: one that can be typed as an argument."""
    kept = "".join(sign if sign in ".-" or f"_{sign}".isidentifier() else " " for sign in written)
    if not kept.strip():
        raise UserError(f"the category {written!r} needs a name with a letter or a digit.")
    return "_".join(kept.split())


def category_names(written: Iterable[str]) -> list[str]:
    """The same for several. Two that would become one are refused."""
    names: dict[str, str] = {}
    for one in written:
        if (name := category_name(one)) in names:
            raise UserError(f"two categories are called {name!r}. Rename one.")
        names[name] = one
    return list(names)
