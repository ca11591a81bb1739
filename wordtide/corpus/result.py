"""What an analysis of a corpus gives: its tables, and the report's words and figures for them."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Literal, get_args

import duckdb
import polars as pl

from wordtide.analysis import ANALYSES
from wordtide.assets.refresh import steps_for
from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.corpus.messages import Wording, without_files
from wordtide.corpus.workspace import Stored, Workspace, discard
from wordtide.display.reading import Reader
from wordtide.report.findings import summarize
from wordtide.resources.catalog import select_stored
from wordtide.resources.warehouse import bounded_connection
from wordtide.settings import with_figures
from wordtide.tables import GROUPS, TABLES

FigureFormat = Literal["svg", "pdf", "png", "csv"]
# What the first finding reads.
_OF_THE_POSTS = ("import_ledger", "daily_counts")
_FRAME_STYLE = "width: 100%; height: 860px; border: 1px solid #dde2e7; background: white; resize: vertical"


@dataclass(frozen=True)
class Question:
    """What one call asks for."""

    analysis: str
    main_table: str
    """It is made at once, so that a mistake is told by the call. The others are made when they are first read."""
    tables: Sequence[str]
    seeds: Sequence[str] | None = None
    """Only the rows of these seeds, as the tables spell them. None takes all."""
    slices: Sequence[str] | None = None
    """Only the rows of these slices, and of the comparisons that were declared between them. None takes all."""
    measures: Sequence[str] | None = None
    """Only the rows of these measures, and of a dictionary's categories. None takes all."""
    told_with: Sequence[str] = ()
    """The further tables that its findings read."""
    shown_with: Sequence[str] = ("slice_sizes",)
    """Those that its section and its methods text read besides."""
    not_about: Sequence[str] = ()
    """The headings of a study's methods text that do not bear on it."""

    def condition(self, table: str) -> str:
        """Which of a table's rows answer it. A study's steps make them for every slice, asked for or not."""
        key, tests = TABLES[table].key, ["true"]
        if self.seeds is not None and "seed" in key:
            tests.append(f"seed IN {literal(list(self.seeds))}")
        if self.measures is not None and "measure" in key:
            tests.append(f"split_part(measure, '.', 1) IN {literal(list(self.measures))}")
        if self.slices is not None:
            asked = literal(list(self.slices))
            if table == "comparisons":
                tests.append(f"kind = 'declared' AND slice_a IN {asked} AND slice_b IN {asked}")
            elif "comparison" in key:
                tests.append("comparison IN (SELECT comparison FROM comparisons)")
            elif "slice" in key and table in self.tables:
                tests.append(f"slice IN {asked}")
        return " AND ".join(tests)


class Result:
    """The answer to one call of a `Corpus`. Later calls leave it as it is.

    Each table is an attribute. Printed, a result gives its findings, and as a cell's value in Jupyter or marimo it
    shows its section of the report.

    Example:
        >>> result = corpus.bursts()
        >>> result.tables
        ['burst_slices', 'burst_peaks', 'sampled_sources', 'timeline']
        >>> result.timeline.columns
        ['day', 'posts', 'baseline', 'burst']
    """

    def __init__(self, question: Question, study: Study, workspace: Workspace, wording: Wording) -> None:
        self._question, self._study, self._workspace, self._wording = question, study, workspace, wording
        self._stored: Stored | None = None
        with wording.errors():
            for step in steps_for(question.tables):
                step.settings(study)
        self._make([question.main_table])

    @property
    def tables(self) -> list[str]:
        """The names of its tables, which docs/tables.md describes.

        Returns:
            A list of names.

        Example:
            >>> "timeline" in corpus.bursts().tables
            True
        """
        return list(self._question.tables)

    def table(self, name: str) -> pl.DataFrame:
        """One of its tables. `result["name"]` and `result.name` are the same.

        Args:
            name: One of `tables`.

        Returns:
            A Polars frame, with only the rows of the seeds and slices that were asked for.

        Example:
            >>> corpus.bursts().table("burst_slices")["posts"].to_list()
            [2071, 2658, 1930]
        """
        if name not in self.tables:
            raise UserError(self._no_table(name))
        with self._connection([name], views=["comparisons", name]) as connection:
            return connection.sql(f"FROM {name}").pl()

    __getitem__ = table

    @property
    def findings(self) -> list[str]:
        """What it found, in the sentences that open a report.

        Returns:
            A text for each finding. The first tells how many rows were read, and which were left out.

        Example:
            >>> corpus.bursts().findings[1]
            '3 bursts: 13–20 Feb 2024 (... posts), ...'
        """
        with self._connection(self._told) as connection:
            found = summarize(Reader(self._study, connection), [self._question.analysis])
        return [self._wording.reworded(finding.line) for finding in found]

    @property
    def methods(self) -> str:
        """A methods section for a paper, written from the settings and counts of this result.

        Returns:
            Plain text, with an empty line between paragraphs and the references at its end.

        Example:
            >>> "against a negative binomial baseline" in corpus.bursts().methods
            True
        """
        from wordtide.report.methods import methods_text

        with self._connection(self._shown) as connection:
            reader = Reader(self._study, connection)
            return without_files(methods_text(reader, self._analyses_run, self._question.not_about))

    def save_figures(
        self, folder: str | Path, format: FigureFormat = "svg", **settings: object
    ) -> list[Path]:
        """Write each figure of its section to a file, in place of any file of that name.

        Args:
            folder: Where to write them. It is made if it does not exist.
            format: `"svg"`, `"pdf"` or `"png"`, or `"csv"` for the numbers drawn. Text stays text in the first two.
            **settings: Keys of `[figures]`, such as `width="column"` or `colours={"party": {"D": "navy"}}`.

        Returns:
            The files, in the order of the section.

        Example:
            >>> [path.name for path in corpus.bursts().save_figures("figures", "pdf")]
            ['001-posts-a-day-with-the-bursts.pdf']
        """
        from wordtide.report.exports.pictures import writers  # Matplotlib is slow to load.
        from wordtide.report.figures import figures

        if format not in get_args(FigureFormat):
            raise UserError(f'format={format!r} is not allowed. It should be "svg", "pdf", "png" or "csv".')
        study = with_figures(self._study, settings)
        with self._connection(self._shown) as connection:
            drawn = figures(study, connection, [self._question.analysis])
        files = writers(drawn, format)
        target = Path(folder).expanduser()
        try:
            target.mkdir(parents=True, exist_ok=True)
            for name, write in files.items():
                write(target / name)
        except OSError as error:
            raise UserError(f"folder: {str(folder)!r} cannot be written to ({error.strerror}).") from None
        return [target / name for name in files]

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(name if name.startswith("_") else self._no_table(name))
        return self.table(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return "\n".join([*self.findings, f"Tables: {', '.join(self.tables)}."])

    def _repr_html_(self) -> str:
        """In a frame without an origin, whose styles and script cannot reach the notebook."""
        self._workspace.refuse_if_erased()
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" title="Wordtide" style="{_FRAME_STYLE}" '
            f'srcdoc="{escape(self._page)}"></iframe>'
        )

    @cached_property
    def _page(self) -> str:
        from wordtide.report.page import render_section

        with self._connection(self._shown) as connection:
            return render_section(self._study, connection, self._question.analysis, self._wording.reworded)

    @property
    def _told(self) -> list[str]:
        return [*self.tables, *_OF_THE_POSTS, *self._question.told_with]

    @property
    def _shown(self) -> list[str]:
        return [*self._told, *self._question.shown_with]

    @property
    def _analyses_run(self) -> list[str]:
        """Those whose steps it rests on. That of the slices also tells how words are paired."""
        made = {"slices", *(table for step in steps_for(self.tables) for table in step.tables)}
        return [name for name in ANALYSES if any(table.name in made for table in GROUPS[name])]

    def _make(self, tables: Sequence[str]) -> Stored:
        """Its tables so far, and these."""
        self._workspace.refuse_if_erased()
        made = self._stored.catalog.files if self._stored else {}
        if self._stored is None or any(name not in made for name in tables):
            with self._wording.errors():
                self._stored = self._workspace.make(self._study, [*made, *tables], self._stored)
            weakref.finalize(self, discard, self._stored)
        return self._stored

    @contextmanager
    def _connection(
        self, needed: Sequence[str], views: Sequence[str] = tuple(TABLES)
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        """A table that is neither needed nor a source of those has an empty view."""
        stored = self._make(needed)
        made = {table for step in steps_for(needed) for table in step.tables}
        with bounded_connection(stored.warehouse.folder, None) as connection:
            # Other views read that of the comparisons.
            for name in sorted(set(views), key=lambda name: name != "comparisons"):
                rows = select_stored(name, stored.warehouse.folder, stored.catalog.paths({name} & made))
                connection.execute(
                    f"CREATE VIEW {name} AS FROM ({rows}) WHERE {self._question.condition(name)}"
                )
            yield connection

    def _no_table(self, name: str) -> str:
        hint = did_you_mean(str(name), self.tables) or f" It has: {', '.join(self.tables)}."
        return f"This result has no table {name!r}.{hint}"
