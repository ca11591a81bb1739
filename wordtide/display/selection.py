"""What a number counts."""

import shlex
from datetime import date
from typing import Literal, NamedTuple

from wordtide.core.wording import counted

Kind = Literal[
    "slice", "theme", "branch", "domain", "word", "pair", "meaning", "marker", "measure", "barrier"
]
Unit = Literal["post", "text", "use"]
OptionValue = str | int | bool | list[str]


class Limits(NamedTuple):
    """What narrows a slice: values of variables, a run of days with both ends included, and a query."""

    where: tuple[tuple[str, str | None], ...] = ()
    """Variables, each with a value or with None for no value. A post needs one of those given for each variable."""
    first_day: date | None = None
    last_day: date | None = None
    query: str = ""
    with_seed: bool = False
    """Only the posts that hold any of the study's seeds, as a timeline that follows them counts."""

    @property
    def values(self) -> dict[str, list[str]]:
        """`where` as a slice has it."""
        return {name: [value or "" for other, value in self.where if other == name] for name, _ in self.where}

    @property
    def as_options(self) -> dict[str, OptionValue]:
        given: dict[str, OptionValue] = {
            "query": self.query,
            "where": [f"{variable}={value or ''}" for variable, value in self.where],
            "from": str(self.first_day or ""),
            "to": str(self.last_day or ""),
            "with-seed": self.with_seed,
        }
        return {name: value for name, value in given.items() if value}


class Events(NamedTuple):
    """Some of the events that were judged at a barrier."""

    barrier: str
    label: str | None = None
    """As in `barrier_counts`. None takes every event with several publishers."""
    category: str = "all"
    between: tuple[str, ...] = ()
    """The two countries, languages or alignments that decided the label, sorted."""

    @property
    def labels(self) -> list[str]:
        """Those that `label` stands for. An event with one publisher has `single` in place of its own."""
        labelled = ["crossing", "unsure", "not-crossing"]
        if self.label is None:
            return [*labelled, "unknown"]
        return labelled if self.label == "labelled" else [self.label]

    @property
    def as_options(self) -> dict[str, OptionValue]:
        given: dict[str, OptionValue] = {
            "barrier": self.barrier,
            "label": self.label or "",
            "category": "" if self.category == "all" else self.category,
            "between": list(self.between),
        }
        return {name: value for name, value in given.items() if value}


class Selection(NamedTuple):
    kind: Kind
    slice: str
    words: tuple[str, ...] = ()
    """The word, the pair, a domain's seed, a burst's marking term, or a measure."""
    number: int | None = None
    """The theme or subtheme, or the node of the slice's tree."""
    against: str | None = None
    """If given, `slice` is a source or community, in the posts by which its pairs were compared with this one's."""
    without_seed: bool = False
    """Of a domain's posts, only those that do not hold its seed."""
    distinct: bool = False
    """Count distinct posts, as the tests of change do."""
    limits: Limits = Limits()
    events: Events | None = None
    """Of a barrier: the events whose articles it holds."""

    @property
    def is_of_posts(self) -> bool:
        """Whether it counts every post, and not distinct texts or posts."""
        return self.kind not in ("word", "pair", "meaning") and not self.distinct

    def unit(self, weight: str) -> Unit:
        """What the tables count it in, given the study's `pairs.weight`."""
        if self.is_of_posts:
            return "post"
        return "use" if self.kind == "meaning" or (weight == "count" and not self.distinct) else "text"

    @property
    def as_options(self) -> dict[str, OptionValue]:
        """The options of `wordtide posts` that list it, as the JSON object that `selection_from` reads."""
        options: dict[str, OptionValue] = (
            {"slice": self.slice} if self.against is None else {"series": [self.slice, self.against]}
        )
        if self.words:
            options[self.kind] = list(self.words) if len(self.words) > 1 else self.words[0]
        if self.number is not None:
            options["subtheme" if self.kind == "domain" else self.kind] = self.number
        if self.events:
            options |= self.events.as_options
        flags = {"without-seed": self.without_seed, "distinct": self.distinct}
        return options | self.limits.as_options | {flag: True for flag, is_set in flags.items() if is_set}

    @property
    def options(self) -> str:
        """The same, as they are typed."""
        words = []
        for name, value in self.as_options.items():
            values = value if isinstance(value, list) else [] if value is True else [str(value)]
            # Only --where is repeated, once for each value.
            for taken in [[one] for one in values] if name == "where" else [values]:
                words += [f"--{name}", *taken]
        return shlex.join(words)


class Total(NamedTuple):
    units: int
    """Posts, distinct posts or distinct texts."""
    uses: int
    """Occurrences, in each text's copies too. The study of meaning has no copies."""

    def count(self, unit: Unit) -> int:
        return self.uses if unit == "use" else self.units

    def told(self, selection: Selection, weight: str) -> str:
        """The total in words, starting with the number that the tables give."""
        texts = counted(self.units, "distinct text")
        if selection.is_of_posts:
            return counted(self.units, "article" if selection.events else "post")
        if selection.distinct:
            return counted(self.units, "distinct post")
        if selection.kind == "meaning":
            return f"{counted(self.uses, 'use')} in {texts}"
        if weight == "count":
            return f"{counted(self.uses, 'occurrence')} in {texts} and their copies"
        if self.uses == self.units:
            return texts
        return f"{texts} ({counted(self.uses, 'occurrence')}, copies included)"
