"""The themes and their trees, as the findings, the methods text and the section all read them."""

from collections.abc import Sequence
from typing import NamedTuple

from wordtide.analysis.themes.names import TERM_ORDER, lost_name
from wordtide.analysis.themes.settings import Themes
from wordtide.core.wording import spaced
from wordtide.display.links import View
from wordtide.display.naming import theme_words
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection
from wordtide.ingest.words.filler import is_filler, leading_words

# What is worth telling of a theme. The others continued, or nothing can be said.
CHANGES = ("appeared", "split", "merged", "ended")
MOST_THEMES = 40
# A branch or a theme with less support is only a hint.
HOLDS = 0.5


class TreeOutcome(NamedTuple):
    """A slice's number of themes, or the reason why it has no tree."""

    slice: str
    k: int | None
    reason: str | None


class Tree(NamedTuple):
    """The row of `theme_trees` for a slice that has a tree."""

    slice: str
    texts: int
    terms: int
    k: int
    suggested_k: int
    method: str
    searched_for: list[str] | None = None


class Branch(NamedTuple):
    branch: int
    left_node: int
    right_node: int
    height: float
    terms: int
    support: float | None


class Term(NamedTuple):
    word: str
    theme: int
    leaf: int
    texts: int
    stability: float | None
    is_telling: bool
    part: int | None = None
    """Its theme before any were merged. An earlier release stored none."""


class Theme(NamedTuple):
    slice: str
    number: int
    terms: int
    support: float | None
    posts: int
    share: float
    words: Sequence[Term] = ()
    """Those that mark it most come first, and filler last."""
    name: str = ""
    """The given one, or else the leading terms."""
    view: int | None = None
    """Only a theme that `with_view` returned has one."""
    given: str | None = None
    """The name that study.toml gives it."""
    leading: str = ""
    """Its first three terms that do not repeat each other."""

    @property
    def label(self) -> str:
        return self.given or f"Theme {self.number}"

    @property
    def parts(self) -> list[int]:
        """The themes of the cut that it is made of: several, if they were merged."""
        return list(self.terms_by_part)

    @property
    def terms_by_part(self) -> dict[int, list[Term]]:
        parts: dict[int, list[Term]] = {}
        for term in self.words:
            parts.setdefault(term.part or self.number, []).append(term)
        return dict(sorted(parts.items()))

    @property
    def is_merged(self) -> bool:
        return len(self.parts) > 1

    @property
    def is_weak(self) -> bool:
        return self.support is not None and self.support < HOLDS


class LostName(NamedTuple):
    """An entry of `themes.named` that fits no theme."""

    slice: str
    place: int
    theme_name: str | None
    nearest: int | None
    notice: str

    @property
    def sentence(self) -> str:
        return lost_name(self.slice, self.place, self.theme_name, self.notice)


def tree_outcomes(reader: Reader) -> list[TreeOutcome]:
    """In the order of the slices' names."""
    return reader.rows(TreeOutcome, "FROM theme_trees ORDER BY slice")


def themes_of(reader: Reader, slice_name: str) -> list[Theme]:
    """A slice's themes with their words, in the order of their numbers."""
    rows = reader.rows(
        Theme,
        "SELECT *, theme AS number, theme_name AS given FROM theme_shares WHERE slice = $1 ORDER BY theme",
        slice_name,
    )
    terms = reader.rows(Term, f"FROM themes WHERE slice = $1 ORDER BY {TERM_ORDER}", slice_name)
    themes = [_named(reader, row, [term for term in terms if term.theme == row.number]) for row in rows]
    # A frozen result can have had a whole theme's words forgotten.
    return [theme for theme in themes if theme.words]


def _named(reader: Reader, theme: Theme, terms: list[Term]) -> Theme:
    leading = ", ".join(theme_words(leading_words((term.word for term in terms), 5, reader.languages)))
    return theme._replace(
        words=sorted(terms, key=lambda term: is_filler(term.word, reader.languages)),
        name=theme.given or leading,
        leading=leading,
    )


def lost_entries(reader: Reader) -> list[LostName]:
    if not reader.settings[Themes].named:
        return []
    return reader.rows(LostName, "FROM theme_names WHERE notice IS NOT NULL ORDER BY slice, place")


def lost_names(reader: Reader) -> list[str]:
    """A sentence for each name or merge that fits no theme."""
    return [entry.sentence for entry in lost_entries(reader)]


def largest_themes(themes: Sequence[Theme]) -> list[Theme]:
    """As many as a list or a figure has room for, by their posts."""
    return sorted(themes, key=lambda theme: -theme.posts)[:MOST_THEMES]


def with_view(reader: Reader, theme: Theme) -> Theme:
    """The theme with the view that opens its posts."""
    posts, marked = (
        Selection("theme", theme.slice, (), theme.number),
        tuple(term.word for term in theme.words[:24]),
    )
    leading = spaced(theme.leading)
    title = f"Theme {theme.number}: " + (f"{theme.given} ({leading})" if theme.given else leading)
    return theme._replace(view=reader.links.number(View(title, (posts,), marked)))


def branches_of(reader: Reader, slice_name: str) -> list[Branch]:
    """Each after the branches that it joins."""
    return reader.rows(Branch, "FROM theme_branches WHERE slice = $1 ORDER BY branch", slice_name)
