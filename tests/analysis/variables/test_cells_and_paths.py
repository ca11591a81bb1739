"""A value is the same whichever program saved it, and a path or a key however it is written."""

import json
from datetime import date
from pathlib import Path

import polars as pl
import pytest

from wordtide.analysis.variables.joining import joined
from wordtide.analysis.variables.spellings import with_values
from wordtide.core.errors import UserError
from wordtide.core.path_variables import path_values, variables_in
from wordtide.core.settings import Source
from wordtide.core.study import Study
from wordtide.ingest.reader import read_rows
from wordtide.ingest.variable_cells import as_value
from wordtide.resources.catalog import InputFile
from wordtide.resources.path_values import values_by_file
from wordtide.settings import parse_settings

CELLS = pl.DataFrame(
    {
        "time": ["2021-03-01T12:00:00Z"] * 3,
        "text": ["one post", "another post", "a third post"],
        "wave": [1.0, None, 2.5],
        "verified": [True, None, False],
        "joined": [date(2020, 1, 2), None, None],
        "Home country": [" NA\u00a0", "", 'Côte  "d\\Ivoire"'],
    }
)
KEPT = {
    "wave": "wave",
    "verified": "verified",
    "joined": "joined",
    "país": "home_country",
    "absent": "nowhere",
}


def kept_in(path, variables):
    rows = pl.concat(read_rows(path, Source(paths=[str(path)], variables=variables), "UTC"))
    return [found and json.loads(found) for found in rows["variables"]]


@pytest.mark.parametrize(
    "writer", ["write_csv", "write_excel", "write_parquet", "write_ndjson", "write_json"]
)
def test_every_format_gives_the_same_values(tmp_path, writer):
    path = tmp_path / "posts.xlsx"
    getattr(CELLS, writer)(path)
    assert kept_in(path, KEPT) == [
        {"wave": "1", "verified": "true", "joined": "2020-01-02", "país": "NA"},
        None,
        {"wave": "2.5", "verified": "false", "país": 'Côte "d\\Ivoire"'},
    ]


def test_a_number_is_the_same_as_r_pandas_or_a_spreadsheet_writes_it():
    cells = pl.DataFrame({"cell": ["100000", "1e+05", "1.00E+05", "100000.00", "1e5", "1.10", "#N/A", "NaN"]})
    assert cells.select(as_value(pl.col("cell"))).to_series().to_list() == [
        *["100000"] * 4,
        "1e5",
        "1.10",
        None,
        None,
    ]


def test_a_platforms_json_gives_a_nested_key_that_first_comes_late(tmp_path):
    comments = [
        {"id": f"c{at}", "subreddit": "a", "created_utc": 1600000000, "body": "hello"} for at in range(300)
    ]
    comments[-1] |= {"gildings": {"gid_1": 2}}
    (tmp_path / "dump").write_text("\n".join(map(json.dumps, comments)))
    assert kept_in(tmp_path / "dump", {"gold": "gildings.gid_1"}) == [None] * 299 + [{"gold": "2"}]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        (["Red", "red", "\uff32ED"], ["Red", "Red", "Red"]),
        (["DE", "FR", "NA"], ["DE", "FR", "NA"]),
        (["D", "R", "NA", "None", "R/D"], ["D", "R", None, "None", "R/D"]),
        (["01001", "1001", "0", "10"], ["01001", "01001", "0", "10"]),
    ],
)
def test_which_spellings_are_one_value(written, wanted):
    counts = pl.DataFrame({"written": written, "posts": range(len(written), 0, -1)})
    assert with_values("any", counts)["value"].to_list() == wanted


def test_keys_meet_whatever_stands_before_them():
    pairs = {
        "AOC": "@aoc",
        "Texas": "r/texas",
        "@bo": "https://twitter.com/Bo/",
        "cy": "/u/Cy",
        "01001": "1001",
    }
    posts = pl.DataFrame({"key": list(pairs), "posts": 1})
    rows = pl.DataFrame({"line": range(5), "key": list(pairs.values()), "value": list(pairs)})
    found, notes = joined(posts, rows)
    assert found["value"].to_list() == found["key"].to_list()
    assert notes.is_empty()


def test_a_name_with_spaces_meets_a_folders_and_handles_stay_apart():
    listed = ["New York", "North Dakota", "New Mexico", "jane_doe", "Rhode Island", "rhode_island"]
    wanted = {"new_york": 0, "north-dakota": 1, "NewMexico": 2, "janedoe": None, "rhode_island": 5}
    rows = pl.DataFrame({"line": range(6), "key": listed, "value": listed})
    found, notes = joined(pl.DataFrame({"key": list(wanted), "posts": 1}), rows)
    assert dict(found.select("key", "value").rows()) == {
        key: None if at is None else listed[at] for key, at in wanted.items()
    }
    assert sorted(notes["value"]) == ["Rhode Island", "jane_doe", "janedoe"]


@pytest.mark.parametrize(
    ("pattern", "file", "wanted"),
    [
        ("states/{state}/*.csv", "states/New York/a.csv", {"state": "New York"}),
        ("states/{state}", "states/TX/deep/a.csv", {"state": "TX"}),
        ("./in/**/{party}_{year}.csv", "in/a/b/dem_2020.csv", {"party": "dem", "year": "2020"}),
        ("../in/{state}_*.csv", "../in/TX_2020_03.csv", {"state": "TX"}),
        ("/in/{state}_[0-9]*.csv", "/in/new_york_2020.csv", {"state": "new_york"}),
        ("{1-2}/{state}.csv", "{1-2}/TX.csv", {"state": "TX"}),
        ("states/{state}/*.csv", "states/a.csv", None),
    ],
)
def test_a_path_gives_its_variables(pattern, file, wanted):
    folder = Path("/a [b] {state}/study")
    assert path_values(folder, pattern, variables_in(folder, pattern), file) == wanted


@pytest.mark.parametrize(
    ("pattern", "told"),
    [("{state}_*.csv", "'new' for both 'new_jersey' and 'new_york'"), ("{author}_*.csv", "its own 'author'")],
)
def test_a_path_that_would_give_wrong_values_is_refused(tmp_path, pattern, told):
    study = Study(tmp_path, parse_settings({"sources": {"posts": {"paths": [pattern]}}}))
    names = ["new_york_2020.csv", "new_jersey_2020.csv", "ohio_2020.csv"]
    with pytest.raises(UserError, match=told):
        values_by_file(study, [InputFile("posts", name, 1, pattern, 0, "", "", "") for name in names])


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"lean": "stat"}, "no variable 'stat'. Did you mean 'state'"),
        ({"a": "b", "b": "a"}, "a is joined on b is joined on a"),
        ({"state": "author"}, "a source has a variable of that name"),
    ],
)
def test_a_join_that_cannot_reach_the_posts_is_refused(keys, told):
    variables = {name: {"path": "table.csv", "key": key} for name, key in keys.items()}
    with pytest.raises(UserError, match=told):
        parse_settings({"sources": {"posts": {"paths": ["{state}.csv"]}}, "variables": variables})
