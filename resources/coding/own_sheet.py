"""The sheet of one coder who codes on the screen: a CSV copy of a sample, with its ids and their column."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from wordtide.analysis.coding.codes import FINAL, is_a_name
from wordtide.core.errors import UserError
from wordtide.core.files import write_atomically
from wordtide.ingest.spellings import plain
from wordtide.resources.barriers.cells import LINE
from wordtide.resources.coding.sheets import is_for_remarks, read_columns, sheets_of
from wordtide.resources.coding.workbook import ID

_LONGEST_NAME = 40
_WORDS = {True: "yes", False: "no", None: ""}


def checked_coder(name: str) -> str:
    """Refuses a name under which the column would not be read as one person's, or a spreadsheet would calculate."""
    name, heading = " ".join(name.split()), plain(name)
    if not (
        name[:1].isalpha()
        and len(name) <= _LONGEST_NAME
        and not re.search(r'[,;|"=]', name)
        and name.isprintable()
    ):
        raise UserError(
            f'Give a name that starts with a letter, of up to {_LONGEST_NAME} characters and none of , ; | " =.'
        )
    if heading in (ID, FINAL) or is_for_remarks(heading) or not is_a_name(heading):
        raise UserError(
            f"In a sheet, the heading {name!r} has a meaning of its own. Give your name or initials."
        )
    return name


class OwnSheet:
    """It holds no post. `texts` has every item of the measure's samples, and `items` those of this one."""

    def __init__(
        self, folder: Path, number: int, coder: str, items: Sequence[str], texts: Mapping[str, str | None]
    ) -> None:
        self._folder, self._coder, self._items, self._texts = folder, checked_coder(coder), items, texts
        self.path = folder / f"sample-{number}-{plain(coder)}.csv"

    def codes(self) -> tuple[dict[str, bool], dict[str, bool]]:
        """The coder's codes in this file, and those under the same name in other files, as a run reads them."""
        here: dict[str, bool] = {}
        elsewhere: dict[str, bool] = {}
        for column in read_columns(self._folder, self._texts):
            if column.heading == plain(self._coder):
                (here if column.file == str(self.path) else elsewhere).update(column.codes)
        return here, elsewhere

    def write(self, item: str, code: bool | None) -> None:
        """Set one cell. Whatever else has been written in the file stays."""
        if item not in self._items:
            raise UserError(f"The sample has no post {item!r}. Reload the page.")
        cells, ids = pl.DataFrame({ID: self._items}), ID
        if self.path.exists():
            sheets = sheets_of(self.path, self._texts)
            if not sheets:
                raise UserError(f"{self.path} is in the way: it has no row of a sample. Move or rename it.")
            cells, ids = sheets[0].cells.drop(LINE), sheets[0].ids
        column = next((name for name in cells.columns if plain(name) == plain(self._coder)), self._coder)
        rows = cells.to_dicts()
        if not (row := next((row for row in rows if row[ids].upper() == item), None)):
            rows.append(row := {ids: item})
        row[column] = _WORDS[code]
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys([*cells.columns, column])))
        writer.writeheader()
        writer.writerows(rows)
        write_atomically(self.path, text.getvalue().encode("utf-8-sig"))
