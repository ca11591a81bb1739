"""The timeline, the posts that it opens, and getting about a report that is opened from a file."""

import json
import random
import re
import subprocess
from datetime import timedelta
from html import escape
from itertools import combinations

import polars as pl
import pytest
from helpers.browsing import browsing, needs_chromium
from helpers.planted import BURSTS, START, corpus
from helpers.small_study import data_of
from helpers.studies import FEW_RESAMPLES, command, make, write_posts, write_settings
from playwright.sync_api import expect

import wordtide
from wordtide.report.page import render_report, render_section
from wordtide.report.posts import days, samples
from wordtide.report.posts.finder import Finder
from wordtide.report.script import as_json
from wordtide.settings import load_study

pytestmark = [pytest.mark.slow, needs_chromium]
ODD = "it's $(a) <b>;=\u202e"
SOURCES = ["blog", "press", "monthly"]
LAST = START + timedelta(89)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """It follows a seed, one source is sampled and so outside the bursts, and the page has room for few posts."""
    folder, rng, posts = tmp_path_factory.mktemp("timeline"), random.Random(0), corpus(14)
    communities = [
        "Barn",
        "barn",
        "r/barn",
        "yard",
        "yard",
        ODD,
        "",
        *(f"small{number}" for number in range(40)),
    ]
    for post in posts:
        post["community"] = rng.choice(communities[:7] if rng.random() < 0.8 else communities)
        post["text"] = post["text"].replace("coreaa", "U.S.").replace("coreab", "ebola-free")
    monthly = [post | {"id": f"m{post['id']}"} for post in posts if post["time"][8:10] == "09"]
    for name, own in zip(SOURCES, (posts[::3], posts[1::3] + posts[2::3], monthly), strict=True):
        write_posts(folder / f"{name}.csv", own)
    sources = {name: {"paths": [f"{name}.csv"]} for name in SOURCES}
    write_settings(folder, sources=sources, seeds=["lab"], **FEW_RESAMPLES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(samples, "_SHARE_OF_DAYS", 0.006)
        patch.setattr(days, "_SWITCHES", ((30, 10_000),))
        make(folder)
    return folder


@pytest.fixture(scope="module")
def browser_page(study):
    with browsing(study / "report.html", 1200, timezone_id="Pacific/Honolulu") as page:
        yield page


@pytest.fixture
def page(browser_page, study):
    browser_page.set_viewport_size({"width": 1200, "height": 900})
    browser_page.goto("about:blank")
    browser_page.goto((study / "report.html").as_uri())
    return browser_page


def shown(page, study):
    """The panel's total and posts, which must be those of its command as a shell reads it. It is closed again."""
    total = int(page.locator("#posts .total").inner_text().split()[0].replace(",", ""))
    ids = page.locator("#posts ol small").evaluate_all("all => all.map(it => it.title.slice(3))")
    line = page.locator("#posts pre").text_content().split("\n", 1)[1]
    words = subprocess.run(["bash", "-c", f"printf '%s\\0' {line}"], capture_output=True, check=True).stdout
    options = words.decode().split("\0")[3:-1]
    assert command("posts", study, *options, "--count").stdout == f"{total}\n"
    if ids:
        drawn = command("posts", study, *options, "--sample", len(ids), "--format", "json").stdout
        assert {row["post_id"] for row in json.loads(drawn)} == set(ids)
    assert ("These are all" in page.locator("#posts").inner_text()) == (len(ids) == total > 1)
    page.keyboard.press("Escape")
    # The page then goes back in its history, which would cut short the next test's navigation.
    expect(page).not_to_have_url(re.compile("#posts"))
    return total, len(ids)


def framed(page, text):
    """A page's text in a frame like a notebook's, as wide as the window."""
    page.goto("about:blank")
    style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
    page.set_content(f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(text)}"></iframe>')
    return page.frame_locator("iframe")


def set_days(page, first, last):
    page.get_by_label("First day").fill(str(first))
    page.get_by_label("Last day").fill(str(last))
    page.get_by_label("Last day").blur()


def days_of(page):
    return [page.get_by_label(label).input_value() for label in ("First day", "Last day")]


def test_posts_follow_the_sources_communities_and_days_in_view(page, study):
    burst, read = page.locator(".chart .bursts text").first, page.locator(".chart .read")
    assert wordtide.open(study).sampled_sources["is_left_out"].to_list() == [True]
    burst.click()
    whole, _ = shown(page, study)
    page.get_by_label("press", exact=True).uncheck()
    burst.click()
    expect(page.locator("#posts h4")).to_contain_text("Posts with “lab” from the sources blog, monthly")
    assert 10 < shown(page, study)[0] < whole / 2

    page.locator(".chart").get_by_role("button", name="Communities").click()
    page.locator(".switches label", has_text="$(a)").locator("input").check()
    page.get_by_label("(no value)").check()
    page.locator(".chart .bursts [role=button]").first.press("Enter")
    assert 0 < shown(page, study)[0] < whole / 4

    page.get_by_label("press", exact=True).check()
    page.get_by_label("All communities").check()
    found = []
    for first, length in (
        (START + timedelta(3), 0),
        (BURSTS[1][0] + timedelta(1), 0),
        (START, 2),
        (START, 60),
    ):
        set_days(page, first, first + timedelta(length))
        in_view = read.inner_text()
        read.click()
        found.append(shown(page, study))
        assert in_view == f"Read {found[-1][0]:,} posts"
    assert found[-1][1] == 10
    assert any(drawn < min(total, 10) for total, drawn in found)


def test_any_view_has_a_loops_total_and_the_first_posts_of_the_one_order(page, study):
    """By their addresses, which takes no clicks."""
    results, rng = wordtide.open(study), random.Random(1)
    with results.connect() as connection:
        order = Finder(load_study(study), connection).post_order
    posts = results.sql(
        f"SELECT source, day, lower(coalesce(community, '')), post_id FROM tokens WHERE 'lab' IN words ORDER BY {order}"
    ).rows()
    switches = [
        name
        for name, _ in data_of((study / "report.html").read_text("utf-8"))["posts"]["days"]["communities"]
    ]
    asked, expected = [], []
    for _ in range(150):
        first = START + timedelta(rng.randrange(90))
        last = min(first + timedelta(rng.choice([0, 1, 6, 40])), LAST)
        sources, names = rng.sample(SOURCES, rng.randrange(3)), rng.sample(switches[:8], rng.randrange(3))
        where = [
            *(("where", f"source={it}") for it in sources),
            *(("where", f"community={it}") for it in names),
        ]
        asked.append(
            [("slice", "all"), ("with-seed", "true"), *where, ("from", str(first)), ("to", str(last))]
        )
        keys = {name.lower().removeprefix("r/") for name in names}
        expected.append(
            [
                post_id
                for source, day, community, post_id in posts
                if first <= day <= last
                and (not sources or source in sources)
                and (not keys or community.removeprefix("r/") in keys)
            ]
        )
    panels = page.evaluate(
        """asked => asked.map(params => {
            history.replaceState({depth: 1}, "", `#posts?${new URLSearchParams(params)}`);
            dispatchEvent(new PopStateEvent("popstate"));
            const ids = [...document.querySelectorAll("#posts ol small")].map(it => it.title.slice(3));
            return [parseInt(document.querySelector("#posts .total").textContent.replace(",", "")), ids];
        })""",
        asked,
    )
    assert panels == [[len(ids), ids[: len(drawn)]] for ids, (_, drawn) in zip(expected, panels, strict=True)]
    assert {0, 1, 10} < {len(drawn) for total, drawn in panels if total > 1}


def test_the_saved_numbers_are_those_in_view(page, study):
    page.get_by_label("blog", exact=True).uncheck()
    set_days(page, "2021-02-08", "2021-02-10")
    page.locator(".chart").get_by_role("button", name="Save figure").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="CSV").click()
    counts = wordtide.open(study).sql(
        "SELECT day::VARCHAR, source, count(*) FROM tokens WHERE 'lab' IN words AND source <> 'blog' "
        "AND day BETWEEN '2021-02-08' AND '2021-02-10' GROUP BY ALL"
    )
    drawn = pl.read_csv(saved.value.path()).select("day", "source", "posts")
    assert set(drawn.drop_nulls().rows()) == set(counts.rows())
    assert drawn["posts"].null_count() == 2


def test_a_field_finds_the_communities_that_are_not_listed(page):
    page.locator(".chart").get_by_role("button", name="Communities").click()
    expect(page.locator(".switches input:visible")).to_have_count(25)
    hidden = page.locator(".switches label[hidden]").last.text_content()
    page.get_by_label("Find a community").fill(hidden.upper())
    page.get_by_label(hidden, exact=True).check()
    expect(page.locator(".key .ticked")).to_have_text(hidden)
    expect(page.locator(".communities .note")).to_contain_text("wordtide explore")


def test_a_typed_day_is_taken_and_what_else_changes_is_said(page):
    notice, first = page.locator(".chart .notice"), page.get_by_label("First day")
    set_days(page, "2021-01-10", "2021-01-11")
    assert (days_of(page), notice.inner_text()) == (["2021-01-10", "2021-01-11"], "")
    first.fill("2021-03-01")
    assert days_of(page) == ["2021-03-01", str(LAST)]
    expect(notice).to_contain_text("after the last day, which is now 3 Apr 2021")
    page.get_by_label("Last day").fill("2021-02-01")
    assert days_of(page) == [str(START), "2021-02-01"]
    set_days(page, "2019-05-05", "2021-02-20")
    page.get_by_label("Last day").fill("2030-01-01")
    page.get_by_label("Last day").press("Enter")
    assert (days_of(page), notice.inner_text()) == ([str(START), str(LAST)], "The posts end on 3 Apr 2021.")

    # On its way to 25 February the last day is the 2nd, which must not move the first.
    set_days(page, "2021-02-10", "2021-02-20")
    page.get_by_label("Last day").press_sequentially("02252021")
    page.get_by_label("Last day").blur()
    assert (days_of(page), notice.inner_text()) == (["2021-02-10", "2021-02-25"], "")
    first.fill("")
    first.blur()
    assert days_of(page)[0] == "2021-02-10"
    expect(notice).to_contain_text("no whole date")
    for _ in range(4):
        page.get_by_label("Zoom in").click()
    assert len(set(days_of(page))) == 1
    page.get_by_label("Zoom out").click()
    assert len(set(days_of(page))) == 2


def test_back_forward_and_a_reload_keep_to_the_open_posts(page, study):
    title, panel, address = (
        page.locator("#posts h3"),
        page.locator("#posts"),
        (study / "report.html").as_uri(),
    )
    page.goto(f"{address}#methods")
    page.fill("#search", "U.S.")
    page.locator("#found button", has_text="its link to the seed").first.click()
    page.locator("#posts .related button").first.click()
    pair = title.inner_text()
    page.reload()
    expect(title).to_have_text(pair)
    page.go_back()
    expect(title).to_have_text("u.s")
    page.go_back()
    expect(panel).to_be_hidden()
    assert page.url == f"{address}#methods"
    page.go_forward()
    expect(panel).to_be_visible()
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{address}#methods")

    page.get_by_label("blog", exact=True).uncheck()
    page.locator(".chart .bursts text").last.click()
    link, seen = page.url, panel.inner_text()
    page.goto("about:blank")
    page.goto(link)
    expect(panel).to_have_text(seen, use_inner_text=True)
    page.get_by_role("button", name="Close").click()
    expect(page).to_have_url(address)

    page.goto(f"{address}#posts?slice=all&from=2021-01-05&to=2021-01-09&query=a+b")
    expect(panel).to_contain_text("does not hold these posts")
    expect(panel.locator("pre")).to_contain_text("--query 'a b'")
    assert panel.locator(".total").count() == 0


def test_a_notebooks_frame_leaves_the_history_alone(page, study):
    with wordtide.open(study).connect() as connection:
        text = render_section(load_study(study), connection, "bursts", str)
    frame = framed(page, text)
    length = page.evaluate("history.length")
    frame.locator(".chart .read").click()
    expect(frame.locator("#posts li")).to_have_count(10)
    page.keyboard.press("Escape")
    assert (page.evaluate("history.length"), page.url) == (length, "about:blank")


def test_what_is_shown_is_found_as_people_type_it(page):
    for word, ways in {
        "u.s": ["U.S.", "US", "u. s.", "U.S.’s"],
        "ebola-free": ["Ebola free", "“#EbolaFree”"],
    }.items():
        for typed in ways:
            page.fill("#search", typed)
            expect(page.locator("#found bdi").first).to_have_text(word)
            page.get_by_label("Find a word of this domain").fill(typed)
            expect(page.locator(".matches bdi").first).to_have_text(word)
    page.fill("#search", "Monthly")
    page.locator("#found button").first.click()
    expect(page.locator(".sought")).to_be_focused()
    expect(page.locator(".sought")).to_be_in_viewport()
    page.fill("#search", "zebra")
    expect(page.locator("#found")).to_contain_text("wordtide explore")


def test_the_menu_moves_the_focus_once_a_part_is_chosen(page):
    menu = page.locator("#jump")
    parts = menu.locator("option").evaluate_all("all => all.map(it => it.value)")
    menu.focus()
    for part in parts[1:]:
        page.keyboard.press("ArrowDown")
        expect(page.locator(f"#{part}")).to_be_in_viewport()
    expect(menu).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(f"#{parts[-1]} > h2")).to_be_focused()
    menu.select_option(parts[1])
    expect(page.locator(f"#{parts[1]} > h2")).to_be_focused()


def test_on_a_phone_every_control_is_large_enough(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator(".chart").get_by_role("button", name="Communities").click()
    small = page.evaluate("""() => {
        document.querySelectorAll("details").forEach(fold => { fold.open = true });
        return [...document.querySelectorAll("button, input, select, summary")].filter(it => {
            const { width, height } = it.getBoundingClientRect();
            return width && Math.min(width, height) < 23.9;
        }).map(it => it.outerHTML);
    }""")
    assert (small, page.evaluate("document.documentElement.scrollWidth")) == ([], 390)


@pytest.mark.parametrize(("width", "least"), [(1200, 30), (390, 8)])
def test_thirty_bursts_are_named_without_a_collision(page, study, width, least):
    text, rng = (study / "report.html").read_text("utf-8"), random.Random(0)
    data, words = (
        data_of(text),
        ["flu", "Dallas", "nurse", "measles", "vaccine", "recall", "Liberia", "Medicare"],
    )
    before, like = as_json(data), data["timeline"]["bursts"][0]
    data["timeline"]["bursts"] = [
        like
        | {"from": 3 * place, "to": 3 * place + 1, "words": rng.sample(words, 3), "posts": rng.randrange(900)}
        for place in range(30)
    ]
    page.set_viewport_size({"width": width, "height": 900})
    frame = framed(page, text.replace(before, as_json(data)))
    expect(frame.locator(".chart .bursts > g")).to_have_count(30)
    assert frame.locator(".chart .bursts > g:has(text)").count() >= least
    # A line's box is a little higher than its letters.
    boxes = frame.locator(".chart .bursts text").evaluate_all(
        "all => all.map(it => it.getBoundingClientRect()).map(it => [it.left, it.right, it.top + 1, it.bottom - 1])"
    )
    assert all(left >= 0 and right <= width for left, right, *_ in boxes)
    assert not [
        (a, b)
        for a, b in combinations(boxes, 2)
        if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]
    ]


def test_a_copy_for_sharing_has_no_communities_and_offers_no_posts(page, study):
    with wordtide.open(study).connect() as connection:
        text = render_report(load_study(study), connection, sharing=True)
    assert data_of(text)["posts"] == {"views": []}
    frame = framed(page, text)
    chart = frame.locator(".chart")
    chart.locator(".bursts text").first.click()
    chart.locator(".main").press("Enter")
    expect(frame.locator("#posts")).to_be_hidden()
    chart.get_by_label("press", exact=True).uncheck()
    told = (chart.inner_text() + chart.locator(".main").get_attribute("aria-label")).lower()
    assert [word for word in ("click", "read", "opens", "communit") if word in told] == []
