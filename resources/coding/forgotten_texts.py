"""Names the coding sheets that still show a forgotten post."""

from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

import polars as pl

from wordtide.core.errors import UserError
from wordtide.resources.coding.folders import drawn_folders, sheets_in
from wordtide.resources.coding.records import listed, read_records
from wordtide.resources.coding.sheets import has_only_codes, sheets_of
from wordtide.resources.warehouse import Warehouse


def sheets_with_erased_posts(study_folder: Path) -> Iterator[str]:
    """A sentence for each sheet that shows a text which the study no longer has. Sheets are people's work, and stay."""
    if not (folders := drawn_folders(study_folder)):
        return
    warehouse = Warehouse(study_folder)
    with warehouse.connect(warehouse.catalog(), ["imported_rows"]) as connection:
        kept = connection.sql(
            r"SELECT md5_number_lower(array_to_string(fields, E'\n\n')) AS digest "
            "FROM imported_rows WHERE reason IS NULL"
        ).pl()
    for folder in folders:
        for path in sheets_in(folder):
            try:
                items = listed(read_records(folder))
                gone = set(items.join(kept, on="digest", how="anti")["item"])
                sheets = sheets_of(path, set(items["item"])) if gone else []
            except UserError:
                yield f"A coding sheet that cannot be read may still hold forgotten posts: {path}"
                continue
            for sheet in filterfalse(has_only_codes, sheets):
                shown = sheet.cells.filter(pl.col(sheet.text) != "") if sheet.text else sheet.cells
                if rows := sorted(gone.intersection(shown[sheet.ids].str.to_uppercase())):
                    yield (
                        f"A coding sheet still holds forgotten posts. Delete the rows {', '.join(rows)} "
                        f"in {sheet.name}, and in the coders' own copies."
                    )
