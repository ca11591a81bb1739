"""A tree at another cut, and the explorer's controls for themes and domains."""

import shutil

import pytest
from helpers.browsing import browsing, needs_chromium, opened
from helpers.exploring import exploring
from helpers.studies import command, rows
from playwright.sync_api import expect

import wordtide
from wordtide.explorer.refreshing import Refresher
from wordtide.settings import load_study

pytestmark = [pytest.mark.slow, needs_chromium]


@pytest.fixture(scope="module")
def page(finished_demo):
    with browsing(finished_demo.folder / "report.html") as page:
        yield page


def test_every_theme_at_another_cut_opens_the_posts_that_hold_its_terms(page, finished_demo):
    results, tree = wordtide.open(finished_demo.folder), page.locator("#themes-1")
    posts = [set(words) for words in results.tokens["words"].to_list()]
    [(run,)] = rows(results, "SELECT k FROM theme_trees WHERE slice = 'all'")
    tree.locator("[type=range]").fill("40")
    expect(tree.locator("summary")).to_contain_text("40 themes", use_inner_text=True)
    expect(tree.locator("summary")).not_to_contain_text(f"{run} themes", use_inner_text=True)
    expect(page.locator("#themes .while-recut").first).to_be_visible()
    found = tree.locator(".recut .subtheme").evaluate_all(
        "rows => rows.map(row => [row.querySelector('p button').innerText, "
        "[...row.querySelectorAll('li')].map(term => term.innerText)])"
    )
    assert len(found) == 40
    for total, terms in found:
        assert int(total.split()[0].replace(",", "")) == sum(not post.isdisjoint(terms) for post in posts)

    tree.locator("[type=range]").fill("1")
    [(root,)] = rows(results, "SELECT max(branch) FROM theme_branches WHERE slice = 'all'")
    [(total, shown, marked)] = opened(page, tree.locator(".recut .subtheme p button"))
    assert total == int(command("posts", finished_demo.folder, "--branch", root, "--count").stdout)
    assert shown == 3
    assert marked

    tree.get_by_role("button", name=f"Back to {run}").click()
    expect(tree.locator("summary")).to_contain_text(f"{run} themes", use_inner_text=True)
    expect(page.locator("#themes .while-recut").first).to_be_hidden()


def test_the_weak_themes_are_those_of_low_support(page, finished_demo):
    weak = "SELECT count(*) FROM theme_shares WHERE support < 0.5 AND slice = $slice"
    with wordtide.open(finished_demo.folder).connect() as connection:
        slices = page.evaluate(
            "JSON.parse(document.getElementById('data').textContent).themes.map(tree => tree.slice)"
        )
        counts = [connection.execute(weak, {"slice": name}).fetchone()[0] for name in slices]
    assert sum(counts)
    assert [
        tree.locator(".as-run .weak .tag").count() for tree in page.locator("details.tree").all()
    ] == counts


@pytest.fixture(scope="module")
def explored(page, finished_demo, tmp_path_factory):
    """A copy of the demo, and its explorer's page. A save starts no refresh."""
    folder = shutil.copytree(finished_demo.folder, tmp_path_factory.mktemp("explored") / "study")
    with pytest.MonkeyPatch.context() as patch, exploring(folder) as explorer:
        patch.setattr(Refresher, "request", lambda self: None)
        with page.context.browser.new_page() as live:
            faults = []
            live.on("pageerror", lambda fault: faults.append(str(fault)))
            live.set_default_timeout(120_000)
            live.goto(explorer.link)
            yield folder, live
    assert faults == []


def test_the_explorer_asks_for_what_was_typed_and_ticked(explored):
    """What it then saves is in tests/explorer/test_naming_themes.py."""
    (_, live), asked = explored, []

    def refuse(route):
        asked.append((route.request.url.rpartition("/")[2], route.request.post_data_json))
        route.fulfill(status=400, json={"error": "Not now."})

    live.route("**/save/*", refuse)
    tree, dialog = live.locator("#themes-1"), live.locator(".form-dialog")
    tree.get_by_role("button", name="Name or merge theme 2").click()
    live.keyboard.type("<i>Flood</i>")
    dialog.get_by_role("checkbox").nth(2).check()
    dialog.get_by_role("button", name="Save").click()
    dialog.get_by_role("alert").get_by_text("Not now.").wait_for()
    live.keyboard.press("Escape")
    tree.locator("[type=range]").fill("5")
    tree.get_by_role("button", name="Keep 5 themes").click()
    dialog.get_by_role("button", name="Keep").click()
    dialog.get_by_role("alert").get_by_text("Not now.").wait_for()
    live.keyboard.press("Escape")
    live.unroute_all()
    assert asked == [
        ("name_theme", {"slice": "all", "theme": 2, "name": "<i>Flood</i>", "merge": [4]}),
        ("keep_cut", {"slice": "all", "k": 5}),
    ]


def test_a_domain_is_shown_and_reviewed_and_a_burst_is_kept_by_its_days(explored):
    folder, live = explored
    results = wordtide.open(folder)
    live.evaluate("location.hash = '#explore?query=bank&tab=domain'")
    live.locator(".drawn-domain svg:visible").wait_for()
    words = rows(results, "SELECT replace(word, '_', ' ') FROM domain_words WHERE seed = 'bank'")
    assert sorted(live.locator(".domain-word").all_inner_texts()) == sorted(word for (word,) in words)

    live.get_by_role("link", name="It is a seed: see it in the report").click()
    live.locator(".ticks input[value=river]").first.uncheck()
    live.locator("#unsaved").get_by_role("button", name="Save the review").click()
    live.locator("#unsaved").wait_for(state="hidden")
    assert load_study(folder).review.domains["bank"].drop == ["river"]

    a, b, *_ = rows(
        results, "SELECT slice, first_day, last_day FROM slices WHERE kind = 'burst' ORDER BY slice"
    )
    live.evaluate(f"location.hash = '#explore?slice={a[0]}&vs.slice={b[0]}'")
    live.get_by_role("button", name="Keep this comparison").click()
    live.get_by_label("Name of the comparison").fill("floods")
    live.get_by_role("button", name="Keep it").click()
    live.locator(".form-dialog").wait_for(state="detached")
    settings = load_study(folder).settings
    sides = [
        settings.slices[side] for side in (settings.comparisons["floods"].a, settings.comparisons["floods"].b)
    ]
    assert [(side.first_day, side.last_day) for side in sides] == [a[1:], b[1:]]
