"""A domain's words open why they are there, and a barrier's counts their articles."""

import shlex

import pytest
from helpers.browsing import browsing, needs_chromium
from helpers.studies import command, rows

import wordtide

pytestmark = [pytest.mark.slow, needs_chromium]


@pytest.fixture(scope="module")
def page(finished_demo):
    with browsing(finished_demo.folder / "report.html") as page:
        yield page


def totals_in_panel(page, folder):
    """Each side's, which must be what its own command counts."""
    totals = []
    for side in page.locator("#posts[open] .sides > section").all():
        totals.append(int(side.locator(".total").inner_text().split()[0].replace(",", "")))
        options = shlex.split(side.locator("pre").inner_text().partition("wordtide posts DIR")[2])
        assert int(command("posts", folder, *options, "--count").stdout) == totals[-1]
    return totals


def test_a_word_of_the_network_opens_its_reason_and_its_posts_with_the_seed(page, finished_demo):
    folder = finished_demo.folder
    [(company, texts)] = rows(
        wordtide.open(folder),
        "SELECT company, (SELECT count(*) FROM slice_texts WHERE slice = 'seed:bank' AND list_contains(words, word)) "
        "FROM domain_words WHERE word = 'river'",
    )
    page.locator(".network svg.wide [data-word=river]").last.click()
    reason = page.locator("#posts .answer")
    times = float(
        reason.inner_text().partition("“river” is in the domain of “bank” because it is ")[2].split()[0]
    )
    assert times == pytest.approx(company, rel=0.05)
    [_] = totals_in_panel(page, folder)
    posts = page.locator("#posts blockquote").all_inner_texts()
    assert len(posts) == 10
    assert all("bank" in text.lower() and "river" in text.lower() for text in posts)
    reason.get_by_role("button", name=f"{texts:,}").press("Enter")
    assert totals_in_panel(page, folder) == [texts]
    page.keyboard.press("Escape")


def test_a_count_of_events_opens_their_articles(page, finished_demo):
    folder = finished_demo.folder
    [(events, articles)] = rows(
        wordtide.open(folder),
        "SELECT events, articles FROM barrier_counts "
        "WHERE (barrier, category, label) = ('geographic', 'all', 'crossing')",
    )
    count = page.locator("#barriers .labels button[data-posts]").first
    assert count.inner_text() == f"{events:,}"
    count.click()
    assert (
        f"the {events:,} events that crossed the geographic barrier"
        in page.locator("#posts .answer").inner_text()
    )
    assert totals_in_panel(page, folder) == [articles]
    page.keyboard.press("Escape")
    page.locator("#barriers .facts button[data-posts]").first.click()
    assert "--between" in page.locator("#posts pre").inner_text()
    assert 0 < totals_in_panel(page, folder)[0] <= articles
    page.keyboard.press("Escape")
