"""`wordtide serve`, with Dagster's real web server and daemon."""

import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

import dagster as dg
import pytest
from helpers.exploring import Explorer
from helpers.fake_services import FakeRss, story
from helpers.serving import eventually, serving
from helpers.studies import every_table, make, process, rows, write_posts, write_settings
from playwright.sync_api import sync_playwright

import wordtide
from wordtide.orchestration.instance import open_instance
from wordtide.settings import load_study

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc"),
]

START = date(2021, 3, 1)
PARTITIONED = ["raw_posts", "tokens", "daily_counts"]
STATS = "partitionStats { numMaterialized numPartitions }"


def posts(days, text="red fox"):
    return [{"id": f"{day}-{text}", "time": START + timedelta(day), "text": text} for day in days]


def reported(folder, text):
    return (folder / "report.html").exists() and text in (folder / "report.html").read_text(encoding="utf-8")


def test_a_served_study_keeps_itself_current_and_survives_being_killed(tmp_path):
    folder, sources = tmp_path / "study [1]", {"a": {"paths": ["a"]}}
    write_posts(folder / "a" / "first.csv", posts(range(10)))
    write_settings(folder, sources=sources, schedule={"cron": ""})
    process("run", folder)

    with serving(folder) as server:
        listening = [
            line.split()[1]
            for line in Path("/proc/net/tcp").read_text().splitlines()
            if line.split()[3] == "0A"
        ]
        explorer = Explorer(server.explorer_link)
        for port in (f":{server.port:04X}", f":{int(explorer.address.rpartition(':')[2]):04X}"):
            assert [address for address in listening if address.endswith(port)] == [f"0100007F{port}"]
        assert "being served already" in process("serve", folder, "--port", server.port + 1, code=2).stderr
        # What `run` made while the server was down.
        eventually(
            lambda: (
                server.asset("tokens", STATS)["partitionStats"]
                == {"numMaterialized": 10, "numPartitions": 10}
            )
        )

        write_posts(folder / "a" / "dropped.csv", posts(range(10, 14), "purple walrus"))
        eventually(lambda: reported(folder, "walrus"))
        assert explorer.ask("keeping", noun="measure", selection={"query": "walrus"})["posts"] == 4

        write_posts(folder / "b" / "older.csv", posts(range(-2, 3), "green heron"))
        sources["b"] = {"paths": ["b"]}
        write_settings(folder, sources=sources, schedule={"cron": ""})
        eventually(lambda: reported(folder, "heron"))
        eventually(
            lambda: (
                server.asset("tokens", STATS).get("partitionStats")
                == {"numMaterialized": 19, "numPartitions": 32}
            )
        )

        eventually(lambda: {run["status"] for run in server.runs()} == {"SUCCESS"})
        write_posts(folder / "b" / "last.csv", posts(range(3, 9), "yellow wagtail"))
        eventually(lambda: "STARTED" in [run["status"] for run in server.runs()])
    assert not reported(folder, "wagtail")

    with serving(folder) as server:
        eventually(lambda: reported(folder, "wagtail"))
        eventually(lambda: {run["status"] for run in server.runs()} == {"SUCCESS", "FAILURE"})
        server.process.terminate()
        assert server.process.wait(120) == 0
        eventually(lambda: not server.processes())
    fresh = shutil.copytree(folder, tmp_path / "fresh", ignore=shutil.ignore_patterns("warehouse"))
    make(fresh)
    assert every_table(folder) == every_table(fresh)
    with open_instance(load_study(folder)) as instance:
        assert not instance.telemetry_enabled


def test_a_schedule_that_is_added_while_serving_fires_and_fetches(tmp_path):
    with FakeRss(story(4)) as news:
        write_settings(tmp_path, sources={"news": {"feed": news.feed}}, schedule={"cron": "", "watch": False})
        with serving(tmp_path) as server:
            assert news.requests == []
            write_settings(
                tmp_path,
                sources={"news": {"feed": news.feed}},
                schedule={"cron": "* * * * *", "watch": False},
            )
            eventually(lambda: reported(tmp_path, "Read 4 posts"))
            assert {run.get("dagster/schedule_name") for run in server.runs()} == {"on_schedule"}


def test_a_backfill_from_the_ui_fills_exactly_its_partitions_and_chromium_shows_them(tmp_path):
    for name in "abc":
        write_posts(tmp_path / name / "posts.csv", posts(range(80)))
    write_settings(
        tmp_path, sources={name: {"paths": [name]} for name in "abc"}, schedule={"cron": "", "watch": False}
    )
    keys = {f"{START + timedelta(day)}|{name}" for day in range(10, 70) for name in "abc"}
    with serving(tmp_path) as server:
        launch = """mutation($backfill: LaunchBackfillParams!) {
            launchPartitionBackfill(backfillParams: $backfill) { ... on LaunchBackfillSuccess { backfillId } } }"""
        selection = {
            "assetSelection": [{"path": [name]} for name in PARTITIONED],
            "partitionNames": sorted(keys),
        }
        backfill = server.ask(launch, backfill=selection)["launchPartitionBackfill"]["backfillId"]
        status = """query($id: String!) {
            partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"""
        eventually(
            lambda: server.ask(status, id=backfill)["partitionBackfillOrError"]["status"] != "REQUESTED", 400
        )
        assert server.ask(status, id=backfill)["partitionBackfillOrError"]["status"] == "COMPLETED_SUCCESS"
        assert 1 <= sum("dagster/backfill" in run for run in server.runs()) <= 3

        with open_instance(load_study(tmp_path)) as instance:
            for name in PARTITIONED:
                assert {
                    key
                    for (key,) in rows(wordtide.open(tmp_path), f"SELECT day || '|' || source FROM {name}")
                } == keys
                assert instance.get_materialized_partitions(dg.AssetKey(name)) == keys

        if not shutil.which("chromium"):
            pytest.skip("needs chromium on PATH")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1600, "height": 1000})
            page.set_default_timeout(90_000)
            page.route(
                lambda url: not url.startswith((server.address, "blob:", "data:")),
                lambda route: route.abort(),
            )
            page.goto(f"{server.address}/assets/tokens?view=lineage")
            page.get_by_text("daily_counts").first.wait_for()
            page.goto(f"{server.address}/assets/raw_posts?view=partitions")
            page.get_by_text("Materialized (180)").wait_for()
            assert page.get_by_text("Missing (60)").count() == 1


def test_the_grid_goes_over_to_months_when_a_stray_post_arrives(tmp_path):
    write_posts(tmp_path / "posts.csv", posts(range(3)))
    write_settings(tmp_path, schedule={"cron": ""})
    with serving(tmp_path) as server:

        def shows(cells):
            return server.asset("tokens", STATS).get("partitionStats") == dict.fromkeys(
                ["numMaterialized", "numPartitions"], cells
            )

        eventually(lambda: shows(3))
        stray = {"id": "old", "time": START.replace(year=START.year - 30), "text": "purple walrus"}
        write_posts(tmp_path / "old.csv", [stray])
        eventually(lambda: shows(30 * 12 + 1))
        eventually(lambda: {run["status"] for run in server.runs()} == {"SUCCESS"})
    assert len(wordtide.open(tmp_path).daily_counts) == (START - stray["time"]).days + 3
