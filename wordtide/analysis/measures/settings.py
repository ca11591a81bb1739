"""The keys under [measures.NAME]."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from wordtide.core.section import Names, Section
from wordtide.core.settings import Encoding, Language, Settings

Kind = Literal["query", "dictionary", "domain", "subtheme", "theme", "model"]
_KINDS: tuple[Kind, ...] = ("query", "dictionary", "domain", "theme", "model")
# Each key that only narrows a measure, with the key that it belongs to.
_NARROWS = {"categories": "dictionary", "encoding": "dictionary", "subtheme": "domain"} | dict.fromkeys(
    ["label", "hypothesis", "revision", "languages", "max_texts"], "model"
)
MAX_TEXTS = 20_000


def _measure_name(name: str) -> str:
    # A dot leads to a dictionary's category, and a colon marks the measures that nobody declared.
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError("a measure's name may hold only letters, digits, '_' and '-'.")
    return name


class Measure(Section):
    """What says yes or no of each post. It has one of `query`, `dictionary`, `domain`, `theme` and `model`."""

    query: str | None = None
    """The posts that match this query."""
    dictionary: str | dict[str, Names] | None = None
    """A file of LIWC or quanteda, or categories with their entries. Each is the measure `NAME.category`."""
    categories: Names = []
    """With `dictionary`: only these of its categories."""
    encoding: Encoding | None = None
    """The encoding of the dictionary's file. Left out, it is detected."""
    domain: str | None = None
    """The posts of this seed's domain."""
    subtheme: str | None = None
    """With `domain`: only the posts of the subtheme that holds this word."""
    theme: str | None = None
    """The posts of the theme that has this name or holds this word, among the themes of the slice `all`."""
    model: str | None = None
    """A Hugging Face classifier, by its name or folder. It needs the extra `neural`."""
    label: Names = []
    """With `model`: the label that counts as yes, or several. Left out, an NLI model's `entailment`."""
    hypothesis: str | None = None
    """With an NLI `model`: the statement that must follow from a post, such as `"People should wear masks."`."""
    revision: str | None = None
    """With `model`: its commit or tag on the hub. Left out, the latest when it first reads for the study."""
    languages: list[Language] = []
    """With `model`: judge only the posts in these languages. Left out, those that its card lists, or else English."""
    max_texts: int | None = Field(None, ge=1)
    """With `model`: the most distinct texts to judge. Past that it reads a sample of the posts. Left out, 20,000."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_numbers(cls, given: Any) -> Any:
        for key in ("theme", "subtheme") if isinstance(given, dict) else ():
            if str(given.get(key)).strip().isdecimal():
                raise ValueError(
                    f"{key} = {given[key]!r} is a number, and a refresh numbers the {key}s anew. "
                    f'Name one of its words, as in {key} = "vaccine".'
                )
        return given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        for key, needed in _NARROWS.items():
            if getattr(self, key) and getattr(self, needed) is None:
                raise ValueError(f"`{key}` needs `{needed}`. Add that, or take `{key}` out.")
        given = [kind for kind in _KINDS if getattr(self, kind) is not None]
        if not given:
            raise ValueError(f'it needs one of {", ".join(_KINDS)}, as in query = "mask* OR n95".')
        if len(given) > 1:
            raise ValueError(f"it has both `{given[0]}` and `{given[1]}`. Give each a measure of its own.")
        for key, value in self:
            if value == {} or (isinstance(value, str) and not value.strip()):
                raise ValueError(f"`{key}` is empty. Fill it in.")
        return self

    @property
    def kind(self) -> Kind:
        return "subtheme" if self.subtheme else next(kind for kind in _KINDS if getattr(self, kind))


def of_kind(settings: Settings, *kinds: Kind) -> dict[str, Measure]:
    """The declared measures of these kinds, by name."""
    return {name: measure for name, measure in settings.named(Measure).items() if measure.kind in kinds}


def dictionary_files(settings: Settings) -> dict[str, str]:
    """The path of each dictionary that is a file, by its measure's name."""
    given = {name: measure.dictionary for name, measure in settings.named(Measure).items()}
    return {name: path for name, path in given.items() if isinstance(path, str)}


class Keys(Settings):
    measures: dict[Annotated[str, AfterValidator(_measure_name)], Measure] = {}
