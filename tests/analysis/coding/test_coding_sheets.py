"""Sheets as people save them."""

import csv
import io
import random

import openpyxl
import pytest

from wordtide.analysis.coding.codes import gather_codes
from wordtide.core.errors import UserError
from wordtide.resources.coding.sheets import read_columns
from wordtide.resources.coding.workbook import workbook_of

TEXTS = {f"BCDF-{row:03}": f'Post {row}: "café", or;\ntea' for row in range(1, 101)}
TRUTH = {item: row % 3 == 0 for row, item in enumerate(TEXTS)}
HEADER = ["id", "coder 1", "text"]


def coded(yes="yes", no="no"):
    return [[item, yes if TRUTH[item] else no, text] for item, text in TEXTS.items()]


def save(path, rows, header=HEADER, *, separator=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (header, *rows):
            book.active.append(row)
        book.save(path)
        return
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows([header, *rows])


def read(folder):
    return gather_codes(read_columns(folder, TEXTS), {1: list(TEXTS)})


def codes_in(folder):
    return dict(read(folder).items.drop_nulls("code").select("item", "code").rows())


def test_texts_stay_text_and_a_long_one_goes_on_in_the_next_columns():
    texts = ["=1+1", "+49 30", "@name", "1234567890123456789", "<r>a</r>", "http://a.example", "word " * 9000]
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_of(list(zip(TEXTS, texts, strict=False))))).active
    cells = [[cell for cell in row[4:] if cell.value] for row in sheet.iter_rows(min_row=2)]
    assert ["".join(cell.value for cell in row) for row in cells] == texts
    assert all(cell.data_type == "s" and len(cell.value) <= 2000 for row in cells for cell in row)


@pytest.mark.parametrize(
    ("name", "marks", "options"),
    [
        ("a.xlsx", (True, False), {}),
        ("a.xlsx", (1, 0), {}),
        ("a.csv", ("Ja ", "nein"), {"separator": ";", "encoding": "cp1252"}),
        ("a.csv", ("x", "N"), {"encoding": "utf-8-sig"}),
        ("a.txt", ("WAHR", "0,0"), {"separator": "\t", "encoding": "utf-16"}),
    ],
)
def test_codes_are_read_in_any_spelling_order_and_layout(tmp_path, name, marks, options):
    rows = [["unsure, 1", text, place, item, code] for place, (item, code, text) in enumerate(coded(*marks))]
    random.Random(1).shuffle(rows)
    save(
        tmp_path / name, [*rows, ["", "", "", "Sum", 34]], ["My notes", "Text", "nr", "ID", "Anna"], **options
    )
    for stray in ("~$a.xlsx", ".~lock.a.csv#", "._a.csv", "codebook.docx", "rules.txt"):
        (tmp_path / stray).write_text("Say yes,\nor no, or, if in doubt, yes\nand go on")
    assert codes_in(tmp_path) == TRUTH


def test_each_coders_copy_counts_and_a_backup_does_not(tmp_path):
    other = coded()[:50]
    other[0][1] = "no"
    save(tmp_path / "anna.csv", coded())
    save(tmp_path / "anna - Copy.csv", coded())
    save(tmp_path / "ben.csv", other)
    found = read(tmp_path)
    assert len(found.coders) == 2
    assert found.items.row(0)[1:4] == (1, 1, 0.5)
    assert "count as one coder's" in found.notices[0]
    save(tmp_path / "agreed.csv", [["BCDF-001", "no"]], ["id", "Final"])
    assert read(tmp_path).items.row(0)[1:4] == (1, 1, 0)
    save(tmp_path / "ben.xlsx", coded())
    with pytest.raises(UserError, match="different codes for BCDF-001"):
        read(tmp_path)


def test_each_tab_of_a_workbook_can_be_a_coders(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(list(TEXTS.items()))))
    for name, sheet in {"Anna": book.active, "Ben": book.copy_worksheet(book.active)}.items():
        for row, code in enumerate([name, *TRUTH.values()], 1):
            sheet.cell(row, 2, code)
    book.save(tmp_path / "both.xlsx")
    assert [coder.codes for coder in read(tmp_path).coders] == [TRUTH, TRUTH]


@pytest.mark.parametrize(
    ("rows", "count", "skipped", "notice"),
    [
        (coded()[:40], 40, 0, ""),
        (coded()[:97], 97, 0, ""),
        (coded()[:20] + coded()[50:70], 40, 0, ""),
        (coded()[:5] + coded()[7:], 98, 2, ""),
        (coded()[:12], 0, 0, "has 12 codes, and counts from 30 on"),
        (random.Random(1).sample(coded(), 50), 0, 0, "as after sorting"),
        (coded("x", ""), 0, 0, "only yeses and blanks"),
    ],
)
def test_blanks_are_passed_over_only_where_that_is_chance(tmp_path, rows, count, skipped, notice):
    save(tmp_path / "a.csv", rows)
    found = read(tmp_path)
    assert (found.items["code"].count(), found.items["is_skipped"].sum()) == (count, skipped)
    assert notice in found.notices[0] if notice else not found.notices


def with_column(place, cells):
    return [[*row[:place], cell, *row[place + 1 :]] for row, cell in zip(coded(), cells, strict=True)]


@pytest.mark.parametrize(
    ("rows", "header", "message"),
    [
        (
            with_column(0, range(100)),
            HEADER,
            "ids in .* have changed.*'0', which was not drawn.* and 98 more",
        ),
        (with_column(0, reversed(TEXTS)), HEADER, "line 2 has BCDF-100 beside another post's text"),
        (with_column(0, ["", *list(TEXTS)[1:]]), HEADER, "line 2 has none"),
        ([*coded(), coded()[0]], HEADER, "BCDF-001 stands on lines 2 and"),
        ([row[1:] for row in coded()], HEADER[1:], "has lost its column id"),
        (with_column(1, ["maybe", *["no"] * 99]), HEADER, "line 2: the column 'coder 1' has 'maybe'"),
        (coded("relevant", "other"), ["id", "Anna", "text"], "'Anna' has 'relevant', which is no code"),
        (coded("1", "2"), HEADER, "has '2', which is no code"),
        (coded("✓", "x"), HEADER, "x may mean no"),
    ],
)
def test_changed_ids_and_unknown_codes_get_one_message(tmp_path, rows, header, message):
    save(tmp_path / "a.csv", rows, header)
    with pytest.raises(UserError, match=message):
        read(tmp_path)
