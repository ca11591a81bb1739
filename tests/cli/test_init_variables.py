"""The variables that `init` finds in folders' names and in columns."""

import json
import tomllib
from pathlib import Path

import pytest
from helpers.studies import CORPORA, command, make, needs_corpora, rows, write_posts

import wordtide
from wordtide.cli.init_sources import find_sources
from wordtide.core.settings import Source
from wordtide.ingest.likely_variables import likely_variables

STATES = "states/ohio/a.csv states/texas/b.csv"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a post to each file, whose text is the file's path. One with `odd` in that has another layout."""
    monkeypatch.chdir(tmp_path)

    def files(names):
        for name in names.split():
            write_posts(
                Path(name), [{"id": name, "time": "2021-03-01", "body" if "odd" in name else "text": name}]
            )

    return files


@pytest.mark.parametrize(
    ("files", "given", "paths"),
    [
        (STATES, STATES, "states/{state}/*.csv"),
        (STATES, "states/*/*.csv", "states/{state}/*.csv"),
        (STATES, "states/ohio states/texas", "states/{state}/*"),
        (STATES, "states", "states/{state}/* states"),
        (f"{STATES} states/us.csv", "states/*", "states/{state}/* states/*"),
        (f"{STATES} states/us.csv", "states/**/*.csv", "states/{state}/*.csv states/**/*.csv"),
        (f"{STATES} us.csv", f"{STATES} us.csv", "states/{state}/*.csv | us.csv"),
        (f"{STATES} states/ohio/c.csv", STATES, "states/{state}/a.csv states/{state}/b.csv"),
        (f"{STATES} states/utah/a.csv", STATES, "states/ohio/a.csv | states/texas/b.csv"),
        ("d/state=ohio/year=2020/a.csv d/state=utah/year=2021/a.csv", "d", "d/state={state}/* d"),
        ("d/2020/by-party/d/a.csv d/2021/by-party/r/a.csv", "d", "d/*/by-party/{party}/* d"),
        ("d/states/ohio/a.csv d/states/utah/a.csv d/other/a.csv", "d", "d/states/{state}/* d"),
        ("d/a/x/1.csv d/a/y/1.csv d/b/x/1.csv d/b/y/1.csv", "d", "d/{folder}/{subfolder}/* d/{folder}/* d"),
        ("d[1]/red/a.csv d[1]/blue/a.csv", "d[1]", "d[[]1]/{folder}/* d[1]"),
        ("countries/chad.csv countries/peru.csv", "countries", "countries/{country}.csv countries"),
        ("d/2019/a.csv d/2020/a.csv", "d", "d"),
        ("d/Jan-2020/a.csv d/2020_February/a.csv d/2020-03-01/a.csv d/Q2/a.csv", "d", "d"),
        ("d/wave1/a.csv d/wave2/a.csv d/old/a.csv", "d", "d"),
        ("users/ann/a.csv users/bob/a.csv", "users", "users"),
        ("d/times/a.csv d/herald/a.csv", "d/times d/herald", "d/times | d/herald"),
        ("d/web/a.csv d/odd/b.csv", "d/web/a.csv d/odd/b.csv", "d/web/a.csv | d/odd/b.csv"),
    ],
)
def test_like_folders_become_a_variable(write, files, given, paths):
    write(files)
    sources = find_sources(Path("study"), tuple(given.split()))
    assert " | ".join(" ".join(source.paths) for source in sources.values()).replace("../", "") == paths


def test_a_file_outside_the_pattern_is_read_and_told_also_one_that_comes_later(write):
    write(f"{STATES} states/texas/2020/c.csv states/us.csv")
    said = command("init", "study", "states").stdout
    assert "Variable state, from the paths: ohio, texas\n    Read without a value for it: us.csv" in said
    write("states/later.csv states/utah/d.csv")
    make(Path("study"), "raw_posts")
    found = dict(rows(wordtide.open("study"), "SELECT text, variables ->> 'state' FROM raw_posts"))
    assert found == {
        file.as_posix(): file.parts[1] if len(file.parts) > 2 else None
        for file in Path("states").rglob("*.csv")
    }


def test_groupings_are_kept_what_tells_of_people_is_a_comment_and_no_value_is_written(tmp_path):
    posts = [
        {
            "id": number,
            "time": "2021-03-01",
            "author": f"a{number % 20}",
            "text": f"post {number}",
            "Party": ["Whig", "Tory"][number % 2],
            "party_code": "wt"[number % 2],
            "Source": ["web", "phone", "pad"][number % 3],
            "user_gender": "ffm"[number % 20 % 3],
            "group": f"a{number % 20}'s page",
            "likes": number % 4,
            "angry": number % 5,
            "thread_id": f"t{number % 6}",
            "scraped": f"2021-04-0{number % 7 + 1}",
            "link": f"https://example.org/{number % 8}",
            "remark": f"Coder {number % 9} thought long about this one, and could not decide",
            "rare": "" if number % 10 else "ab"[number % 20 > 0],
            "same": "yes",
        }
        for number in range(200)
    ]
    write_posts(tmp_path / "posts.csv", posts)
    assert (
        "Variable party, from the column Party: Tory, Whig"
        in command("init", tmp_path / "s", tmp_path).stdout
    )
    written = (tmp_path / "s" / "study.toml").read_text()
    assert "Whig" not in written
    assert tomllib.loads(written)["sources"].popitem()[1]["variables"] == {"party": "Party"}
    offered = tomllib.loads(written.replace("# variables.", "variables."))["sources"].popitem()[1][
        "variables"
    ]
    assert offered == {
        "party": "Party",
        "own_source": "Source",
        "user_gender": "user_gender",
        "group": "group",
    }
    assert [line.split()[1] for line in written.splitlines() if "may identify" in line] == [
        "variables.user_gender",
        "variables.group",
    ]


def test_of_a_platforms_fields_only_the_flair_is_offered(tmp_path):
    post = {"subreddit": "news", "created_utc": 1614600000, "title": "t", "selftext": "s"}
    posts = [
        post | {"id": str(n), "link_flair_text": ["Local", "World", None][n % 3], "locked": n % 2 == 0}
        for n in range(60)
    ]
    (tmp_path / "dump.jsonl").write_text("\n".join(map(json.dumps, posts)))
    [flair] = likely_variables([tmp_path / "dump.jsonl"], Source(paths=["."]))
    assert (flair.name, flair.column, flair.is_kept) == ("flair", "link_flair_text", True)


@needs_corpora
@pytest.mark.parametrize(
    ("file", "kept"),
    [("nyt-headlines/2017.csv.zst", ["section"]), ("health-news-tweets.csv.gz", [])],
)
def test_real_exports_offer_their_groupings_alone(file, kept):
    found = likely_variables([CORPORA / file], Source(paths=["."]))
    assert [(variable.name, variable.is_kept) for variable in found] == [(name, True) for name in kept]
