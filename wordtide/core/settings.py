"""Every key of study.toml, with its default and what it does. docs/settings.md is generated from here."""

import codecs
import re
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from wordtide.core.axis_settings import PAPER_AXES, Axes
from wordtide.core.barrier_settings import PAPER_BARRIERS, Barriers
from wordtide.core.capacity import Cluster, Memory
from wordtide.core.cascade_settings import PAPER_CASCADE, Cascade, Review
from wordtide.core.errors import did_you_mean
from wordtide.core.feed_settings import Feed
from wordtide.core.languages import language_code
from wordtide.core.lead_settings import PAPER_LEADS, Leads, Series
from wordtide.core.meaning_settings import PAPER_MEANING, Meaning
from wordtide.core.section import Day, Names, Section, WordList
from wordtide.core.seeds import SEED_SLICE, checked_seeds
from wordtide.core.sense_settings import Senses
from wordtide.core.sensitivity_settings import Sensitivity
from wordtide.core.team_settings import Dagster
from wordtide.core.theme_settings import PAPER_THEMES, Themes

# Each pair of sources is tested for a lead, and each source has a partition a day.
MOST_SOURCES = 100

BUILT_IN_SLICES = ("all", "bursts")
BURST_NAME = re.compile(r"burst-\d{4}-\d\d-\d\d")

# The defaults below are the careful preset. This is what the paper's preset changes.
PAPER_PRESET: dict[str, dict[str, Any]] = {
    "templates": {"once": False},
    "bursts": {"of": "posts", "method": "step"},
    "pairs": {"weight": "count"},
    "cascade": PAPER_CASCADE,
    "change": {"cluster": False, "exact": False, "correction": "none"},
    "themes": PAPER_THEMES,
    "leads": PAPER_LEADS,
    "meaning": PAPER_MEANING,
    "axes": PAPER_AXES,
    **PAPER_BARRIERS,
}


def _known_timezone(name: str) -> str:
    known = available_timezones() - {"localtime", "Factory"}
    if name not in known:
        raise ValueError(
            f"{name!r} is not a time zone. Use a name such as 'UTC' or 'Europe/London'."
            + did_you_mean(name, known)
        )
    return name


def _known_encoding(name: str) -> str:
    try:
        codecs.lookup(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding. Use a name such as 'utf-8' or 'cp1252'.") from None
    return name


def _known_language(tag: str) -> str:
    if code := language_code(tag):
        return code
    raise ValueError(f"{tag!r} is not a language's code. Use one such as 'en' or 'de'.")


def _source_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError("a name may hold only letters, digits, '_', '.' and '-'.")
    return name


Timezone = Annotated[str, AfterValidator(_known_timezone)]
Language = Annotated[str, AfterValidator(_known_language)]


class Columns(Section):
    """Which column of a file holds what. A role left out is found by its name; `""` says there is none."""

    id: str | None = None
    """The post's own id."""
    time: Names | None = None
    """When it was posted: one column, or a date and a time of day, as in `["date", "time"]`."""
    text: Names | None = None
    """Its text: one column or several. Word pairs never span two columns."""
    author: str | None = None
    """Who wrote it."""
    community: str | None = None
    """Where it appeared: a page, subreddit, outlet or party."""
    language: str | None = None
    """Its language, as a code such as `en`."""
    url: str | None = None
    """Its own address."""
    event: str | None = None
    """The news event that it covers."""
    publisher: str | None = None
    """The name of its publisher."""
    domain: str | None = None
    """Its publisher's web domain."""
    category: str | None = None
    """Its news category."""
    concepts: str | None = None
    """Its Wikipedia concepts."""


class Source(Section):
    """A named input."""

    paths: Names = []
    """Files, folders or globs, relative to the study or absolute."""
    feed: Feed | None = None
    """A service to fetch posts from, beside `paths` or in their place."""
    format: str | None = None
    """The files' format. Left out, it is recognized from their content."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """The files' encoding. Left out, it is detected."""
    header: list[str] = []
    """The columns' names in their order, for tables that have no header. `""` passes over a column."""
    timezone: Timezone | None = None
    """The zone of times that name none, which also settles `BST`, `IST` and `CST`. Left out, the study's."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """How to read `03/04/2020`, unless a file's own dates clearly have another order."""
    language: Language | None = None
    """The language of posts that name none, such as `de`. Left out, it is identified from a sample."""
    communities: Names = []
    """Read only the posts of these subreddits, pages or outlets, in any letter case. Left out, all."""
    mode: Literal["replace", "append"] | None = None
    """Whether the posts that a rewritten file no longer holds leave or stay. Left out, they stay with a notice."""
    columns: Columns = Columns()

    @model_validator(mode="after")
    def _has_input(self) -> Self:
        if not (self.paths or self.feed):
            raise ValueError('it names no input. Add paths = ["your-export.csv"], or a feed.')
        # A forgotten post is kept out of the saved replies by the id and author that the service gives.
        if self.feed and (self.format or self.columns.id is not None or self.columns.author is not None):
            raise ValueError(
                "a feed sets its own format, id and author. Take out those keys, or use two sources."
            )
        return self


class Text(Section):
    """Which words count. A list is written out, or is the path of a file with one entry a line."""

    stop_words: bool = True
    """Drop the function words of each post's language."""
    identify_each_post: bool | None = None
    """Identify the language of each post that names none, which is slow. Left out, only if `languages` is set."""
    keep: WordList = []
    """Stop words that stay, such as `who` for the WHO."""
    drop: WordList = []
    """More words or phrases to drop."""
    include: WordList = []
    """If given, only these words stay."""
    replace: dict[str, str] = {}
    """Words or phrases, each with the word that takes its place: `{ "new york" = "new_york" }`."""


class Templates(Section):
    """Fixed wording that texts share: wire copy, bots' notices, quotations, signatures and a series' label."""

    once: bool = True
    """Count that wording once in each slice. What varies around it counts every time."""
    keep: Names = []
    """Phrases. A template whose wording holds one counts as ordinary text."""
    exclude: Names = []
    """Phrases. The posts that hold one are left out of the daily counts and of every slice."""


class Period(Section):
    """A run of days, both ends included."""

    first_day: Day | None = Field(None, alias="from")
    """The first day."""
    last_day: Day | None = Field(None, alias="to")
    """The last day, included."""

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise ValueError(f"'from' ({self.first_day}) is after 'to' ({self.last_day}). Swap them.")
        return self


class DeclaredBurst(Period):
    """A burst given by date."""

    first_day: Day = Field(alias="from")
    """The first day."""
    last_day: Day = Field(alias="to")
    """The last day, included."""


class Bursts(Section):
    """How bursts are found."""

    of: Literal["seeds", "posts"] = "seeds"
    """In a study with seeds and no query: look for bursts in the posts that hold a seed, or in all."""
    method: Literal["baseline", "step"] = "baseline"
    """`baseline` judges a day against the weeks before it; `step` is the paper's fixed rise and fall."""
    step: int = Field(500, ge=1)
    """For `step`: the rise and the fall, in posts a day."""
    min_ratio: float = Field(1.5, gt=1)
    """For `baseline`: how many times its baseline a burst must reach."""
    one_day_ratio: float = Field(8.0, gt=1)
    """For `baseline`: how many times its baseline a single day must reach to be a burst alone."""
    min_posts: int = Field(20, ge=1)
    """For `baseline`: how many posts a burst must add to its baseline, over all its days."""
    max_days: int = Field(45, ge=7)
    """For `baseline`: a rise that lasts longer is a new level, and only its first 28 days are a burst."""
    declared: list[DeclaredBurst] = []
    """Bursts by date, in place of those found: `[{ from = 2020-01-24, to = 2020-01-31 }]`."""

    @model_validator(mode="after")
    def _declared_stay_apart(self) -> Self:
        for one in self.declared:
            for other in self.declared:
                if one is not other and one.first_day <= other.first_day <= one.last_day:
                    raise ValueError(
                        f"two declared bursts hold {other.first_day}. Join them or end one sooner."
                    )
        return self


class Pairs(Section):
    """How word pairs are counted."""

    radius: int = Field(3, ge=1, le=20)
    """How many words apart a pair may stand, after stop words are dropped."""
    min_count: int | None = Field(None, ge=1, le=10**12)
    """The weight that a pair must reach. Left out, it scales with each slice."""
    weight: Literal["texts", "count"] = "texts"
    """A pair's weight in networks and tests: the distinct texts that hold it, or all its occurrences."""
    ordered: bool = False
    """Count `red fox` and `fox red` apart. The cascade adds both directions up."""


class Change(Section):
    """How two slices are tested for change."""

    cluster: bool = True
    """Allow for authors who repeat themselves, where both slices have enough authors."""
    exact: bool = True
    """Where one slice is over twice the other's size, let no p fall below the exact test's."""
    correction: Literal["fdr", "none"] = "fdr"
    """`fdr` judges significance by the Benjamini-Hochberg q, and `none` by p."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The significance level."""


class Slice(Period):
    """A named set of posts."""

    sources: Names = []
    """Only these sources."""
    communities: Names = []
    """Only these communities, in any letter case."""
    query: str | None = None
    """A query in place of the study's. `""` takes every post."""


class Comparison(Section):
    """Two slices to test against each other."""

    a: str
    """The slice to start from."""
    b: str
    """The slice to compare with it. A pair that is more common here rose."""
    meaning: bool = False
    """Also find the words that changed meaning, which trains word2vec on both slices."""


class Schedule(Section):
    """When `wordtide serve` brings the study up to date."""

    cron: str = "0 * * * *"
    """A cron expression, in the study's time zone. `""` is never."""
    watch: bool = True
    """Also refresh when a source's files, a series' file or study.toml change."""


class Settings(Section):
    """A study."""

    title: str | None = None
    """The report's heading. Left out, the name of the study's folder."""
    timezone: Timezone = "UTC"
    """The zone in which days are cut."""
    preset: Literal["careful", "paper"] = "careful"
    """Which defaults to start from."""
    query: str = ""
    """Picks the posts that are counted by day and analysed."""
    languages: list[Language] = []
    """Count and analyse only the posts in these languages, such as `["en", "de"]`, in every slice."""
    seeds: Annotated[Names, AfterValidator(checked_seeds)] = []
    """The words whose domains to find. One may be a phrase, or several spellings: `"covid OR coronavirus"`."""
    random_seed: int = Field(1, ge=0, lt=2**31)
    """Where the random numbers start."""
    memory: Memory | None = None
    """The most memory that a run may take, such as `"8GB"`. Left out, 4 GB, and more only for a step that needs it."""
    sources: dict[Annotated[str, AfterValidator(_source_name)], Source] = Field(min_length=1)
    text: Text = Text()
    templates: Templates = Templates()
    bursts: Bursts = Bursts()
    pairs: Pairs = Pairs()
    cascade: Cascade = Cascade()
    domains: dict[str, Review] = {}
    change: Change = Change()
    sensitivity: Sensitivity | None = None
    slices: dict[str, Slice] = {}
    comparisons: dict[str, Comparison] = {}
    themes: Themes = Themes()
    series: dict[Annotated[str, AfterValidator(_source_name)], Series] = {}
    leads: Leads = Leads()
    meaning: Meaning = Meaning()
    axes: Axes = Axes()
    senses: Senses = Senses()
    barriers: Barriers | None = None
    schedule: Schedule = Schedule()
    cluster: Cluster | None = None
    dagster: Dagster | None = None
    _written: dict[str, Any] = PrivateAttr()

    @model_validator(mode="wrap")
    @classmethod
    def _apply_preset(cls, written: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        given = written
        for path, defaults in PAPER_PRESET.items() if written.get("preset") == "paper" else ():
            # The preset switches on no analysis that the study has not asked for.
            if not path.startswith("barriers") or "barriers" in given:
                given = _with_defaults(given, path.split("."), defaults)
        settings = validate(given)
        settings._written = written
        return settings

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for name, declared in self.slices.items():
            if name in (*BUILT_IN_SLICES, *self.themes.day_slices) or BURST_NAME.fullmatch(name):
                raise ValueError(f"slices.{name}: {name!r} is a built-in slice. Choose another name.")
            if name.startswith(SEED_SLICE):
                raise ValueError(f"slices.{name}: a name that starts so is a seed's. Choose another.")
            for source in declared.sources:
                _require(f"slices.{name}.sources", "source", source, list(self.sources))
        if len(self.sources) > MOST_SOURCES:
            raise ValueError(
                f"it has {len(self.sources):,} sources, and a study can have {MOST_SOURCES}. List the files of "
                "several under one source: `community` still tells outlets and pages apart."
            )
        for name in sorted(self.series.keys() & self.sources.keys()):
            raise ValueError(f"series.{name}: a source has that name too. Choose another.")
        for name, comparison in self.comparisons.items():
            if comparison.a == comparison.b:
                raise ValueError(f"comparisons.{name}: a and b are both {comparison.a!r}. Name two slices.")
        for key, name in self.slice_references().items():
            if not BURST_NAME.fullmatch(name):
                _require(key, "slice", name, [*BUILT_IN_SLICES, *self.slices, *self.themes.day_slices])
        return self

    def rewritten(self, changes: dict[str, object]) -> Self:
        """As if study.toml had these keys, such as `pairs.radius`. A new preset yields to the keys that it has."""
        written = dict(self._written)
        for path, value in changes.items():
            table, _, key = path.rpartition(".")
            written |= {table: written.get(table, {}) | {key: value}} if table else {key: value}
        return self.model_validate(written)

    @property
    def follows_seeds(self) -> bool:
        """Whether the timeline and the bursts are those of the posts that hold a seed."""
        return bool(self.seeds) and not self.query.strip() and self.bursts.of == "seeds"

    def slice_references(self) -> dict[str, str]:
        """Each key that names a slice, with that name."""
        references = {"cascade.slice": self.cascade.slice}
        for name, comparison in self.comparisons.items():
            references |= {f"comparisons.{name}.a": comparison.a, f"comparisons.{name}.b": comparison.b}
        followed = [] if self.meaning.period else self.meaning.follow
        return references | {f"meaning.follow.{place}": name for place, name in enumerate(followed, 1)}


def _with_defaults(given: Any, path: list[str], defaults: dict[str, Any]) -> Any:
    if not isinstance(given, dict):
        return given
    if not path:
        return defaults | given
    return given | {path[0]: _with_defaults(given.get(path[0], {}), path[1:], defaults)}


def _require(key: str, kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        hint = did_you_mean(name, known) or f" The study has: {', '.join(known) or 'none'}."
        raise ValueError(f"{key}: there is no {kind} {name!r}.{hint}")
