"""What a corpus takes from the study that it was opened on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.assets import STEP_OF
from wordtide.assets.step import Step
from wordtide.core.errors import UserError
from wordtide.core.forgotten import Forgotten
from wordtide.core.review import ReviewFile
from wordtide.core.study import FROZEN_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.corpus.arguments import (
    ANALYSIS_TABLES,
    SHARED_TABLES,
    TOP,
    Document,
    fields_of,
    with_whole_paths,
)
from wordtide.resources.catalog import ROWS, Catalog
from wordtide.resources.frozen import frozen_study
from wordtide.resources.input_files import read_with
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study, parse_settings

# With the tables that arguments can set, these are all that a corpus needs. It would not reach a [cluster], for one.
_NAMED_TABLES = ("sources", "slices", "comparisons", "domains", "series", "variables", "measures")


@dataclass(frozen=True)
class Origin:
    folder: Path
    """The study's, also where the tables are those of a frozen result."""
    warehouse: Warehouse = field(compare=False)
    catalog: Catalog = field(compare=False)
    paths: frozenset[str]
    """Its stored files, which tell whether a run has changed it."""
    document: Document
    review: ReviewFile
    forgotten: Forgotten

    @classmethod
    def of(cls, folder: Path, warehouse: Warehouse, catalog: Catalog) -> Self:
        if not catalog.files.get(ROWS):
            raise UserError(f"{folder} has no posts yet. Import them with `wordtide run {folder}`.")
        home = warehouse.folder.parent
        if warehouse.is_frozen:
            study = frozen_study(home)
            review = ReviewFile.model_validate(read_toml(home / FROZEN_FILE).get("review", {}))
        else:
            study = load_study(home)
            review = study.review
            _refuse_unread_settings(study, catalog)
        document = _document(study)
        for table in ("variables", "measures"):
            document[table] = {name: with_whole_paths(keys, folder) for name, keys in document[table].items()}
        # A source that has left the settings since the last run still has its posts.
        stored = {file.source: {"paths": [file.file]} for file in catalog.inputs}
        document["sources"] |= {name: stored[name] for name in stored.keys() - document["sources"].keys()}
        return cls(
            folder, warehouse, catalog, frozenset(catalog.paths()), document, review, Forgotten.load(folder)
        )

    @property
    def reading_steps(self) -> list[Step]:
        """Those that read the user's files. A corpus takes their tables as the study stored them."""
        joins = ["variable_values"] if self.document["variables"] else []
        return [STEP_OF[name] for name in (ROWS, "outside_series", *joins)]

    @property
    def has_erased_since(self) -> bool:
        is_erasing = Warehouse(self.folder).erasing_flag.exists()
        return is_erasing or not Forgotten.load(self.folder).marks <= self.forgotten.marks


def _refuse_unread_settings(study: Study, catalog: Catalog) -> None:
    """A corpus reads no file, so it could not follow settings for reading that no run has used yet."""
    if study.settings.named(JoinedVariable) and not STEP_OF["variable_values"].ran_with(study, catalog):
        raise UserError(
            f"The study's joined variables have not been read yet. First: wordtide run {study.folder}"
        )
    if STEP_OF[ROWS].ran_with(study, catalog):
        return
    for name in study.settings.sources:
        used = {file.read_with for file in catalog.inputs if file.source == name}
        if used and read_with(study, name) not in used:
            raise UserError(
                f"The posts of the source {name!r} were read under other settings, or in another time zone, than "
                f"the study has now. First: wordtide run {study.folder}"
            )


def _document(study: Study) -> Document:
    """The settings, with their word lists written out.

    An analysis' key is left out where it has its preset's value, so that it follows another preset.
    """
    given = study.settings_written_out()
    usual = parse_settings({name: given[name] for name in ("preset", "sources")}).model_dump(by_alias=True)
    document = {name: given[name] for name in (*fields_of(TOP), *_NAMED_TABLES) if name in given}
    return document | {
        table: {key: value for key, value in given[table].items() if value != usual[table][key]}
        for table in (*SHARED_TABLES, *ANALYSIS_TABLES)
        if table != TOP
    }
