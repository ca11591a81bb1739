"""A result in a notebook: its section, its methods text and its figures."""

import re
from html import unescape

import polars as pl
import pytest
from helpers.browsing import browsing, needs_chromium
from helpers.hostile import MARKUP
from helpers.notebook_posts import SPRING, WINTER, small_frame

import wordtide

pytestmark = pytest.mark.slow
BREAKS_OUT = f'"></iframe></script>{MARKUP}'


@pytest.fixture(scope="module")
def results():
    marked = small_frame().with_columns(author=BREAKS_OUT + pl.col("author"))
    corpus = wordtide.Corpus(marked, source="platform", seeds="bank", cascade_resamples=2)
    seasons = corpus.slice(BREAKS_OUT, **WINTER), corpus.slice("spring", **SPRING)
    return {
        "When it flared up": corpus.bursts(),
        "The words around a seed": corpus.domain(level=1),
        "What changed": corpus.compare(*seasons),
        "Its themes": corpus.themes(*seasons, splits=3),
        "Who led whom": corpus.leads(),
        "What marked each burst": corpus.profiles(),
        "Which words changed meaning": corpus.meaning(*seasons, dimensions=10, min_words=1000),
    }


def assert_sends_to_no_file(result):
    [page] = re.findall('srcdoc="(.*?)"', result._repr_html_(), re.DOTALL)
    shown = re.sub(r"<(script|style)\b.*?</\1>", "", unescape(page), flags=re.DOTALL)
    assert re.findall(r"\w+\.toml|\[[a-z]+\]</code>|wordtide \w+|href=\"#\w+", shown + repr(result)) == []
    return shown


def test_each_shows_its_own_section_alone(results):
    for title, result in results.items():
        assert re.findall("<h2>(.*)</h2>", assert_sends_to_no_file(result)) == [title]


def test_each_prints_the_findings_that_open_its_section(results):
    for result in results.values():
        opening = re.search('<dl class="findings">.*?</dl>', assert_sends_to_no_file(result), re.DOTALL)[0]
        shown = [unescape(text) for text in re.findall("<dd>(.*?)</dd>", opening)]
        assert repr(result).splitlines()[:-1] == shown
        assert len(shown) > 1


def test_an_empty_result_gives_its_advice_by_argument():
    corpus = wordtide.Corpus(small_frame().head(60))
    assert "<code>declared=[" in assert_sends_to_no_file(corpus.bursts())
    assert "Lower min_count" in assert_sends_to_no_file(corpus.domain("town", min_count=500))
    assert "pass two slices" in assert_sends_to_no_file(corpus.compare())
    assert "<code>min_count</code>, or" in assert_sends_to_no_file(
        corpus.compare("all", corpus.slice(), min_count=500)
    )


@needs_chromium
def test_in_a_browser_it_works_and_keeps_to_its_frame(results, tmp_path):
    cells = "".join(result._repr_html_() for result in results.values())
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8"><h2>Notes</h2>{cells}', encoding="utf-8")
    with browsing(tmp_path / "notebook.html") as page:
        assert page.locator("body > *").count() == 1 + len(results)
        assert page.evaluate("getComputedStyle(document.querySelector('h2')).fontSize") == "24px"
        assert page.evaluate("document.querySelector('iframe').contentDocument") is None
        for place in range(len(results)):
            assert page.frame_locator("iframe").nth(place).locator("html.live").count() == 1
        timeline, changes = (page.frame_locator("iframe").nth(place) for place in (0, 2))
        assert BREAKS_OUT in changes.locator(".findings").inner_text()
        timeline.locator(".letter button").first.click()
        posts = results["When it flared up"].burst_slices["posts"][0]
        assert timeline.locator("#posts .total").inner_text().startswith(f"{posts:,} posts")
        assert BREAKS_OUT[:50] in timeline.locator("#posts").inner_text()
        assert "wordtide posts" not in timeline.locator("#posts").inner_text()


def test_the_methods_text_tells_what_the_result_rests_on(results):
    def headings(title):
        paragraphs = results[title].methods.split("\n\nReferences")[0].split("\n\n")[1:]
        return [paragraph.partition(".")[0] for paragraph in paragraphs[2:-1]]

    assert headings("When it flared up") == ["Bursts and slices"]
    assert headings("The words around a seed") == ["Bursts and slices", "Word pairs", "Semantic domains"]
    assert headings("Its themes") == ["Bursts and slices", "Themes"]
    assert headings("Who led whom") == [
        "Bursts and slices",
        "Word pairs",
        "Leads and lags",
        "Order within bursts",
    ]
    assert headings("What marked each burst") == ["Bursts and slices", "Profiles of bursts"]
    assert f"We read {len(small_frame()):,} rows from 3 sources and kept" in results["What changed"].methods
    assert "In 1 comparison of two slices" in results["What changed"].methods


def test_figures_are_saved_in_each_format(results, tmp_path):
    starts = {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}
    for format, start in starts.items():
        [path] = results["When it flared up"].save_figures(tmp_path / "new" / "folder", format)
        assert path.read_bytes().startswith(start)
    [narrow] = results["When it flared up"].save_figures(tmp_path, width=127)
    assert 'width="360pt"' in narrow.read_text(encoding="utf-8")
    [numbers] = results["When it flared up"].save_figures(tmp_path, "csv")
    assert numbers.read_text(encoding="utf-8-sig").startswith("day,source,posts,")
    with pytest.raises(wordtide.UserError, match=r"^width: 'wide' is not a width"):
        results["When it flared up"].save_figures(tmp_path, width="wide")
    network, _ = results["The words around a seed"].save_figures(tmp_path)
    assert ">river<" in network.read_text(encoding="utf-8")
    with pytest.raises(wordtide.UserError, match=r"^folder: .* cannot be written to"):
        results["When it flared up"].save_figures(network)
