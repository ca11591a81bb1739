"""The keys of `[leads]` and of `[series.NAME]`."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from wordtide.core.section import Day, Names, Section, Values
from wordtide.core.settings import Settings, SourceName

# So many sources, communities or groups are taken unasked: the busiest.
MOST_MEMBERS = 12


class Leads(Section):
    """How daily series are tested for who led whom."""

    PAPER = {
        "min_days": 10,
        "detrend": False,
        "weekdays": False,
        "prewhiten": False,
        "robust": False,
        "mirror_test": False,
        "correction": "none",
        "negative_share": 0.5,
    }

    communities: Names = Field([], max_length=40)
    """Communities to test against each other, the sources that do not hold them, and the outside series."""
    by: str | None = None
    """A variable whose groups are tested and set in order, in place of the communities."""
    groups: Values = Field([], max_length=40)
    """With `by`: only the groups of these values. Left out, the 12 with the most posts."""
    max_lag: int = Field(7, ge=1, le=60)
    """The longest lead to look for, in days. It is never more than a quarter of the shared days."""
    min_days: int = Field(28, ge=10)
    """The shared days that a verdict needs."""
    detrend: bool = True
    """Take out each series' trend."""
    weekdays: bool = True
    """Take out each series' weekly rhythm."""
    prewhiten: bool = True
    """Take out what a series' own earlier days foretell, and allow for any autocorrelation that is left."""
    robust: bool = True
    """Work on a log scale, and let no single day carry a result."""
    mirror_test: bool = True
    """Count a lag only if it is clearly stronger than the same lag the other way round, or than lag 0."""
    correction: Literal["pairs", "lags", "none"] = "pairs"
    """`lags` corrects for the number of lags, and `pairs` for the number of pairs of series as well."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The significance level."""
    negative_share: float = Field(0.1, gt=0, lt=1)
    """The share of `alpha` that is spent on negative correlations. 0.5 is the usual two-sided test."""
    reframings: int = Field(3, ge=0, le=100)
    """For how many pairs of sources or communities the word pairs are compared."""

    @model_validator(mode="after")
    def _has_one_grouping(self) -> Self:
        if self.groups and self.by is None:
            raise ValueError('`groups` needs the variable that they are of, as in by = "party".')
        if self.communities and self.by is not None:
            raise ValueError(
                "`by` takes the place of `communities`. Take one out, and name values under `groups`."
            )
        if self.by == "source":
            raise ValueError('every pair of sources is tested unasked. Take out by = "source".')
        return self


def _filled(given: str) -> str:
    if not given.strip() or "\0" in given:
        raise ValueError("it is empty. Fill it in.")
    return given


class Series(Section):
    """A daily series from outside the study, such as television coverage: a file, or a query of GDELT."""

    path: Annotated[str, AfterValidator(_filled)] | None = None
    """A dated table or a saved GDELT timeline, relative to the study or absolute."""
    column: Names = []
    """The column of values, or several to add up. Left out, the only column of numbers."""
    where: dict[str, str | int] = {}
    """Only the rows with these cells: `{ Query = "Hurricane Irma" }`."""
    time: str | None = None
    """The column of dates. Left out, it is found by its name or its content."""
    combine: Literal["sum", "mean"] | None = None
    """How several rows of one day become one value. Left out, such rows are an error."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """How to read `03/04/2020` in a file where no date settles it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file where no number settles it."""
    encoding: str | None = None
    """The file's encoding. Left out, it is detected."""
    gdelt: Literal["tv", "news"] | None = None
    """Fetch a timeline in place of `path`: `tv` for the share of airtime, `news` for that of online articles."""
    query: Annotated[str, AfterValidator(_filled)] | None = None
    """For `gdelt`: the search, in GDELT's own syntax, such as `"wuhan lab" station:FOXNEWS`."""
    first_day: Day | None = Field(None, alias="from")
    """The first day to use. `gdelt` needs it."""
    last_day: Day | None = Field(None, alias="to")
    """The last day to use."""

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if bool(self.path) == bool(self.gdelt):
            raise ValueError('give either path = "your-series.csv", or gdelt = "tv" or "news" with a query.')
        if self.gdelt and not (self.query and self.first_day):
            raise ValueError("`gdelt` needs a `query`, and a first day such as from = 2020-01-01.")
        if self.path and self.query:
            raise ValueError('`query` is for `gdelt`. To pick rows, write where = { Query = "..." }.')
        if self.gdelt and (self.column or self.where or self.time):
            raise ValueError("a fetched timeline has no columns to choose. Name stations in its `query`.")
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise ValueError(f"'from' ({self.first_day}) is after 'to' ({self.last_day}). Swap them.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"{self.encoding!r} is not an encoding. Use a name such as 'cp1252'.") from None
        return self


class Keys(Settings):
    series: dict[SourceName, Series] = {}
    leads: Leads = Leads()

    @model_validator(mode="after")
    def _series_are_no_sources(self) -> Self:
        for name in sorted(self.series.keys() & self.sources.keys()):
            raise ValueError(f"series.{name}: a source has that name too. Choose another.")
        return self
