"""Reading a block at once must give what reading it record by record does."""

from unittest.mock import patch

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.core.errors import UserError
from wordtide.core.settings import Source
from wordtide.ingest.formats import base, csv_blocks, delimited
from wordtide.ingest.reader import read_rows

TIME = "2021-03-01 12:00"
CELLS = st.lists(
    st.sampled_from(["a", "é🦊", " ", ",", "\t", '"', "\n", "\r\n", "\ufeff", "\0", "#", "NA", TIME]),
    max_size=6,
).map("".join)


@st.composite
def files(draw):
    separator = draw(st.sampled_from(",\t"))

    def written(cell):
        needs_quotes = any(sign in cell for sign in (separator, '"', "\n"))
        style = draw(st.sampled_from(["needed"] * 20 + ["always"] * 5 + ["never"]))
        return (
            cell
            if style == "never" or (style == "needed" and not needs_quotes)
            else '"' + cell.replace('"', '""') + '"'
        )

    times = st.sampled_from([TIME] * 20 + ["", "time"])
    records = draw(st.lists(st.tuples(CELLS, times, CELLS), max_size=8))
    lines = [
        ("author", "time", "text"),
        *[("ada", TIME, "fox")] * 9,
        *(map(written, record) for record in records),
    ]
    return "\n".join(map(separator.join, lines)) + draw(st.sampled_from(["", "\n", "\n\n"]))


def read(path):
    try:
        return pl.concat(read_rows(path, Source(paths=["x"], encoding="utf-8"), "UTC")).rows()
    except UserError as error:
        return str(error)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(files(), st.sampled_from([1, 50_000]))
def test_both_ways_give_the_same_rows_and_lines(tmp_path_factory, content, batch_rows):
    path = tmp_path_factory.getbasetemp() / "blocks.csv"
    path.write_bytes(content.encode())
    with patch.object(delimited, "parse_block", return_value=None):
        expected = read(path)
    with patch.object(base, "BATCH_ROWS", batch_rows), patch.object(delimited, "_SMALLEST_BLOCK", 0):
        assert read(path) == expected


def test_a_flawless_block_is_read_at_once():
    parsed = csv_blocks.parse_block(['1,"a\n""b"""\n2,', "c\n"], ",", 2, [1, 0])
    assert (parsed.records.rows(), parsed.lines) == ([(0, None, 'a\n"b"', "1"), (2, None, "c", "2")], 3)
    assert csv_blocks.parse_block(['1,a "b"\n'], ",", 2, [1, 0]) is None
