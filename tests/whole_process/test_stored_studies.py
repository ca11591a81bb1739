"""A study that any release stored opens whole in this one."""

import json
import shutil
import tarfile

import pytest
from helpers.studies import REPO, command, make, table_digests

import wordtide
from wordtide.resources.catalog import FORMAT_VERSION


@pytest.mark.slow
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_study_opens_whole_and_runs_on(tmp_path, version):
    with tarfile.open(REPO / "tests" / "stored" / f"format-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    study = tmp_path / "study"
    second = shutil.copytree(study, tmp_path / "second")
    expected = json.loads((study / "expected.json").read_text())
    columns = {name: table["columns"] for name, table in expected.items()}
    assert min(expected[name]["rows"] for name in ("raw_posts", "domain_words", "ztest_deltas")) > 0
    assert table_digests(study, columns) == table_digests(study / "frozen" / "v1", columns) == expected

    listed = command("posts", study, "--frozen", "v1", "--count").stdout
    assert 0 < int(listed) <= expected["raw_posts"]["rows"]

    # Some of its posts are in no file any more, and one is forgotten.
    make(study)
    assert table_digests(study, {"raw_posts": columns["raw_posts"]}) == {"raw_posts": expected["raw_posts"]}
    assert table_digests(study / "frozen" / "v1", columns) == expected

    # The same from its files alone, as that release left them.
    (second / "warehouse" / "catalog.duckdb").unlink()
    make(second, "raw_posts")
    assert table_digests(second, {"raw_posts": columns["raw_posts"]}) == {"raw_posts": expected["raw_posts"]}

    # The frozen result lacks the newer tables, and its report is written anew without them.
    post = wordtide.open(study).raw_posts["post_id"][0]
    command("forget", study, "--post", post, "--yes")
    assert post not in wordtide.open(study, "v1").raw_posts["post_id"]
    report = (study / "frozen" / "v1" / "report.html").read_text(encoding="utf-8")
    assert "What changed" in report
    record = (study / "frozen" / "v1" / "frozen.toml").read_text(encoding="utf-8")
    assert ("from stopwordsiso" in report) == ("function_words" not in record)
