"""What the explorer saves counts what it showed, and it answers from one whole state whatever is written meanwhile."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
from datetime import date, timedelta

import pytest
from helpers.browsing import needs_chromium
from helpers.exploring import Explorer, exploring
from helpers.studies import FEW_RESAMPLES, WORDTIDE, command, make, rows, write_posts, write_study
from playwright.sync_api import sync_playwright

import wordtide
from wordtide.core.errors import UserError
from wordtide.core.forgotten import Forgotten
from wordtide.core.report_file import write_report
from wordtide.explorer import pages, refreshing
from wordtide.explorer.snapshot import TABLE_STEPS, open_snapshot
from wordtide.orchestration.forgetting import erase
from wordtide.resources.warehouse import Warehouse

pytestmark = pytest.mark.slow
WORDS = ["river", "rain", "bank", "council", "school", "bridge", "farm", "road", "storm", "market"]
NOTICE = (
    "this action was performed automatically please contact the moderators with any questions or concerns"
)
SIDES = {
    "a": {"slice": "spring"},
    "b": {"query": "rain OR storm", "where": ["party=red"], "from": "2021-03-12"},
}


def invented(count, start=0):
    pick = random.Random(start)
    return [
        {
            "id": number,
            "time": f"{date(2021, 3, 1) + timedelta(number % 20)}T12:00:00Z",
            "author": f"user{number % 23}",
            "party": pick.choice(["red", "blue"]),
            "text": " ".join([*pick.sample(WORDS, 4), "flood" if number % 5 else "picnic", f"no{number}"])
            + (f". {NOTICE}" if number % 7 == 0 else ""),
        }
        for number in range(start, start + count)
    ]


POSTS = invented(200)
COUNTED = [post for post in POSTS if "flood" in post["text"]]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = write_study(
        tmp_path_factory.mktemp("made"),
        POSTS,
        title="Floods",
        query="flood",
        sources={"posts": {"paths": ["*.csv"], "variables": {"party": "party"}}},
        slices={
            "spring": {"to": date(2021, 3, 10), "where": {"party": ["red", "blue"]}},
            "outings": {"query": "picnic"},
        },
        measures={"rain": {"query": "rain"}},
        **FEW_RESAMPLES,
    )
    make(folder)
    return folder


@pytest.fixture
def requests_made(monkeypatch):
    """Counts the refreshes in place of running them."""
    requested = []
    monkeypatch.setattr(refreshing.Refresher, "request", lambda self: requested.append(self))
    return requested


def listed(folder, *options):
    return {
        post["post_id"] for post in json.loads(command("posts", folder, *options, "--format", "json").stdout)
    }


def ids(posts, *words):
    return {str(post["id"]) for post in posts if not words or any(word in post["text"] for word in words)}


def test_what_is_kept_holds_the_posts_that_were_shown(study, requests_made):
    narrow = {
        "slice": "spring",
        "query": "bank",
        "where": ["party=RED"],
        "from": "2021-03-04",
        "to": "2021-03-15",
    }
    red = [post for post in COUNTED if post["party"] == "red"]
    shown = ids([post for post in red if "2021-03-04" < post["time"] < "2021-03-11"], "bank")
    before = (study / "study.toml").read_text()
    with exploring(study) as explorer:
        assert explorer.ask("keeping", noun="slice", selection=narrow)["told"].endswith(
            f"exactly the {len(shown)} posts of this selection."
        )
        wider = explorer.ask("keeping", noun="measure", selection=narrow)
        assert (wider["is_exact"], wider["posts"]) == (False, len(ids(COUNTED, "bank")))
        assert "cannot keep the limit to the slice spring or the days or the groups" in wider["told"]
        explorer.save("keep", noun="slice", name="narrow", selection=narrow)
        explorer.save("keep", noun="measure", name="bank", selection=narrow)
        both = explorer.ask("keeping_comparison", a={"query": "rain"}, b={"query": "bank"})["shared"]
        assert both == len(ids(COUNTED, "rain") & ids(COUNTED, "bank"))
        explorer.save("keep_comparison", name="turn", slice_b="wet", **SIDES)
        with pytest.raises(UserError, match=r"has measures\.rain already"):
            explorer.save("keep", noun="measure", name="Rain", selection=narrow)
        with pytest.raises(UserError, match="no query can name"):
            explorer.save("keep", noun="slice", name="pair", selection={"pair": ["rain", "river"]})
    assert len(requests_made) == 3
    assert (study / "study.toml").read_text().startswith(before)
    make(study, "measures", "comparisons")
    assert listed(study, "--slice", "narrow") == shown
    assert listed(study, "--measure", "bank") == ids(COUNTED, "bank")
    assert listed(study, "--slice", "wet") == ids(
        [post for post in red if post["time"] > "2021-03-12"], "rain", "storm"
    )
    assert ("turn", "spring", "wet", "declared") in rows(wordtide.open(study), "FROM comparisons")


def test_an_exclusion_takes_the_posts_that_it_counted_and_can_be_undone(study, requests_made):
    phrases, before = ["performed automatically"], (study / "study.toml").read_text()
    with exploring(study) as explorer:
        with pytest.raises(UserError, match="Every post of the slice all"):
            explorer.save("exclude", phrases=["flood"])
        with pytest.raises(UserError, match="Every post of the slice outings"):
            explorer.save("exclude", phrases=["picnic"])
        # Until a refresh, neither of these two can be counted beside the other.
        notices = {"noun": "slice", "name": "notices", "selection": {"query": "moderators"}}
        kept = explorer.save("keep", **notices)
        with pytest.raises(UserError, match=r"The slices in study\.toml have changed"):
            explorer.save("exclude", phrases=phrases)
        explorer.post(f"undo/{kept['id']}")
        going = explorer.ask("excluding", phrases=phrases)["going"]
        saved = explorer.save("exclude", phrases=phrases)
        with pytest.raises(UserError, match="have changed since these posts were counted"):
            explorer.save("keep", **notices)
        explorer.save("exclude", phrases=["river"])
        explorer.post(f"undo/{explorer.post('status')['undoable']['id']}")
        make(study, "slices")
        assert listed(study) == ids(COUNTED) - ids(COUNTED, NOTICE)
        assert going == len(ids(COUNTED, NOTICE))
        explorer.post(f"undo/{saved['id']}")
    assert ((study / "study.toml").read_text(), len(requests_made)) == (before, 6)


def test_coders_see_only_their_own_codes_and_no_sheet_loses_a_cell(study):
    folder, ana = study / "coding" / "rain", {"measure": "rain", "sample": 1, "coder": "Ana"}
    twin = shutil.copytree(study, study.with_name("twin"))
    command("code", twin, "rain", "--size", 30)
    with exploring(study) as explorer:
        for name in ("final", "Notes", "coder 1", "=1+1", "../x"):
            with pytest.raises(UserError, match="Give"):
                explorer.post("coding/draw_sample", {"measure": "rain", "coder": name})
        explorer.post("coding/draw_sample", {"measure": "rain", "coder": "Ana", "size": 30})
        for file in ("sample-1.xlsx", "draws/1.parquet"):
            assert (folder / file).read_bytes() == (twin / "coding" / "rain" / file).read_bytes()
        one, two, three, *_ = (row["item"] for row in explorer.post("coding/sheet", ana)["rows"])
        (folder / "earlier.csv").write_text(f"id,ANA,Ben\n{one},no,yes\n{two},,no\n")
        (folder / "sample-1-ana.csv").write_text(f"id;Ana;notes\n{two};ja;hard, this\n{three};;\n")
        explorer.post("coding/code_post", ana | {"item": three, "code": False})
        assert explorer.post("coding/sheet", ana)["rows"][:3] == [
            {"item": one, "code": False, "is_fixed": True},
            {"item": two, "code": True, "is_fixed": False},
            {"item": three, "code": False, "is_fixed": False},
        ]
    written = (folder / "sample-1-ana.csv").read_text(encoding="utf-8-sig")
    assert written == f'id,Ana,notes\n{two},ja,"hard, this"\n{three},no,\n'


def test_a_page_is_answered_from_its_own_results_until_they_are_erased(study, monkeypatch):
    def count(explorer):
        return explorer.ask("keeping", noun="measure", selection={"query": "bank"})["posts"]

    # The run's own report.html serves, and the page is not drawn again.
    monkeypatch.setattr(pages, "render_report", None)
    settings, more = study / "study.toml", invented(20, start=200)
    old, written = len(ids(COUNTED, "bank")), settings.read_text()
    with exploring(study) as explorer:
        [first] = re.findall(r'data-results="(\w+)"', explorer.page())
        settings.write_text(written.replace('"flood"', '"picnic"'))
        assert (explorer.post("status")["behind"], count(explorer)) == (
            "the study's settings have changed",
            old,
        )
        with exploring(study) as started_now:
            assert started_now.page() == pages.gate_page().markup
        settings.write_text("query = ")
        assert ("not valid TOML" in explorer.post("status")["problem"], count(explorer)) == (True, old)
        settings.write_text(written)
        write_posts(study / "more.csv", more)
        make(study, "tokens")
        with Warehouse(study).writing():
            status = explorer.post("status")
        assert (status["results"], status["is_being_written"], count(explorer)) == (first, True, old)
        make(study, *(step.name for step in TABLE_STEPS))
        assert count(explorer) == old + len(ids(more, "flood") & ids(more, "bank")) > old
        explorer.results = first
        assert count(explorer) == old
        erase(study, Forgotten.load(study).salted())
        with pytest.raises(UserError, match="Reload it"):
            count(explorer)
        assert explorer.page() == pages.gate_page().markup


def test_a_report_that_no_run_of_these_tables_wrote_is_not_served(study, monkeypatch):
    report = (study / "report.html").read_text()
    write_report(study / "report.html", report.replace("Floods", "Forged"))
    monkeypatch.setattr(pages, "render_report", lambda *_: report)
    assert "Forged" not in pages.drawn_page(open_snapshot(study)).markup


def test_a_refresh_waits_queues_and_tells_why_it_failed(tmp_path, monkeypatch):
    stand_in = tmp_path / "python"
    lines = [
        "#!/bin/sh",
        f'echo "$@" >> {tmp_path}/runs',
        'echo "Note: Waiting for another run of this study to finish." >&2',
        f"until [ -e {tmp_path}/go ]; do sleep 0.05; done",
        r"printf '[ 1/2]   0.1 s  tokens\nError: No\nroom.\n' >&2; exit 2",
    ]
    stand_in.write_text("\n".join(lines))
    stand_in.chmod(0o700)
    monkeypatch.setattr(refreshing.sys, "executable", str(stand_in))
    with exploring(write_study(tmp_path, POSTS)) as explorer:
        for _ in range(3):
            explorer.post("refresh")
        assert explorer.wait(lambda status: status["refresh"]["waiting"])["refresh"]["queued"]
        (tmp_path / "go").touch()
        assert explorer.wait()["refresh"]["failure"] == "No\nroom."
    assert (tmp_path / "runs").read_text().splitlines() == [f"-P -m wordtide run --no-fetch {tmp_path}"] * 2


def test_the_command_reads_a_frozen_result_and_leaves_nothing_when_its_terminal_closes(
    study, tmp_path_factory
):
    temporary = tmp_path_factory.mktemp("temporary")
    command("freeze", study, "v1")
    started = [*WORDTIDE, "explore", study, "--frozen", "v1", "--port", "0"]
    with subprocess.Popen(
        started,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
        # The tests may run under nohup.
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            explorer = Explorer(next(line for line in process.stdout if line.startswith("http")).strip())
            assert explorer.ask("keeping", noun="slice", selection={"query": "flood"})["posts"] == len(
                COUNTED
            )
            with pytest.raises(UserError, match="can only be read"):
                explorer.save("keep", noun="slice", name="mine", selection={"query": "rain"})
            assert list(temporary.iterdir())
        finally:
            process.send_signal(signal.SIGHUP)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert list(temporary.iterdir()) == []


@needs_chromium
def test_coding_in_a_browser_outlasts_reloads_and_a_restart(study):
    faults = []
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()
        context.set_default_timeout(120_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        page = context.new_page()

        def code(first, last):
            for place in range(first, last + 1):
                page.get_by_text(f"Post {place} of 40").wait_for()
                text = page.locator(".coding blockquote").inner_text()
                page.keyboard.press("y" if "rain" in text or "storm" in text else "n")
            page.get_by_text(f"{last} coded.").wait_for()

        with exploring(study) as explorer:
            page.goto(explorer.link)
            page.get_by_text("Code a sample to check it").click()
            page.get_by_label("Your name").fill("Ana")
            page.get_by_label("Posts to draw").fill("40")
            page.get_by_text("Start coding").click()
            code(1, 3)
            address = page.url
        assert explorer.token not in address
        with exploring(study, int(explorer.address.rpartition(":")[2])) as explorer:
            page.reload()
            page.get_by_text("Open the link from your terminal").wait_for()
            with context.new_page() as other_tab:
                other_tab.goto(explorer.link)
            code(4, 40)
            assert page.url == address
            with Warehouse(study).writing():
                page.get_by_text("Finish and refresh").click()
                page.get_by_text("Waiting for another run").wait_for()
            page.get_by_text("Refreshing: step").wait_for()
            page.reload()
            page.get_by_text("Your codes are saved. The results are up to date.").wait_for()
            page.get_by_text("Checked against 40 coded posts").wait_for()
            page.get_by_text("Exclude its posts").first.click()
            going = len(ids(COUNTED, NOTICE))
            page.get_by_text(f"{going} posts would go, of the {len(listed(study))}").wait_for()
            coded = rows(
                wordtide.open(study),
                "SELECT text, code FROM coded_posts JOIN raw_posts USING (source, post_id)",
            )
            erase(study, Forgotten.load(study).salted())
            page.get_by_role("heading", name="The results are out of date").wait_for()
            assert "flood" not in page.content()
    assert len(coded) == 40
    assert all(code == ("rain" in text or "storm" in text) for text, code in coded)
    assert faults == []
