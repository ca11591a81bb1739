"""The keys of study.toml that all analyses share. docs/settings.md is generated from these and theirs."""

import codecs
import re
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from wordtide.core.capacity import Cluster, Memory
from wordtide.core.errors import did_you_mean
from wordtide.core.feed_settings import Feed
from wordtide.core.languages import language_code
from wordtide.core.section import Day, Names, Section, Values, WordList, sections_in
from wordtide.core.seeds import SEED_SLICE, checked_seeds
from wordtide.core.team_settings import Dagster
from wordtide.core.variable_names import VariableName

# Each pair of sources is tested for a lead, and each source has a partition a day.
MOST_SOURCES = 100

BUILT_IN_SLICES = ("all", "bursts")
BURST_NAME = re.compile(r"burst-\d{4}-\d\d-\d\d")

_S = TypeVar("_S", bound=Section)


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


Encoding = Annotated[str, AfterValidator(_known_encoding)]


def _known_language(tag: str) -> str:
    if code := language_code(tag):
        return code
    raise ValueError(f"{tag!r} is not a language's code. Use one such as 'en' or 'de'.")


def _source_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError("a name may hold only letters, digits, '_', '.' and '-'.")
    return name


Timezone = Annotated[str, AfterValidator(_known_timezone)]
SourceName = Annotated[str, AfterValidator(_source_name)]
Language = Annotated[str, AfterValidator(_known_language)]
Tokenizer = Literal["careful", "plain"]
StopLists = Literal["function_words", "stopwordsiso"]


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
    """Files, folders or globs, relative to the study or absolute. A name in braces, as `{state}`, is a variable."""
    feed: Feed | None = None
    """A service to fetch posts from, beside `paths` or in their place."""
    format: str | None = None
    """The files' format. Left out, it is recognized from their content."""
    encoding: Encoding | None = None
    """The files' encoding. Left out, it is detected."""
    header: list[str] = []
    """The columns' names in their order, for tables that have no header. `""` passes over a column."""
    timezone: Timezone | None = None
    """The zone of times that name none, which also settles `BST`, `IST` and `CST`. Left out, the study's."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """How to read `03/04/2020`, unless a file's own dates clearly have another order."""
    language: Language | None = None
    """The language of posts that name none, such as `de`. Left out, it is identified from their words."""
    communities: Names = []
    """Read only the posts of these subreddits, pages or outlets, in any letter case. Left out, all."""
    mode: Literal["replace", "append"] | None = None
    """Whether the posts that a rewritten file no longer holds leave or stay. Left out, they stay with a notice."""
    variables: dict[VariableName, str] = {}
    """Columns to keep, each under a variable's name: `{ flair = "link_flair_text" }`."""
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

    PAPER = {
        "tokenizer": "plain",
        "stop_lists": "stopwordsiso",
        "negation": False,
        "forms": False,
        "find_phrases": False,
        "identify_each_post": None,
    }

    tokenizer: Tokenizer = "careful"
    """How text is split. `plain` knows no elision, optional marks, gender marks, cashtags or names of digits."""
    stop_words: bool = True
    """Drop the stop words of each post's language."""
    stop_lists: StopLists = "function_words"
    """The lists for languages other than English. Those of `stopwordsiso` also hold nouns, names and verbs."""
    identify_each_post: bool | Literal["auto"] | None = "auto"
    """Identify the language of each post that names none. `auto` does not in a source that states its `language`,
    nor the paper's preset in any, unless `languages` is set."""
    negation: bool = True
    """Count negators as words, with `isn't` and its like as `not`."""
    forms: bool = True
    """Count the forms and spellings of a word together, under the commonest."""
    find_phrases: bool = True
    """Find names and terms in the posts, such as `white_house`, and count each as one word."""
    phrases: WordList = []
    """More phrases to count as one word."""
    apart: WordList = []
    """Words that are no form of another, and phrases that stay several words."""
    keep: WordList = []
    """Stop words that stay, such as `who` for the WHO."""
    drop: WordList = []
    """More words or phrases to drop."""
    include: WordList = []
    """If given, only these words stay."""
    replace: dict[str, str] = {}
    """Words or phrases, each with the word that takes its place: `{ "new york" = "new_york" }`."""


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


class Pairs(Section):
    """How word pairs are counted."""

    PAPER = {"weight": "count"}

    radius: int = Field(3, ge=1, le=20)
    """How many words apart a pair may stand, after stop words are dropped."""
    min_count: int | None = Field(None, ge=1, le=10**12)
    """The weight that a pair must reach. Left out, it scales with each slice."""
    weight: Literal["texts", "count"] = "texts"
    """A pair's weight in networks and tests: the distinct texts that hold it, or all its occurrences."""
    ordered: bool = False
    """Count `red fox` and `fox red` apart. The cascade adds both directions up."""


class Slice(Period):
    """A named set of posts."""

    sources: Names = []
    """Only these sources."""
    communities: Names = []
    """Only these communities, in any letter case."""
    where: dict[str, Values] = {}
    """Only the posts with such values of variables: `{ lean = "red", state = ["ohio", "iowa"] }`. `""` is no value."""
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
    """Also refresh when study.toml, a file that it names or a coded sheet changes."""


class Settings(Section):
    """A study. Each analysis adds its own keys in a subclass, and `wordtide.settings` joins those."""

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
    sources: dict[SourceName, Source] = Field(min_length=1)
    text: Text = Text()
    pairs: Pairs = Pairs()
    slices: dict[str, Slice] = {}
    comparisons: dict[str, Comparison] = {}
    schedule: Schedule = Schedule()
    cluster: Cluster | None = None
    dagster: Dagster | None = None
    _written: dict[str, Any] = PrivateAttr()

    @model_validator(mode="wrap")
    @classmethod
    def _apply_preset(cls, written: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        settings = validate(cls.with_paper_defaults(written) if written.get("preset") == "paper" else written)
        settings._written = written
        return settings

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for name, declared in self.slices.items():
            if name in self.built_in_slices() or BURST_NAME.fullmatch(name):
                raise ValueError(f"slices.{name}: {name!r} is a built-in slice. Choose another name.")
            if name.startswith(SEED_SLICE):
                raise ValueError(f"slices.{name}: a name that starts so is a seed's. Choose another.")
            for variable in (variable for variable, values in declared.where.items() if not values):
                raise ValueError(
                    f'slices.{name}.where: {variable} has no value. Name some, or "" for having none.'
                )
            for source in declared.sources:
                _require(f"slices.{name}.sources", "source", source, list(self.sources))
        if len(self.sources) > MOST_SOURCES:
            raise ValueError(
                f"it has {len(self.sources):,} sources, and a study can have {MOST_SOURCES}. List the files of "
                "several under one source: `community` still tells outlets and pages apart."
            )
        for name, comparison in self.comparisons.items():
            if comparison.a == comparison.b:
                raise ValueError(f"comparisons.{name}: a and b are both {comparison.a!r}. Name two slices.")
        for key, name in self.slice_references().items():
            if not BURST_NAME.fullmatch(name):
                _require(key, "slice", name, [*self.built_in_slices(), *self.slices])
        return self

    def identified_sources(self) -> tuple[str, ...]:
        """The sources in which the language of each post that names none is identified."""
        chosen = self.text.identify_each_post
        # Otherwise `languages` could only take or leave a whole source.
        if chosen is True or (self.languages and chosen is not False):
            return tuple(sorted(self.sources))
        return tuple(sorted(name for name, source in self.sources.items() if chosen and not source.language))

    def __getitem__(self, section: type[_S]) -> _S:
        """An analysis' table, as in `settings[Cascade]`."""
        if (table := self.get(section)) is None:
            raise KeyError(section)
        return table

    def get(self, section: type[_S]) -> _S | None:
        """The same for an analysis that runs only where study.toml has its table."""
        return getattr(self, _key_of(type(self), section))

    def named(self, section: type[_S]) -> dict[str, _S]:
        """The tables that the user names, such as each [series.NAME]."""
        return getattr(self, _key_of(type(self), section))

    def rewritten(self, changes: dict[str, object]) -> Self:
        """As if study.toml had these keys, such as `pairs.radius`. A new preset yields to the keys that it has."""
        written = dict(self._written)
        for path, value in changes.items():
            table, _, key = path.rpartition(".")
            written |= {table: written.get(table, {}) | {key: value}} if table else {key: value}
        return self.model_validate(written)

    def built_in_slices(self) -> list[str]:
        """The slices that a study has without declaring them, but for those of single bursts and seeds."""
        return list(BUILT_IN_SLICES)

    def slice_references(self) -> dict[str, str]:
        """Each key that names a slice, with that name."""
        return {
            f"comparisons.{name}.{side}": named
            for name, comparison in self.comparisons.items()
            for side, named in (("a", comparison.a), ("b", comparison.b))
        }


@cache
def _key_of(settings: type[Settings], section: type[Section]) -> str:
    [key] = (
        name for name, field in settings.model_fields.items() if section in sections_in(field.annotation)
    )
    return key


def _require(key: str, kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        hint = did_you_mean(name, known) or f" The study has: {', '.join(known) or 'none'}."
        raise ValueError(f"{key}: there is no {kind} {name!r}.{hint}")
