"""The explorer's workbench in Chromium. Every count that it shows is held against `wordtide posts`."""

import csv
import io
import random
import re
import shlex
import shutil
from datetime import date, timedelta
from functools import cache
from urllib.parse import parse_qsl, urlencode

import pytest
from helpers.browsing import needs_chromium
from helpers.exploring import exploring
from helpers.studies import command, make, write_study
from playwright.sync_api import expect, sync_playwright

pytestmark = [pytest.mark.slow, needs_chromium]

MARKUP = "<img src=x onerror=alert(1)>"
NORTH, SOUTH = "north", f"=south{MARKUP}"
FIRST, BURST, GAP = date(2021, 3, 1), 45, range(21, 28)
WORDS = "river bridge town school road market mayor council garden church harbour station"


def planted_posts():
    """The north writes of sandbags in a flood, and the south of insurance. One week is missing."""
    draw, rows = random.Random(1), []

    def add(day, text, **more):
        area = draw.choice([NORTH, SOUTH])
        own = "sandbags" if area == NORTH else "insurance"
        time = f"{FIRST + timedelta(day)}T12:{len(rows) % 60:02}:00Z"
        post = {"id": len(rows), "time": time, "author": f"user{draw.randrange(90)}", "area": area, "url": ""}
        rows.append(post | {"text": text.replace("OWN", own)} | more)

    for day in (day for day in range(60) if day not in GAP):
        for _ in range(130 if day == BURST else 12):
            words = draw.choices(WORDS.split(), k=6)
            if draw.random() < (0.8 if day == BURST else 0.2):
                words.insert(draw.randrange(3), draw.choice(["flood", "floods", "flooding", "flash flood"]))
                words.insert(draw.randrange(4, 8), "OWN")
            add(day, " ".join(words))
    add(3, f"🦊 </td>{MARKUP}\nthe otter <script>alert(2)</script>", url="javascript:alert(3)", author=MARKUP)
    add(4, "an otter by the harbour", url="https://example.org/otter")
    add(5, "شاهدنا otter في النهر اليوم")
    return rows


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sources = {"posts": {"paths": ["*.csv"], "variables": {"area": "area"}}}
    folder = write_study(tmp_path_factory.mktemp("workbench"), planted_posts(), sources=sources)
    make(folder)
    return folder


@pytest.fixture(scope="module")
def count(folder):
    return cache(lambda *options: int(command("posts", folder, *options, "--count").stdout))


@pytest.fixture(scope="module")
def served(folder):
    with exploring(folder) as explorer, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
        page.on(
            "request", lambda request: request.url.startswith(explorer.address) or faults.append(request.url)
        )
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        page.goto(explorer.link)
        yield page, faults


@pytest.fixture
def page(served):
    page, faults = served
    page.set_viewport_size({"width": 1200, "height": 900})
    yield page
    page.unroute_all(behavior="ignoreErrors")
    assert faults == []


def settle(page):
    expect(page.locator("#bench")).to_be_visible()
    expect(page.locator("#bench [aria-busy=true]")).to_have_count(0)


def visit(page, **address):
    page.evaluate(
        "(hash) => new Promise((done) => { location.hash = hash; setTimeout(done); })",
        f"#explore?{urlencode(address, doseq=True)}",
    )
    settle(page)


def search(page, query):
    page.locator("#query").fill(query)
    page.keyboard.press("Enter")
    settle(page)


def address(page):
    return dict(parse_qsl(page.evaluate("location.hash").partition("?")[2]))


def number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def totals(page, count):
    """Of each selection on show. It must be what the command beside it counts."""
    settle(page)
    shown = [number(text) for text in page.locator(".sum:visible").all_inner_texts()]
    commands = page.locator(".as-command:visible").all_text_contents()
    assert shown == [count(*shlex.split(text)[3:]) for text in commands]
    return shown


def cells(page, table):
    return page.locator(f"{table} tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )


def saved_rows(page, button):
    with page.expect_download() as download:
        button.click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_a_query_typed_in_the_report_gives_its_total_and_forms_and_back_returns_to_the_place(page, count):
    page.evaluate("scrollTo(0, 700)")
    page.locator("#search").fill("flood*")
    page.keyboard.press("Enter")
    by_hand = sum("flood" in post["text"] for post in planted_posts())
    assert totals(page, count) == [count("--query", "flood*")] == [by_hand]
    expect(page.locator(".sum")).to_contain_text(f"of all {count():,} posts")
    forms = dict(text.split() for text in page.locator("#bench .form").all_inner_texts())
    assert forms == {form: str(count("--query", f'"{form}"')) for form in ("flood", "floods", "flooding")}
    expect(page.locator("header#top")).to_be_hidden()

    page.go_back()
    expect(page.locator("#bench")).to_be_hidden()
    page.wait_for_function("() => scrollY === 700")
    page.go_forward()
    assert totals(page, count) == [by_hand]
    page.get_by_role("button", name="Back to the report").click()
    assert page.evaluate("[scrollY, location.hash]") == [700, ""]


def test_the_chart_tells_each_period_leaves_a_gap_and_narrows_to_days(page, count):
    visit(page, query="flood*", every="week")
    chart, tip = page.locator(".trend-chart svg.main"), page.locator(".trend-chart .tip")
    assert chart.locator(".gap").count() == 1
    assert chart.locator(".line").get_attribute("d").count("M") == 2
    assert chart.locator(".burst").count() == 1
    for _ in range(4):
        chart.press("ArrowRight")
    expect(tip).to_contain_text("22–28 Mar 2021no data")
    chart.press("ArrowRight")
    week = ("--from", "2021-03-29", "--to", "2021-04-04")
    expect(tip).to_contain_text(
        f"29 Mar – 4 Apr 2021{count('--query', 'flood*', *week)} of {count(*week)} posts"
    )
    chart.press("Shift+ArrowRight")
    chart.press("Enter")
    assert address(page) == {"query": "flood*", "from": "2021-03-29", "to": "2021-04-11"}
    totals(page, count)

    # The 14 days share the width, right of the axis' labels.
    box = chart.bounding_box()
    xs = [box["x"] + 35 + (box["width"] - 35) * (day + 0.5) / 14 for day in (9, 2)]
    page.mouse.move(xs[0], box["y"] + 100)
    page.mouse.down()
    page.mouse.move(xs[1], box["y"] + 100, steps=3)
    page.mouse.up()
    expect(page.locator("#bench .limit:visible")).to_have_text("31 Mar – 7 Apr 2021×")
    page.get_by_role("button", name="Remove the limit").click()
    assert totals(page, count) == [count("--query", "flood*")]


def test_groups_have_their_totals_and_a_limit_outlasts_a_reload(page, count):
    visit(page, query="flood*")
    page.get_by_label("Split by").select_option("area")
    settle(page)
    wanted = {
        area: (count("--query", "flood*", "--where", f"area={area}"), count("--where", f"area={area}"))
        for area in (NORTH, SOUTH)
    }
    assert {row[0]: (number(row[1]), number(row[2])) for row in cells(page, ".groups-table")} == wanted
    saved = saved_rows(page, page.locator("#bench .groups").get_by_role("button", name="Save as CSV"))
    assert {row["value"]: (int(row["posts"]), int(row["of"])) for row in saved} == {
        NORTH: wanted[NORTH],
        f"'{SOUTH}": wanted[SOUTH],
    }
    page.get_by_role("checkbox", name=NORTH).uncheck()
    expect(page.locator(".trend-chart .line")).to_have_count(1)

    page.get_by_role("button", name="Limit by area").click()
    page.get_by_role("dialog").get_by_role("checkbox", name="south").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#bench .limit:visible")).to_have_text(f"area: {SOUTH}×")
    expect(page.locator("#bench .limit button:visible").first).to_be_focused()
    before = address(page)
    page.reload()
    assert totals(page, count) == [wanted[SOUTH][0]]
    assert address(page) == before
    expect(page.locator("#query")).to_have_value("flood*")

    page.get_by_role("button", name="Limit by days").click()
    page.get_by_label("First day").last.fill("2021-05-09")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("dialog")).to_contain_text("9 May 2021, is after the last")
    page.keyboard.press("Escape")


def test_the_concordance_is_aligned_sorted_over_its_pages_and_saved_whole(page, count):
    visit(page, query="flood*", **{"concordance.copies": "shown"})
    lefts = page.locator(".concordance .hit").evaluate_all(
        "(hits) => hits.map((hit) => hit.getBoundingClientRect().left)"
    )
    assert len(lefts) == 50
    assert max(lefts) - min(lefts) < 1
    page.get_by_role("button", name="Match").click()
    hits, following = [], page.get_by_role("button", name="Next")
    while True:
        settle(page)
        hits += page.locator(".concordance .hit").all_inner_texts()
        if following.get_attribute("aria-disabled") == "true":
            break
        following.click()
    # A planted post has one hit.
    assert len(hits) == count("--query", "flood*")
    assert hits == sorted(hits)
    saved = saved_rows(page, page.locator("#bench-tab").get_by_role("button", name="Save as CSV"))
    assert [row["hit"] for row in saved] == hits
    search(page, "flooding")
    assert address(page) == {"query": "flooding", "concordance.copies": "shown", "concordance.sort": "hit"}


def test_a_collocate_opens_as_many_posts_as_its_row_says(page, count):
    visit(page, query="flood", tab="collocates", **{"collocates.window": 1, "collocates.side": "left"})
    [word, *_, posts] = cells(page, ".collocates")[0]
    assert word == "flash"
    page.locator(".collocates").get_by_role("button", name="flash").click()
    assert totals(page, count) == [number(posts)] == [count("--query", '"flash flood"')]
    marked = page.locator(".concordance .line :is(.hit, b)").all_inner_texts()
    assert marked == ["flash", "flood"] * page.locator(".concordance .line").count()
    page.go_back()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Collocates")


def test_a_comparison_finds_the_planted_words_and_each_opens_its_posts(page, count):
    visit(page, query="flood*", where=f"area={NORTH}")
    page.get_by_role("button", name="Compare with").click()
    page.get_by_role("button", name="Any other area").click()
    assert totals(page, count) == [
        count("--query", "flood*", "--where", f"area={area}") for area in (NORTH, SOUTH)
    ]
    assert page.locator(".comparing .line").count() == 2
    assert page.locator(".telling tbody tr:first-child th").all_inner_texts() == ["sandbags", "insurance"]
    page.locator(".comparing").get_by_role("button", name="Save figure").click()
    drawn = saved_rows(page, page.get_by_role("dialog").get_by_role("button", name="CSV"))
    in_north = [int(row["posts"] or 0) for row in drawn if row["selection"] == f"area: {NORTH}"]
    assert sum(in_north) == count("--query", "flood*", "--where", f"area={NORTH}")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="sandbags").click()
    north = count("--query", "sandbags", "--where", f"area={NORTH}")
    expect(page.locator("#posts .total")).to_have_text([f"{north} posts", "0 posts"])
    page.get_by_role("button", name="Explore these posts").click()
    assert totals(page, count) == [north]
    page.go_back()
    expect(page.locator("#posts")).to_be_visible()
    page.go_back()
    expect(page.locator("#posts")).to_be_hidden()
    assert len(totals(page, count)) == 2

    visit(page, query="flood*")
    page.get_by_role("button", name="Compare with").click()
    page.get_by_role("button", name="The rest").click()
    assert sum(totals(page, count)) == count()
    page.get_by_label("The query of B").fill("(river")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Selection B")).to_contain_text("cannot be read")


def test_a_trend_is_saved_with_ones_own_title_size_and_colour(page, count):
    visit(page, query="flood*", by="area")
    page.locator("#bench").get_by_role("button", name="Save figure").click()
    dialog = page.get_by_role("dialog", name="Save this figure")
    dialog.get_by_label("Title").fill(MARKUP)
    dialog.get_by_label("Height").fill("90")
    dialog.get_by_label(f"Colour of {NORTH}").fill("#123456")
    dialog.get_by_role("combobox").select_option(label="Column")
    expect(dialog.get_by_role("status")).to_contain_text("85 × 90 mm")
    with page.expect_download() as download:
        dialog.get_by_role("button", name="SVG").click()
    picture = download.value.path().read_text(encoding="utf-8")
    assert "stroke: #123456" in picture
    assert "&lt;img src=x onerror=alert(1)&gt;</text>" in picture
    rows = saved_rows(page, dialog.get_by_role("button", name="CSV"))
    in_south = [int(row["matching"]) for row in rows if row["group"] == f"'{SOUTH}"]
    assert sum(in_south) == count("--query", "flood*", "--where", f"area={SOUTH}")
    page.keyboard.press("Escape")


def test_a_panel_of_the_report_opens_the_same_posts_in_the_workbench(page, count):
    visit(page, query="river")
    page.get_by_role("button", name="Back to the report").click()
    page.locator("#top button[data-posts]").first.click()
    in_panel = number(page.locator("#posts .total").first.inner_text())
    page.get_by_role("button", name="Explore these posts").first.click()
    assert totals(page, count) == [in_panel]
    assert 0 < in_panel < count()
    assert page.locator("#query").input_value() == address(page).get("query", "")
    page.go_back()
    expect(page.locator("#posts")).to_be_visible()
    expect(page.locator("#bench")).to_be_hidden()
    page.go_back()
    expect(page.locator("#posts")).to_be_hidden()


def test_the_timelines_days_open_their_posts_from_the_server(page, count):
    visit(page, query="river")
    page.get_by_role("button", name="Back to the report").click()
    days = ("--from", "2021-03-02", "--to", "2021-03-03")
    page.get_by_label("First day").fill(days[1])
    page.get_by_label("Last day").fill(days[3])
    page.get_by_label("Last day").blur()
    page.locator(".chart .read").click()
    expect(page.locator("#posts .total")).to_have_text(f"{count(*days)} posts")
    expect(page.locator("#posts ol small")).to_have_count(10)
    ids = page.locator("#posts ol small").evaluate_all("all => all.map(it => Number(it.title.slice(3)))")
    assert {planted_posts()[post]["time"][:10] for post in ids} <= {days[1], days[3]}
    page.get_by_role("button", name="Explore these posts").click()
    assert totals(page, count) == [count(*days)] == [24]


def test_posts_and_queries_stay_text_and_only_a_web_address_is_a_link(page, count):
    visit(page, query="otter", **{"concordance.sort": "time"})
    assert totals(page, count) == [3]
    heights = page.locator(".concordance .line").evaluate_all("(rows) => rows.map((row) => row.offsetHeight)")
    assert max(heights) < 40
    assert page.locator(".concordance .before .hit").count() == 1  # The Arabic line is mirrored.
    page.locator(".concordance .hit").first.press("Enter")
    whole = page.locator(".concordance .post")
    expect(whole).to_contain_text("the otter")
    expect(whole.locator("small")).to_contain_text(MARKUP)
    expect(whole.locator("mark")).to_have_text("otter")
    page.get_by_role("tab", name="Posts").click()
    expect(page.locator(".whole-posts > li")).to_have_count(3)
    assert page.locator("#bench-tab a").evaluate_all("(links) => links.map((link) => link.href)") == [
        "https://example.org/otter"
    ]
    quoted = f'otter OR "{MARKUP}\'s"'
    search(page, quoted)
    assert totals(page, count) == [3]
    expect(page.locator("#bench h2:visible")).to_have_text(quoted)
    assert page.locator("#bench :is(img, script)").count() == 0


def test_a_bad_query_no_match_and_a_lost_server_are_told(page, count):
    visit(page, query="flood*")
    search(page, f"({MARKUP}")
    expect(page.locator("#query-problem")).to_contain_text("cannot be read")
    expect(page.locator("#query")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".sum:visible, .trend:visible, .concordance:visible, .form:visible")).to_have_count(0)
    search(page, "floodplain")
    expect(page.locator("#query-problem")).to_be_hidden()
    expect(page.locator(".sum:visible")).to_have_text(f"No match in all {count():,} posts.")

    visit(page, theme="first")
    expect(page.locator("#bench .problem:visible")).to_contain_text("'first'")
    visit(page, query="floodplain")

    page.route("**/ask/*", lambda route: route.abort())
    search(page, "mayor")
    expect(page.locator("#bench .problem:visible")).to_contain_text("does not answer")
    expect(page.locator(".sum:visible")).to_have_count(0)
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    assert totals(page, count) == [count("--query", "mayor")]
    expect(page.locator(".concordance .hit").first).to_have_text("mayor")


def test_a_late_answer_does_not_replace_a_newer_one(page, count):
    visit(page, query="flood*")
    # These answers are held until the next query is on show, and no abort stops them.
    page.evaluate("""() => {
        const real = window.fetch, held = new Promise((release) => { window.release = release; });
        window.late = [];
        window.fetch = (url, options) => {
            if (!options.body.includes("garden")) return real(url, options);
            late.push(real(url, { ...options, signal: null }).then(async (reply) => {
                const answer = await reply.json();
                await held;
                return { ok: true, headers: reply.headers, json: () => answer };
            }));
            return late.at(-1);
        };
    }""")
    page.locator("#query").fill("garden")
    page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_have_attribute("aria-busy", "true")
    search(page, "flooding")
    page.evaluate(
        "async () => { release(); await Promise.all(late); await new Promise((done) => setTimeout(done, 50)); }"
    )
    assert totals(page, count) == [count("--query", "flooding")]
    assert set(page.locator(".concordance .hit").all_inner_texts()) == {"flooding"}


def test_on_a_phone_nothing_scrolls_sideways_controls_are_large_and_terms_are_explained(page):
    page.set_viewport_size({"width": 390, "height": 844})
    for more in ({"by": "area"}, {"tab": "collocates"}, {"tab": "posts"}, {"vs.query": "river"}):
        visit(page, query="flood*", **more)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        small = page.evaluate("""() => [...document.querySelectorAll(":is(#bench, #asking) :is(button, input, select)")]
            .filter((node) => node.checkVisibility() && node.offsetHeight < 24).map((node) => node.outerHTML)""")
        assert small == []
    meanings = page.locator("[popover][id^=bench-]").all_text_contents()
    assert len(meanings) > 8
    assert all(len(text) > 30 and "undefined" not in text for text in meanings)
