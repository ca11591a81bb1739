"""The keys under [themes]."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from wordtide.core.section import Day, Names, Section
from wordtide.core.settings import Settings
from wordtide.core.wording import visible

# As a tree's record of its method has it.
WITHOUT_FILLER = " but for filler"
# A search also finds posts by their links, their authors' names and what they quote, so not all hold its word.
NEARLY_ALL = 0.75
# A post's words must be so many times likelier in its theme than in the other texts: with one of its terms, or without.
ODDS_WITH_TERM, ODDS_WITHOUT = 4, 20
LONGEST_NAME = 60


def theme_name(written: str) -> str:
    """A name without its spare spaces. Raises `ValueError` for one that could not stand for a theme."""
    name = " ".join(written.split())
    if not name:
        raise ValueError("a theme's name is empty. Fill it in, or take it out.")
    if name.isdecimal():
        raise ValueError(f"the name {name!r} would be taken for a theme's number. Add a word to it.")
    if len(name) > LONGEST_NAME:
        raise ValueError(
            f"a theme's name has {LONGEST_NAME} characters at most, and this one has {len(name)}."
        )
    if visible(name) != name:
        raise ValueError(f"the name {visible(name)!r} has a control character. Type it anew.")
    return name


def _terms(written: Any) -> Any:
    terms = written if isinstance(written, list) else [written]
    if any(isinstance(term, int) for term in terms):
        raise ValueError('a refresh numbers the themes anew, so list a theme\'s terms: ["vaccine", "dose"].')
    if not terms or any(isinstance(term, str) and not term.strip() for term in terms):
        raise ValueError(
            "it is empty, or has an empty term. List the theme's first terms, as the report has them."
        )
    if any(isinstance(term, str) and term.endswith("*") for term in terms):
        raise ValueError("only a query takes '*'. Write whole terms, as the report has them.")
    return terms


def _lists_of_terms(written: Any) -> Any:
    # One flat list could be one theme or several.
    if not isinstance(written, list) or any(isinstance(one, str) for one in written):
        raise ValueError('it takes a list of terms for each theme: [["loan", "bank"], ["tax", "cut"]].')
    return written


ThemeTerms = Annotated[list[str], BeforeValidator(_terms)]


class NamedTheme(Section):
    """A theme that has a name, or into which others are merged."""

    name: Annotated[str, AfterValidator(theme_name)] | None = None
    """What to call it."""
    terms: ThemeTerms
    """The theme's first terms, by which it is found again."""
    merge: Annotated[list[ThemeTerms], BeforeValidator(_lists_of_terms)] = []
    """The same for each other theme that is to be one with it."""
    slice: str = "all"
    """Whose theme it is."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.name or self.merge):
            raise ValueError("it needs a `name`, or other themes to `merge` with.")
        return self

    @property
    def parts(self) -> list[list[str]]:
        """The terms of each theme that it is made of."""
        return [self.terms, *self.merge]


class Themes(Section):
    """How each slice's terms are clustered into a tree of themes."""

    PAPER = {
        "choose": "frequent",
        "copies": True,
        "filler": True,
        "weighting": "counts",
        "rank": 50,
        "distance": "euclidean",
    }

    k: int | None = Field(None, ge=1, le=1000)
    """How many themes to cut each tree into. Left out, the suggested number."""
    cut: dict[str, Annotated[int, Field(ge=1, le=1000)]] = {}
    """The same for single slices, whose trees stay as they are: `{ all = 12 }`. It is what the slider shows."""
    named: list[NamedTheme] = []
    """[Names and merges](themes.md#naming-and-merging), each with `name`, `terms`, `merge` and `slice`."""
    terms: int | None = Field(None, ge=4, le=1000)
    """How many terms a tree has. Left out, up to 200."""
    days: list[Day] = []
    """Days that each become a slice, such as `day-2017-09-10`, and are compared in turn."""
    keywords: Names = []
    """Words whose associations to list, beside the seeds and each slice's five commonest terms."""
    queries: Names = []
    """Each is a few words, whose nearest terms and posts to find: `["power outage"]`."""
    choose: Literal["informative", "frequent"] = "informative"
    """Take the terms that tell most about the rest of a post, or the commonest, with the words of the search."""
    copies: bool = False
    """Count a text every time that it was posted, and formulaic texts too."""
    filler: bool = False
    """Let emoji, negators and words such as `like` and `people` be terms. A word of `text.keep` always can."""
    space: Literal["lsa", "embeddings"] = "lsa"
    """Where the terms' vectors come from. `embeddings` trains word2vec on each slice, which is far slower."""
    weighting: Literal["balanced", "counts"] = "balanced"
    """For `lsa`: even out long texts and common terms before the SVD, or take the raw counts."""
    rank: int | None = Field(None, ge=2, le=1000)
    """The vectors' dimensions. Left out, 30 or 5 more than `k`, and 50 for `embeddings`."""
    distance: Literal["cosine", "euclidean"] = "cosine"
    """Between two terms' vectors."""
    linkage: Literal["ward", "average", "complete", "single"] = "ward"
    """Between two branches, as in SciPy."""
    splits: int | None = Field(None, ge=3, le=500)
    """How often a slice is split into random halves, to see what holds. Left out, 20, or 5 for `embeddings`."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        seen = set()
        for one in self.named:
            if one.name and (one.slice, one.name.casefold()) in seen:
                raise ValueError(
                    f"two themes are named {one.name!r}. To merge them, list one's terms in the other's `merge`."
                )
            seen.add((one.slice, (one.name or "").casefold()))
        return self

    @property
    def day_slices(self) -> dict[str, date]:
        return {f"day-{day}": day for day in sorted(self.days)}


class Keys(Settings):
    themes: Themes = Themes()

    def built_in_slices(self) -> list[str]:
        return [*super().built_in_slices(), *self.themes.day_slices]
