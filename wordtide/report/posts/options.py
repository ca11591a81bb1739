"""The options of `wordtide posts` that say which posts are meant, as the command or a browser gives them."""

from datetime import date
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from wordtide.analysis.profiles.reference import SUFFIX
from wordtide.analysis.variables.values import VARIABLE_TABLES
from wordtide.core.errors import UserError, did_you_mean
from wordtide.display.selection import Kind, Limits

# The last tables that each kind reads.
_TABLES: dict[Kind, list[str]] = {
    "slice": ["slices"],
    "word": ["slice_texts"],
    "pair": ["bigram_tables"],
    "meaning": ["meaning_texts"],
    "marker": ["slices", "burst_profiles"],
    "measure": ["slices", "measure_posts"],
    "theme": ["theme_posts"],
    "branch": ["themes", "theme_branches"],
    "domain": ["domain_posts"],
    "barrier": ["slices", "barrier_counts"],
}


def _storable(text: str) -> str:
    # DuckDB takes neither half of a surrogate pair, which raises here, nor a zero byte in a query.
    if b"\0" in text.encode():
        raise ValueError
    return text


def _no_flag(given: object) -> object:
    if isinstance(given, bool):
        raise ValueError
    return given


def _day(given: object) -> date | None:
    return date.fromisoformat(str(given)) if given != "" else None


def _listed(given: object) -> object:
    return [given] if isinstance(given, str) else given


_Text = Annotated[str, AfterValidator(_storable), Field(description="text")]
_Name = Annotated[_Text | None, Field(description="text")]
_Two = Annotated[tuple[_Text, _Text] | None, Field(description="a list of two texts")]
_Number = Annotated[int | None, BeforeValidator(_no_flag), Field(description="a whole number")]
_Day = Annotated[date | None, BeforeValidator(_day), Field(description="a day, as in 2020-03-01")]
_Flag = Annotated[bool, Field(description="true or false")]


class Options(BaseModel):
    """They fit together, but may name what the study lacks. A number or flag may come as text, as from an address."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, alias_generator=lambda name: name.replace("_", "-")
    )

    slice: _Text = "all"
    series: _Two = None
    query: _Text = ""
    where: Annotated[
        tuple[_Text, ...], BeforeValidator(_listed), Field(description="a list of VARIABLE=VALUE")
    ] = ()
    first_day: _Day = Field(None, alias="from")
    last_day: _Day = Field(None, alias="to")
    with_seed: _Flag = False
    word: _Name = None
    pair: _Two = None
    meaning: _Name = None
    marker: _Name = None
    measure: _Name = None
    theme: Annotated[
        int | _Text | None, BeforeValidator(_no_flag), Field(description="a number or a name")
    ] = None
    branch: _Number = None
    domain: _Name = None
    subtheme: _Number = None
    without_seed: _Flag = False
    barrier: _Name = None
    label: _Name = None
    category: _Name = None
    between: _Two = None
    distinct: _Flag = False

    @classmethod
    def read(cls, given: object) -> Self:
        """From a JSON object whose keys are the options' names. A null stands for the default."""
        if not isinstance(given, dict):
            raise UserError('A selection is an object of options, as in {"query": "mask*"}.')
        takes = {field.alias: field.description for field in cls.model_fields.values()}
        for name in (name for name in given if name not in takes):
            raise UserError(f"A selection has no option {name!r}.{did_you_mean(str(name), map(str, takes))}")
        try:
            options = cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise UserError(f"--{name} takes {takes[name]}, and not {given[name]!r:.80}.") from None
        options._check()
        return options

    def _check(self) -> None:
        if len(self._kinds) > 1:
            raise UserError(f"Give only one of {' and '.join(f'--{kind}' for kind in self._kinds)}.")
        if (self.subtheme is not None or self.without_seed) and self.kind != "domain":
            raise UserError(f"{'--without-seed' if self.without_seed else '--subtheme'} needs --domain SEED.")
        for name in ("label", "category", "between") if self.kind != "barrier" else ():
            if getattr(self, name) is not None:
                raise UserError(f"--{name} needs --barrier NAME.")
        if self.series and (self.kind != "pair" or self.slice != "all"):
            raise UserError("--series needs --pair WORD WORD, and takes the place of --slice.")
        if self.distinct and self.kind not in ("slice", "word", "pair"):
            raise UserError("--distinct takes a slice, with --word or --pair or alone.")
        for given in (given for given in self.where if "=" not in given):
            raise UserError(
                f"--where {given!r} has no '='. Write VARIABLE=VALUE, or VARIABLE= for the posts without one."
            )
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise UserError(f"--from ({self.first_day}) is after --to ({self.last_day}). Swap them.")
        if any(self.limits) and self.kind == "meaning":
            raise UserError(
                "--meaning takes a whole slice. Declare one in place of --query, --where, --from and the like."
            )

    @property
    def _kinds(self) -> list[Kind]:
        return [kind for kind in _TABLES if kind != "slice" and getattr(self, kind) is not None]

    @property
    def kind(self) -> Kind:
        return next(iter(self._kinds), "slice")

    @property
    def value(self) -> Any:
        """What the option that gives the kind was set to."""
        return getattr(self, self.kind)

    @property
    def limits(self) -> Limits:
        pairs = (given.split("=", 1) for given in self.where)
        values = tuple((name.strip(), value.strip() or None) for name, value in pairs)
        return Limits(values, self.first_day, self.last_day, self.query.strip(), self.with_seed)

    @property
    def tables(self) -> list[str]:
        """Those that must be up to date for the posts to be the right ones."""
        own = (
            ["reframing_tests"]
            if self.series
            else ["distinct_posts"]
            if self.distinct
            else _TABLES[self.kind]
        )
        of_reference = _TABLES["marker"] if self.slice.endswith(SUFFIX) else []
        return [*own, *of_reference, *(VARIABLE_TABLES if self.where else ())]
