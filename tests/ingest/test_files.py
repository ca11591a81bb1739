import zipfile

import polars as pl
import pytest

from wordtide.core.errors import UserError
from wordtide.core.settings import Source
from wordtide.ingest.files import find_files, matching_files
from wordtide.ingest.reader import read_rows


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "study [1]"
    posts = ["exports/a.csv", "exports/b[1].csv", "exports/b1.csv", "exports/old/c.jsonl.gz"]
    litter = [".DS_Store", ".git/config", "~$a.csv", "a.csv~", "d.csv.crdownload", "README.txt", "map.PNG"]
    for name in [*posts, *(f"exports/{name}" for name in litter), "study.toml", "warehouse/posts.parquet"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def found(study, *paths):
    return [file.name for file in find_files(study, "news", Source(paths=list(paths)))]


@pytest.mark.parametrize("paths", [["."], ["exports"], ["**/*"], ["exports/old", "exports/*.csv", "exports"]])
def test_folders_and_globs_give_each_export_once(study, paths):
    assert found(study, *paths) == ["a.csv", "b1.csv", "b[1].csv", "c.jsonl.gz"]


def test_a_file_that_is_named_is_taken_as_it_is(study):
    assert found(study, "exports/b[1].csv", "exports/README.txt") == ["README.txt", "b[1].csv"]


def test_absolute_and_home_paths(study, monkeypatch):
    monkeypatch.setenv("HOME", str(study.parent))
    (study.parent / "e.csv").touch()
    assert found(study, "~/*.csv", "../e.csv", str(study / "exports/a.csv")) == ["e.csv", "a.csv"]


def test_a_link_is_no_second_file_and_no_loop(study):
    (study / "exports/old/again").symlink_to(study / "exports")
    (study / "exports/same.csv").symlink_to(study / "exports/a.csv")
    assert found(study, "exports") == ["a.csv", "b1.csv", "b[1].csv", "c.jsonl.gz"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("exports/aa.csv", "does not exist. Did you mean 'a.csv'"),
        ("exports/*.tsv", "no export matches"),
        ("warehouse", "holds no export"),
        ("", "a path is empty"),
    ],
)
def test_a_path_that_matches_nothing_is_refused(study, path, cause):
    assert matching_files(study, path, Source(paths=[path])).files == {}
    with pytest.raises(UserError, match=f"sources.news: .*{cause}"):
        found(study, "exports", path)


ODD_FILES = {
    "stream.log": '{"id": 1, "created_at": "2021-03-01", "text": "red fox"}\n',
    "table.sql": "author,date,text\nada,2021-03-01,blue whale\n",
    "scraper.log": '{"id": 7, "timestamp": "2021-03-01", "level": "INFO", "message": "page saved"}\n',
    "notes.md": "| date | author | comment |\n| 2021-03-01 | ada | ask for more |\n",
    "a.csv.bak": "id,date,text\n1,2021-03-01,an older wording\n",
    "odd.log": '{"id": 1, "user": "ada", "when_seen": "2021-03-01", "text": "red fox"}\n',
    "run.log": "started\nfinished\n",
    "fetch.py": "print(1, 2)\n",
}


def test_posts_under_an_unlikely_suffix_are_read_and_what_may_be_posts_is_named(tmp_path, caplog):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, content in ODD_FILES.items():
            (tmp_path / "in" / name).write_text(content)
            archive.writestr(name, content)
    source, in_doubt = Source(paths=["in"]), ["a.csv.bak", "notes.md", "odd.log", "scraper.log"]
    assert found(tmp_path, "in") == ["stream.log", "table.sql"]
    assert [path.name for path in matching_files(tmp_path, "in", source).passed_over] == in_doubt
    assert found(tmp_path, "in/s*.log") == ["scraper.log", "stream.log"]
    rows = pl.concat(read_rows(tmp_path / "in.zip", source, "UTC"))
    assert rows["fields"].to_list() == [["red fox"], ["blue whale"]]
    assert "a.csv.bak, notes.md, odd.log and 1 more" in caplog.text
