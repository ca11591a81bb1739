"""A corpus, and the analyses that can be asked of it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Self

import polars as pl

from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.slices.members import query_condition
from wordtide.analysis.themes.settings import Themes
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.review import ReviewFile
from wordtide.core.wording import counted
from wordtide.corpus.arguments import ARGUMENTS, merged
from wordtide.corpus.call import Call, unpacked
from wordtide.corpus.frames import column_name, kept_columns, refuse_rounded_ids, write_sources
from wordtide.corpus.messages import Wording
from wordtide.corpus.origin import Origin
from wordtide.corpus.result import Question, Result
from wordtide.corpus.slices import Slice, declared_slice
from wordtide.corpus.workspace import Workspace
from wordtide.ingest.reader import Layout, inspect_file
from wordtide.report.ledger import LEFT_OUT, left_out_in_words
from wordtide.tables import GROUPS, TABLES

# The report knows a comparison by its test of word pairs, though neither themes nor meaning rest on that.
_PAIR_TESTS, _PAIRS_HEADING = ["slice_sizes", "change_tests"], ["Word pairs"]
# Domains and themes are found for every call of `shares`, though most measures do not rest on them.
_WORD_GROUP_HEADINGS = ["Bursts and slices", "Word pairs", "Semantic domains", "Themes"]


def _tables_of(analysis: str) -> list[str]:
    return [table.name for table in GROUPS[analysis]]


class Corpus:
    """Posts to analyse, with no study on disk. Each analysis gives the tables that a study of these posts would.

    A row that is no post is left out: it has no text or no readable time, or it repeats another. Printing the
    corpus counts those, and its table `import_rejects` lists them.

    Args:
        frame: A Polars, pandas or Arrow frame with a row for each post, or a dict of them with one for each source.
        source: The column that splits one frame into sources.
        **settings: Which column holds what, as in `text="body"`, where its name does not tell. Any other setting
            holds for every analysis of this corpus.

    Example:
        >>> posts = wordtide.demo.example_posts()
        >>> wordtide.Corpus(posts.rename({"text": "remark"}), text="remark", timezone="Europe/London")
        A corpus of ... posts. No row was left out.
        Columns: time="time", text="remark", author="author", community="community".
    """

    def __init__(self, frame: Any, *, source: object = None, **settings: Any) -> None:
        arguments = ARGUMENTS["Corpus"]
        given = arguments.by_table(settings)
        columns = {
            role: _column_names(names)
            for role, names in given.pop("columns", {}).items()
            if names is not None
        }
        reading = {key: value for key, value in given.pop("source", {}).items() if value is not None}
        self._workspace, self._review = Workspace(), ReviewFile()
        self._files = write_sources(frame, source, self._workspace.folder)
        self._columns = {
            name: list(pl.read_parquet_schema(self._workspace.folder / file))
            for name, file in self._files.items()
        }
        kept = kept_columns(reading.pop("variables", {}), self._columns)
        sources = {
            name: {"paths": [file], "columns": columns, "variables": kept[name], **reading}
            for name, file in self._files.items()
        }
        self._document = merged({"sources": sources}, given)
        # A wrong column or query is told now, and not by the first analysis.
        call = self._call("Corpus", {})
        with call.wording.errors():
            query_condition(call.study())
        self.table("import_ledger")
        for name, columns_taken in self._columns_taken().items():
            refuse_rounded_ids(self._workspace.folder / self._files[name], columns_taken.get("id", []))

    @classmethod
    def _of_study(cls, origin: Origin) -> Self:
        corpus = cls.__new__(cls)
        corpus._workspace, corpus._files, corpus._columns = Workspace(origin), {}, {}
        corpus._document, corpus._review = origin.document, origin.review
        return corpus

    def slice(self, name: str | None = None, **limits: Any) -> Slice:
        """A set of its posts, for `compare`, `themes`, `meaning`, or the `slice` of `domain`.

        Those also take a slice by its name: `"all"`, `"bursts"`, a burst's such as `"burst-2024-02-13"`, or one that
        an opened study declares.

        Args:
            name: What tables and findings call it. Left out, it is made of the limits.
            **limits: Any of `first_day`, `last_day`, `sources`, `communities`, `where` and `query`. A post must meet
                all. A slice's query takes the place of the corpus'.

        Returns:
            A `Slice`, which has only its `name` and its limits.

        Example:
            >>> corpus.slice(sources="news", last_day="2024-03-31").name
            'news, until 2024-03-31'
        """
        found, call = declared_slice(name, limits), self._call("slice", {})
        call.declare(found)
        with call.wording.errors():
            query_condition(call.study(), found.keys.get("query"))
        return found

    def bursts(self, **settings: Any) -> Result:
        """Find the runs of days with far more posts than usual.

        Args:
            **settings: Such as `query`, which picks the posts to count, or `method`.

        Returns:
            A `Result` with `burst_slices`, `burst_peaks`, `sampled_sources` and `timeline`.

        Example:
            >>> corpus.bursts(query="bank").burst_slices["slice"].to_list()
            ['burst-2024-02-13', 'burst-2024-03-25', 'burst-2024-05-08']
        """
        return self._call("bursts", settings).answer(Question("bursts", "burst_slices", _tables_of("bursts")))

    def profiles(self, **settings: Any) -> Result:
        """Tell what each burst was about and who drove it: its marking words and phrases, typical posts and authors.

        Args:
            **settings: Those of `bursts`.

        Returns:
            A `Result` with `burst_profiles`, `burst_terms`, `burst_authors` and `burst_posts`.

        Example:
            >>> "sandbags" in corpus.profiles(query="bank").burst_terms["word"]
            True
        """
        return self._call("profiles", settings).answer(
            Question("profiles", "burst_profiles", _tables_of("profiles"))
        )

    def domain(self, *seeds: str, **settings: Any) -> Result:
        """Find the words that keep company with a seed, their subthemes, and the posts that belong to them.

        Args:
            *seeds: Each is a word, a phrase, or several spellings: `"covid OR coronavirus"`. Left out, the corpus'
                `seeds`. They take the place of those unless all are among them, since bursts follow the seeds.
            **settings: Such as `slice` or `max_words`. `sense`, `level`, `keep` and `drop` hold for each of the seeds.

        Returns:
            A `Result` with `domain_words`, `domain_posts`, `domain_daily` and the cascade's other tables.

        Example:
            >>> words = corpus.domain("bank").domain_words["word"]
            >>> "sandbags" in words, "mortgage" in words
            (True, False)
        """
        if seeds and "seeds" in settings:
            raise UserError("`seeds` is given twice. Name them all in one place.")
        call = self._call("domain", settings)
        return call.answer(
            Question("cascade", "domain_words", _tables_of("cascade"), seeds=call.follow_seeds(seeds))
        )

    def compare(self, a: Slice | str | None = None, b: Slice | str | None = None, **settings: Any) -> Result:
        """Test which word pairs and words rose and fell from one slice to another.

        Args:
            a: The slice to start from. Without `a` and `b`, the bursts are compared in turn, and so are the slices
                that an opened study compares.
            b: The slice to compare with it. A pair that is more common here rose.
            **settings: Such as `alpha` or `radius`. With `seeds`, the pairs within each domain are tested too.

        Returns:
            A `Result` with `comparisons`, `ztest_deltas`, `word_deltas` and the other tables of change.

        Example:
            >>> result = corpus.compare(corpus.slice(sources="forum"), corpus.slice(sources="news"))
            >>> result.change_tests.select("comparison", pl.col("risen") > 0).rows()
            [('forum vs news', True)]
        """
        call = self._call("compare", settings)
        slices = None
        if a is None and b is None:
            call.compare_as_declared()
        else:
            slices = call.compare(a, b)
        has_seeds = bool(call.document.get("seeds"))
        tables = [name for name in _tables_of("change") if has_seeds or name != "domain_deltas"]
        return call.answer(Question("change", "ztest_deltas", ["comparisons", *tables], slices=slices))

    def shares(self, *measures: str | Mapping[str, Any], **settings: Any) -> Result:
        """Count how much of the talk is about something, by group and over time, and test the differences.

        Args:
            *measures: Each is a query, the name of an opened study's measure, or a dict of names. There a name has a
                query, or the keys of a measure, as in `{"tone": {"dictionary": "liwc.dic"}}`. Left out, the study's
                measures, each seed's domain and the main themes.
            **settings: Such as `by`, which can name any column of the frame, `every` or `dates`.

        Returns:
            A `Result` with `measure_shares`, `share_tests`, `measures` and `measure_posts`.

        Example:
            >>> tests = corpus.shares({"inquiry": "inquiry OR council"}, by="source").share_tests
            >>> tests.filter(value_a="forum", value_b="news").select(pl.col("low") > 0, "is_significant").row(0)
            (True, True)
        """
        call = self._call("shares", settings)
        tables = [*_tables_of("shares"), "measures", "measure_posts"]
        names = call.measure(measures)
        has_word_groups = not names or of_kind(call.bare_study().settings, "domain", "subtheme", "theme")
        not_about = () if has_word_groups else _WORD_GROUP_HEADINGS
        return call.answer(Question("shares", "measure_shares", tables, measures=names, not_about=not_about))

    def themes(self, *slices: Slice | str, **settings: Any) -> Result:
        """Cluster a slice's terms into a tree of themes (topics), and assign its posts to them.

        Args:
            *slices: Each gets a tree, which is compared with the next one's. Left out, the `days` that this call
                names, or else all posts and the corpus' own days.
            **settings: Such as `k`, the number of themes, or `queries`.

        Returns:
            A `Result` with `themes`, `theme_shares`, `theme_posts` and the other tables of themes.

        Example:
            >>> corpus.themes(k=4).theme_shares["theme"].to_list()
            [1, 2, 3, 4]
        """
        call = self._call("themes", settings)
        names = call.declare_in_turn(unpacked(slices), "slices")
        days = list(call.bare_study().settings[Themes].day_slices)
        if "days" in call.given.get("themes", {}):
            names += days
        return call.answer(
            Question(
                "themes",
                "themes",
                _tables_of("themes"),
                slices=names or ["all", *days],
                shown_with=_PAIR_TESTS,
                not_about=_PAIRS_HEADING,
            )
        )

    def leads(self, **settings: Any) -> Result:
        """Test whose daily number of posts leads whose: among sources, the `communities` that you name, or groups.

        Within each burst, it also sets the busiest sources and communities in order, named or not.

        Args:
            **settings: Such as `query`, `communities`, `by` or `max_lag`.

        Returns:
            A `Result` with `lead_verdicts`, `lead_lag`, `daily_series`, `burst_uptake`, `burst_leads` and
            `reframed_pairs`.

        Example:
            >>> corpus.leads().lead_verdicts.filter(series_a="microblog", series_b="news")["lag"].item()
            1
        """
        call = self._call("leads", settings)
        result = call.answer(Question("leads", "lead_verdicts", _tables_of("leads")))
        if result.lead_verdicts.is_empty() and result.burst_uptake.is_empty():
            raise UserError(
                "Leads need two series, and the corpus has one source. Name two or more `communities`, or split "
                'the posts into sources, as in Corpus(frame, source="platform").'
            )
        return result

    def meaning(self, a: Slice | str, b: Slice | str, **settings: Any) -> Result:
        """Find the words whose contexts changed from one slice to another.

        Args:
            a: The slice to start from.
            b: The slice to compare with it.
            **settings: Such as `min_uses`, or `words` with `follow`.

        Returns:
            A `Result` with `meaning_change`, `meaning_neighbours`, `word_vectors` and the other tables of meaning.

        Example:
            >>> winter, spring = corpus.slice(last_day="2024-03-31"), corpus.slice(first_day="2024-04-01")
            >>> changes = corpus.meaning(winter, spring, dimensions=20).meaning_change
            >>> changes.top_k(1, by="score")["word"].item()
            'duck'
        """
        call = self._call("meaning", settings)
        slices = call.compare(a, b, meaning=True)
        return call.answer(
            Question(
                "meaning",
                "meaning_change",
                _tables_of("meaning"),
                slices=slices,
                told_with=_PAIR_TESTS,
                not_about=_PAIRS_HEADING,
            )
        )

    def table(self, name: str) -> pl.DataFrame:
        """One of the tables of its posts. `corpus.name` is the same.

        Args:
            name: Such as `raw_posts`, `tokens`, `daily_counts`, `import_ledger` or `import_rejects`. In the last,
                `line` counts the rows of a source from 1.

        Returns:
            A Polars frame.

        Example:
            >>> frame = pl.DataFrame({"date": ["2024-03-01", "2024-03-02", "soon"], "text": ["Rain", None, "Sun"]})
            >>> wordtide.Corpus(frame).table("import_rejects").select("line", "reason").rows()
            [(2, 'no_text'), (3, 'bad_time')]
        """
        if name not in _tables_of("posts"):
            raise UserError(_no_table(name))
        return self._call("Corpus", {}).answer(Question("posts", name, [name])).table(name)

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name not in _tables_of("posts"):
            raise AttributeError(_no_table(name))
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_tables_of("posts")]

    def __repr__(self) -> str:
        ledger = self.table("import_ledger")
        sources = ledger["source"].unique().sort().to_list()
        text = f"A corpus of {counted(int(ledger['kept'].sum()), 'post')}"
        text += f" from {list_some(sources, 10)}." if len(sources) > 1 else "."
        left_out = left_out_in_words({name: int(ledger[name].sum()) for name in LEFT_OUT})
        text += f" Left out {left_out}." if left_out else " No row was left out."
        return "\n".join([text, *self._columns_told()])

    def _columns_taken(self) -> dict[str, Mapping[str, Sequence[str]]]:
        """For each source's frame, the columns of each role."""
        sources = self._call("Corpus", {}).study().settings.sources
        return {
            name: layout.columns
            for name, file in self._files.items()
            for layout in inspect_file(self._workspace.folder / file, sources[name]).values()
            if isinstance(layout, Layout)
        }

    def _columns_told(self) -> list[str]:
        """A line for each way in which the frames were read."""
        layouts: dict[str, list[str]] = {}
        for name, roles in self._columns_taken().items():
            written = (
                f"{role}={json.dumps(names if names[1:] else names[0], ensure_ascii=False)}"
                for role, names in roles.items()
            )
            layouts.setdefault(", ".join(written), []).append(name)
        return [
            f"Columns{f' of {list_some(names)}' if len(layouts) > 1 else ''}: {columns}."
            for columns, names in layouts.items()
        ]

    def _call(self, method: str, settings: Mapping[str, object]) -> Call:
        wording = Wording(ARGUMENTS[method], self._workspace.folder, self._files)
        call = Call(self._workspace, wording, self._document, self._review, settings, self._columns)
        if not self._files and call.document.get("timezone", "UTC") != (zone := self._document["timezone"]):
            raise UserError(
                f"`timezone` must stay {zone!r}, in which the study read its posts. Another would move those that have "
                "only a date, or a time without a zone. Change the study's own zone, and run it."
            )
        return call


def _column_names(given: object) -> str | list[str]:
    return [column_name(label) for label in given] if isinstance(given, list) else column_name(given)


def _no_table(name: str) -> str:
    if name in TABLES:
        return f"A corpus has no {name!r}. The tables of an analysis are those of its result."
    known = [*_tables_of("posts"), *(method for method in vars(Corpus) if not method.startswith("_"))]
    return f"A corpus has no {name!r}.{did_you_mean(name, known)}"
