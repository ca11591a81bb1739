"""One call of a corpus, put as the study that would answer it."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import pairwise

from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.review import ReviewFile
from wordtide.core.study import Study
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.corpus.arguments import Document, merged, plain
from wordtide.corpus.frames import ONLY_SOURCE, column_name, variable_for
from wordtide.corpus.measures import declared_measures
from wordtide.corpus.messages import Wording
from wordtide.corpus.result import Question, Result
from wordtide.corpus.slices import Slice
from wordtide.corpus.workspace import Workspace
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.settings import parse_settings


class Call:
    """It starts from the corpus' settings, but without an opened study's slices and comparisons.

    Those come back as the call names them. The others would be made for nothing, and under other settings could fail.
    """

    def __init__(
        self,
        workspace: Workspace,
        wording: Wording,
        document: Document,
        review: ReviewFile,
        settings: Mapping[str, object],
        columns: Mapping[str, Sequence[str]],
    ) -> None:
        self.wording, self._workspace, self._review, self._columns = wording, workspace, review, columns
        self.given = wording.arguments.by_table(settings)
        self._choices = self.given.pop("domains", {})
        self.document = merged(deepcopy(document), self.given)
        self._declared = {table: self.document.get(table, {}) for table in ("slices", "comparisons")}
        self.document |= {"slices": {}, "comparisons": {}}
        for table in ("shares", "leads"):
            if by := self.document.get(table, {}).get("by"):
                argument = wording.arguments.name_of(table, "by") or "by"
                variables = [self._variable(name, argument) for name in unpacked([by])]
                self.document[table]["by"] = variables if isinstance(by, list) else variables[0]
        self._passed: dict[str, Slice] = {}
        self._named: dict[str, str] = {}
        for table, key in (("cascade", "slice"), ("meaning", "follow")):
            if (named := self.document.get(table, {}).get(key)) is not None:
                argument = wording.arguments.name_of(table, key) or key
                names = [self.declare(one, argument) for one in unpacked([named])]
                self.document[table][key] = names if isinstance(named, list) else names[0]

    def declare(self, given: object, argument: str = "slice") -> str:
        """Give the study a slice that an argument holds or names. Returns its name."""
        if isinstance(given, Slice):
            is_the_studys = given.name in self._declared["slices"]
            if is_the_studys or self._passed.setdefault(given.name, given) != given:
                raise UserError(f"Two different slices are called {given.name!r}. Give one another `name`.")
            self.document["slices"][given.name] = given.keys | {
                "where": {
                    self._variable(name, "where"): values
                    for name, values in given.keys.get("where", {}).items()
                }
            }
            return given.name
        if not isinstance(given, str):
            raise UserError(
                f"`{argument}` must be a slice, as in corpus.slice(first_day=..., query=...), or a slice's name, and "
                f"is {'missing' if given is None else f'of type {type(given).__name__}'}."
            )
        self._named.setdefault(given, argument)
        if given in self._declared["slices"]:
            self.document["slices"].setdefault(given, self._declared["slices"][given])
        return given

    def _variable(self, given: object, argument: str) -> object:
        """The variable that a name stands for. A frame's column becomes one by being named so."""
        if not self._columns:
            return given
        name, sources = column_name(given), self.document["sources"]
        kept = {
            variable: column for keys in sources.values() for variable, column in keys["variables"].items()
        }
        holders = [source for source, columns in self._columns.items() if name in columns]
        # A frame that was not split has only one source, so its own column `source` is meant.
        is_built_in = name in BUILT_IN_VARIABLES and not (name == "source" and holders == [ONLY_SOURCE])
        if is_built_in or name in kept:
            return name
        if not holders:
            offered = sorted({*BUILT_IN_VARIABLES, *kept}.union(*self._columns.values()))
            hint = did_you_mean(name, offered) or f" The corpus has: {list_some(offered, 20)}."
            raise UserError(f"{argument}: there is no column or variable {given!r}.{hint}")
        variable = variable_for(name)
        while kept.get(variable, name) != name or (
            variable != name and any(variable in own for own in self._columns.values())
        ):
            variable += "_"
        for source in holders:
            sources[source]["variables"] = sources[source]["variables"] | {variable: name}
        return variable

    def measure(self, measures: Sequence[object]) -> list[str] | None:
        """Give the study these measures in place of its own. Returns their names, or None if none is given."""
        if not measures:
            return None
        self.document["measures"] = declared_measures(unpacked(measures), self.document.get("measures", {}))
        if not self.document["measures"]:
            raise UserError("`measures` is empty. Name some, or leave it out.")
        return list(self.document["measures"])

    def declare_in_turn(self, slices: Sequence[object], argument: str) -> list[str]:
        """Declare each, and its comparison with the next. Returns their names."""
        names = list(dict.fromkeys(self.declare(given, argument) for given in slices))
        for a, b in pairwise(names):
            self._add_comparison({"a": a, "b": b}, meaning=False)
        return names

    def compare(self, a: object, b: object, *, meaning: bool = False) -> list[str]:
        """Declare two slices and their comparison. Returns their names."""
        sides = {"a": self.declare(a, "a"), "b": self.declare(b, "b")}
        self._add_comparison(sides, meaning=meaning)
        return list(sides.values())

    def _add_comparison(self, sides: dict[str, str], *, meaning: bool) -> None:
        """Under an opened study's own name for it, if that has one."""
        known = (
            name
            for name, declared in self._declared["comparisons"].items()
            if sides.items() <= declared.items()
        )
        self.document["comparisons"][next(known, " vs ".join(sides.values()))] = sides | {"meaning": meaning}

    def compare_as_declared(self) -> None:
        for name, comparison in self._declared["comparisons"].items():
            self.document["comparisons"][name] = {side: self.declare(comparison[side]) for side in "ab"}

    def follow_seeds(self, seeds: Sequence[object]) -> list[str]:
        """Give the study these seeds, with the call's choices on each. Returns them as the tables spell them."""
        own = self.document.get("seeds", [])
        asked = unpacked(seeds) or ([own] if isinstance(own, str) else own)
        if not asked:
            raise UserError('`seeds` is missing. Name a word, as in corpus.domain("flood").')
        own_words = self._seed_words(self.bare_study())
        self.document["seeds"] = asked
        words = self._seed_words(self.bare_study())
        if words.items() <= own_words.items():
            self.document["seeds"] = own
        if self._choices:
            vocabulary, reviews = Vocabulary.of(self.bare_study()), self.document.setdefault("domains", {})
            names = {vocabulary.seed_word(name): name for name in reviews}
            reviews |= merged(reviews, {names.get(word, seed): self._choices for word, seed in words.items()})
        return list(words)

    def study(self) -> Study:
        """With the reviews of its own seeds alone, since a study refuses that of any other."""
        study = self.bare_study()
        with self.wording.errors():
            vocabulary, seeds = Vocabulary.of(study), self._seed_words(study)

            def of_seeds(reviews: Mapping[str, object]) -> dict[str, object]:
                return {
                    name: review
                    for name, review in reviews.items()
                    if name in seeds or vocabulary.seed_word(name) in seeds
                }

            settings = parse_settings(self.document | {"domains": of_seeds(self.document.get("domains", {}))})
        return Study(
            study.folder,
            settings,
            self._review.model_copy(update={"domains": of_seeds(self._review.domains)}),
        )

    def answer(self, question: Question) -> Result:
        self._require_named_slices()
        return Result(question, self.study(), self._workspace, self.wording)

    def _require_named_slices(self) -> None:
        """Which bursts there are shows only once they are found."""
        asked = {name: argument for name, argument in self._named.items() if argument in ("a", "b", "slices")}
        if unsure := sorted(asked.keys() - {"all", *self.document["slices"]}):
            found = Result(
                Question("slices", "slices", ["slices"]), self.bare_study(), self._workspace, self.wording
            )
            known = found.table("slices")["slice"].to_list()
            for name in (name for name in unsure if name not in known):
                hint = did_you_mean(name, known) or f" The corpus has: {list_some(known, 20)}."
                raise UserError(f"{asked[name]}: there is no slice {name!r}.{hint}")

    def bare_study(self) -> Study:
        """Without reviews and comparisons, which can name what it does not have."""
        with self.wording.errors():
            return Study(
                self._workspace.folder, parse_settings(self.document | {"domains": {}, "comparisons": {}})
            )

    def _seed_words(self, study: Study) -> dict[str, str]:
        """Each seed as it was written, by its word."""
        with self.wording.errors():
            vocabulary = Vocabulary.of(study)
            return {vocabulary.seed_word(seed): seed for seed in study.settings.seeds}


def unpacked(values: Sequence[object]) -> list[object]:
    """Several arguments may come as one list or Series."""
    return [item for value in plain(values) for item in (value if isinstance(value, list) else [value])]
