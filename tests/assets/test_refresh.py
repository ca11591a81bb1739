"""A study that is refreshed piece by piece equals one that is made at once, and does no more work than it must."""

import os
import random
import shutil
import threading
import time
from datetime import date

import pytest
from helpers import planted
from helpers.studies import (
    FEW_RESAMPLES,
    command,
    every_table,
    make,
    rows,
    write_posts,
    write_settings,
    write_study,
)

import wordtide
from wordtide.core.errors import LossError, UserError
from wordtide.resources.catalog import FORMAT_VERSION
from wordtide.resources.warehouse import GRACE_SECONDS, Warehouse

POSTS = planted.corpus(20)
FIRST, SECOND = (f"burst-{first}" for first, _ in planted.BURSTS)
SOURCES = {name: {"paths": [name], "mode": "replace"} for name in ("north", "south")}
SETTINGS = {"sources": SOURCES, "seeds": ["lab"], **FEW_RESAMPLES}


def weekly_files():
    files = {}
    for post in POSTS:
        week = date.fromisoformat(post["time"][:10]).isocalendar().week
        files.setdefault(f"{post['community']}/week{week:02}.csv", []).append(post)
    return files


def numbered(*numbers):
    return [{"id": number, "time": "2021-03-01", "text": f"post number{number}"} for number in numbers]


def ids(folder):
    return sorted(map(int, wordtide.open(folder).raw_posts["post_id"]))


def fresh_copy(folder, target):
    shutil.copytree(folder, target, ignore=shutil.ignore_patterns("warehouse", "report.html"))
    make(target)
    return target


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refresh") / "study"
    for name, posts in weekly_files().items():
        write_posts(folder / name, posts)
    write_settings(folder, **SETTINGS)
    make(folder)
    return folder


@pytest.mark.slow
def test_a_moved_study_reads_the_same_and_is_up_to_date(made, study):
    assert every_table(study) == every_table(made)
    assert make(study) == {}


@pytest.mark.slow
def test_a_late_post_remakes_only_its_partition_and_the_slices_that_hold_it(study):
    write_posts(
        study / "north" / "late.csv", [{"id": "late", "time": "2021-03-09", "text": "lab coreaa probeaa"}]
    )
    assert "north/late.csv is new" in command("status", study).stdout
    rebuilt = make(study)
    assert rebuilt["imported_rows"] == ["north north/late.csv 1"]
    assert rebuilt["raw_posts"] == rebuilt["tokens"] == rebuilt["daily_counts"] == ["2021-03-09|north"]
    assert rebuilt["slice_texts"] == rebuilt["bigram_tables"] == ["all", SECOND, "bursts", "seed:lab"]


@pytest.mark.slow
def test_a_post_outside_the_bursts_leaves_their_pairs_and_tests_alone(study):
    write_posts(
        study / "south" / "later.csv", [{"id": "later", "time": "2021-04-06", "text": "sportaa sportab"}]
    )
    rebuilt = make(study)
    assert rebuilt["daily_counts"] == ["2021-04-06|south"]
    assert rebuilt["bigram_tables"] == ["all"]
    assert rebuilt["ztest_deltas"] == rebuilt["ego_networks"] == []


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        ({"title": "Another"}, {"report"}),
        ({"schedule": {"cron": "5 4 * * *"}}, set()),
        ({"memory": "2GB"}, set()),
        (
            {"change": {"alpha": 0.01}},
            {
                "ztest_deltas",
                "word_deltas",
                "delta_communities",
                "domain_deltas",
                "reframed_pairs",
                "sensitivity",
                "report",
            },
        ),
        (
            {"domains": {"LAB": {"drop": ["coreaa"]}}},
            {
                "community_levels",
                "domain_edges",
                "domain_posts",
                "domain_daily",
                "search_words",
                "domain_deltas",
                "domain_review",
                "sensitivity",
                "measures",
                "measure_shares",
                "measure_checks",
                "report",
            },
        ),
        ({"figures": {"width": "column", "colours": {"source": {"north": "teal"}}}}, {"report"}),
    ],
    ids=["title", "schedule", "memory", "alpha", "review", "figures"],
)
@pytest.mark.slow
def test_a_setting_remakes_only_what_reads_it(study, change, steps):
    write_settings(study, **SETTINGS | change)
    assert ("its settings changed" in command("status", study).stdout) == bool(steps)
    assert set(make(study)) == steps


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_any_sequence_of_changes_ends_as_a_fresh_run_does(tmp_path, seed):
    rng, folder, settings = random.Random(seed), tmp_path / "a" / "study", dict(SETTINGS)
    waiting = weekly_files()
    written = {name: waiting.pop(name) for name in sorted(waiting) if rng.random() < 0.7}
    options = [
        {"timezone": "Pacific/Auckland"},
        {"query": "NOT sport*"},
        {"pairs": {"radius": 2}},
        {"text": {"drop": ["commonaa"], "replace": {"coreaa": "coreab"}}},
        {"slices": {"n": {"sources": ["north"]}}, "comparisons": {"c": {"a": "n", "b": "all"}}},
        {"seeds": ["lab", "coreac"]},
    ]
    # The real command takes the last turn. The others skip Dagster for speed.
    for action in ["none", *rng.sample(["add", "rewrite", "overlap", "setting", "setting"], 5), "add"]:
        name = rng.choice(sorted(written))
        if action == "add":
            name = rng.choice(sorted(waiting))
            written[name] = waiting.pop(name)
        elif action == "rewrite":
            kept = [post for post in written[name] if post["time"][:10] != written[name][0]["time"][:10]]
            written[name] = [
                post | {"text": "edited coreaa"} if rng.random() < 0.1 else post for post in kept
            ]
        elif action == "overlap":
            written[name.replace("week", "again")] = [
                post | {"text": "a rival copy"} for post in written[name][:9]
            ]
        elif action == "setting":
            settings |= options.pop(rng.randrange(len(options)))
        for name, posts in written.items():
            write_posts(folder / name, posts)
        write_settings(folder, **settings)
        make(folder, "daily_counts" if rng.random() < 0.3 else "report")
    command("run", folder)
    fresh = fresh_copy(folder, tmp_path / "b" / "study")
    assert every_table(folder) == every_table(fresh)
    assert (folder / "report.html").read_bytes() == (fresh / "report.html").read_bytes()


def test_a_file_that_vanishes_keeps_its_posts_even_when_settings_change(tmp_path):
    write_posts(tmp_path / "more.csv", numbered(3))
    make(write_study(tmp_path, numbered(1, 2)), "raw_posts")
    (tmp_path / "posts.csv").unlink()
    assert (
        "Gone from the disk, though the study keeps the posts: posts.csv"
        in command("status", tmp_path).stdout
    )
    write_settings(tmp_path, timezone="Asia/Tokyo")
    make(tmp_path, "raw_posts")
    assert ids(tmp_path) == [1, 2, 3]

    write_settings(tmp_path, sources={"posts": {"paths": ["more.csv"]}})
    with pytest.raises(LossError, match="the only copy of 2 of its posts"):
        make(tmp_path, "raw_posts")


def test_a_renamed_file_is_one_file_and_an_unlisted_one_leaves(tmp_path):
    write_posts(tmp_path / "more.csv", numbered(3))
    make(write_study(tmp_path, numbered(1, 2)), "raw_posts")
    (tmp_path / "posts.csv").rename(tmp_path / "renamed.csv")
    assert make(tmp_path, "raw_posts")["raw_posts"] == []
    assert rows(wordtide.open(tmp_path), "SELECT file, kept FROM import_ledger") == [
        ("more.csv", 1),
        ("renamed.csv", 2),
    ]
    write_settings(tmp_path, sources={"posts": {"paths": ["more.csv"]}})
    make(tmp_path, "raw_posts")
    assert ids(tmp_path) == [3]


def test_a_file_that_is_being_written_is_read_whole_later(tmp_path):
    make(write_study(tmp_path, numbered(1)), "raw_posts")
    stop, written = threading.Event(), []

    def write():
        with (tmp_path / "growing.csv").open("w", buffering=1) as file:
            file.write("id,time,text\n")
            while not stop.wait(0.005):
                written.append(len(written) + 2)
                file.write(f"{written[-1]},2021-03-01,more\n")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        while not written:
            time.sleep(0.01)
        make(tmp_path, "raw_posts")
        assert ids(tmp_path) == [1]
        assert "Still being written" in command("status", tmp_path).stdout
    finally:
        stop.set()
        writer.join()
    make(tmp_path, "raw_posts")
    assert ids(tmp_path) == [1, *written]


def test_a_bad_new_file_loses_nothing(tmp_path):
    make(write_study(tmp_path, numbered(1, 2)), "raw_posts")
    (tmp_path / "bad.csv").write_text("id,time,text\n7,soon,a\n8,later,b\n")
    with pytest.raises(UserError, match=r"bad\.csv: 2 of its 2 rows"):
        make(tmp_path)
    assert ids(tmp_path) == [1, 2]


def test_an_open_connection_keeps_its_snapshot_until_the_grace_period_ends(tmp_path):
    make(write_study(tmp_path, numbered(1)), "raw_posts")
    with wordtide.open(tmp_path).connect() as notebook:
        make(write_study(tmp_path, numbered(1, 2)), "raw_posts")
        make(tmp_path, "raw_posts")
        assert notebook.sql("SELECT count(*) FROM raw_posts").fetchall() == [(1,)]
        assert ids(tmp_path) == [1, 2]
    files = list(tmp_path.glob("warehouse/data/raw_posts/*"))
    assert len(files) == 2
    for path in files:
        os.utime(path, (0, time.time() - GRACE_SECONDS - 1))
    make(tmp_path, "raw_posts")
    assert len(list(tmp_path.glob("warehouse/data/raw_posts/*"))) == 1
    assert ids(tmp_path) == [1, 2]


def test_a_newer_format_is_refused_and_left_alone(tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("wordtide.resources.catalog.FORMAT_VERSION", FORMAT_VERSION + 1)
        # Another release is another process, whose memory of what it saved ends with it.
        patched.setattr("wordtide.resources.catalog._latest", None)
        make(write_study(tmp_path, numbered(1)), "raw_posts")
    stored = Warehouse(tmp_path).catalog_path.read_bytes()
    for arguments in (["run", tmp_path], ["status", tmp_path], ["sql", tmp_path, "SELECT 1"]):
        assert "stored by a newer Wordtide" in command(*arguments, code=2).stderr
    assert Warehouse(tmp_path).catalog_path.read_bytes() == stored


def without_ids(*numbers, **columns):
    return [{"time": f"2021-03-01 10:{number:02}", "text": "hello", **columns} for number in numbers]


def test_a_column_that_a_later_export_adds_doubles_no_post(tmp_path):
    write_posts(tmp_path / "later.csv", without_ids(2, 3, lang="en"))
    make(write_study(tmp_path, without_ids(1, 2)), "raw_posts")
    assert len(wordtide.open(tmp_path).raw_posts) == 3


def test_a_new_time_zone_doubles_no_appended_post_and_says_what_it_missed(tmp_path):
    appended = {"sources": {"posts": {"paths": ["posts.csv"], "mode": "append"}}}
    make(write_study(tmp_path, without_ids(1, 2), **appended), "raw_posts")
    make(write_study(tmp_path, without_ids(2, 3), **appended), "raw_posts")
    write_settings(tmp_path, timezone="Asia/Tokyo", **appended)
    make(tmp_path, "raw_posts")
    assert len(wordtide.open(tmp_path).raw_posts) == 3
    assert "Read under earlier settings" in command("status", tmp_path).stdout


@pytest.mark.slow
def test_tables_that_a_failed_run_left_behind_come_with_a_warning(study):
    write_settings(study, **SETTINGS | {"seeds": ["labb"]}, query="NOT lab")
    with pytest.raises(UserError, match="The seed 'labb'"):
        make(study)
    assert command("sql", study, "SELECT count(*) FROM timeline").stderr == ""
    assert "changed since: domain_daily" in command("sql", study, "SELECT count(*) FROM domain_daily").stderr
    with pytest.warns(UserWarning, match="domain_words"):
        wordtide.open(study).table("domain_words")
