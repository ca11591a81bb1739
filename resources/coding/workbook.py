"""Writes a sample for its coders. Nothing in it depends on what the measure says of a post."""

import io
import re
from collections.abc import Sequence
from datetime import datetime

from rich.cells import cell_len
from xlsxwriter import Workbook

from wordtide.analysis.coding.codes import FINAL

ID, TEXT, NOTES = "id", "text", "notes"
_CODERS = ("coder 1", "coder 2", "coder 3")
# Excel shows no more than some 27 lines of a cell, so a longer post goes on in the next column.
_WIDTH, _LINES = 100, 20
_ADVICE = (
    "Read each post, and write yes or no in a coder's column. Put your name at the top of it.",
    "Work from the top down. The rows are in random order, so you can stop anywhere, and what you did counts.",
    "Write the noes too, and decide the hard cases. A blank means that you have not read the post.",
    "Judge the post by what it says, and do not look at anyone else's codes.",
    "A long post goes on in the columns to its right.",
    f"Leave the column {ID} as it is. Start the heading of any column of remarks with the word {NOTES}.",
    f"Once all have coded, a column {FINAL} can settle the posts on which they differ.",
)


def workbook_of(posts: Sequence[tuple[str, str]]) -> bytes:
    """From each post's item and text."""
    rows = [(item, pieces_of(text)) for item, text in posts]
    most = max(len(pieces) for _, pieces in rows)
    header = [ID, *_CODERS, TEXT, *(f"{TEXT}, part {part}" for part in range(2, most + 1)), NOTES]
    first_text, content = header.index(TEXT), io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # noqa: DTZ001
        # The prefix keeps a text a text when it is edited.
        wrapped = book.add_format({"text_wrap": True, "valign": "top", "quote_prefix": True, "bottom": 4})
        plain = book.add_format({"valign": "top", "bottom": 4})
        sheet = book.add_worksheet("Sample")
        sheet.set_column(0, first_text - 1, 11, plain)
        sheet.set_column(first_text, len(header) - 2, _WIDTH)
        sheet.set_column(len(header) - 1, len(header) - 1, 40, plain)
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, first_text)
        choices = {"validate": "list", "source": ["yes", "no"], "show_error": False}
        sheet.data_validation(1, 1, len(rows), len(_CODERS), choices)
        for row, (item, pieces) in enumerate(rows, 1):
            sheet.write_string(row, 0, item, wrapped)
            for column, piece in enumerate(pieces, first_text):
                sheet.write_string(row, column, piece, wrapped)
        advice = book.add_worksheet("How to code")
        advice.set_column(0, 0, _WIDTH)
        advice.write_column(0, 0, _ADVICE)
    return content.getvalue()


def pieces_of(text: str) -> list[str]:
    """The whole text, cut between words into what one cell can show."""
    pieces: list[list[str]] = [[]]
    lines = width = 0
    for word in re.findall(r"\S{1,20} ?|\s", text):
        length = max(cell_len(word), len(word))
        if word == "\n" or width + length > _WIDTH:
            lines, width = lines + 1, 0
        if lines == _LINES:
            pieces.append([])
            lines = 0
        width += length
        pieces[-1].append(word)
    return ["".join(piece) for piece in pieces]
