"""A reader's clicks and keys in the reports of the demo and of real tweets."""

import re
import shutil
import tomllib
from datetime import date

import pytest
from helpers.browsing import browsing, needs_chromium, opened
from helpers.planted import corpus
from helpers.small_study import text_of
from helpers.studies import CORPORA, FEW_RESAMPLES, make, needs_corpora, rows, write_settings, write_study
from playwright.sync_api import expect
from scipy.cluster.hierarchy import cut_tree

import wordtide

pytestmark = [pytest.mark.slow, needs_chromium]
HEALTH = {
    "sources": {"health": {"paths": [str(CORPORA / "health-news-tweets.csv.gz")]}},
    "query": "ebola",
    "seeds": ["ebola"],
    **FEW_RESAMPLES,
    "slices": {
        "early": {"to": date(2013, 12, 31), "query": ""},
        "late": {"from": date(2014, 1, 1), "query": ""},
    },
    "comparisons": {"years": {"a": "early", "b": "late", "meaning": True}},
}


@pytest.fixture(scope="module", params=["demo", pytest.param("health", marks=needs_corpora)])
def study(request, tmp_path_factory):
    if request.param == "demo":
        return request.getfixturevalue("finished_demo").folder
    folder = tmp_path_factory.mktemp("health")
    write_settings(folder, **HEALTH)
    make(folder)
    return folder


def one(study, query):
    return rows(wordtide.open(study), query)[0]


def words_of(study, marks):
    words = dict(rows(wordtide.open(study), "SELECT form, word FROM word_forms"))
    return {words.get(" ".join(mark.replace("’", "'").split()), mark) for mark in marks}


@pytest.mark.parametrize("width", [1100, 390])
def test_each_click_opens_a_sample_with_the_tables_total(study, width):
    with browsing(study / "report.html", width) as page:
        for fold in page.locator("#timeline > details > summary").all():
            fold.click()
        posts, *_ = one(study, "SELECT posts FROM burst_slices ORDER BY first_day")
        assert opened(page, page.locator("#timeline .letter button").first) == [
            (posts, min(posts, 10), set())
        ]

        node = page.locator(".network [data-word]:visible").nth(1)
        word = node.get_attribute("data-word")
        seed, texts = one(
            study,
            f"SELECT seed, weight FROM domain_edges WHERE [word_a, word_b] = list_sort([seed, $${word}$$])",
        )
        [(total, drawn, marks)] = opened(page, node.locator("text"))
        assert (total, drawn, words_of(study, marks)) == (texts, 10, {seed, word})

        posts, without_seed = one(study, "SELECT sum(domain_posts), sum(without_seed) FROM domain_daily")
        counts = page.locator("h4:text-is('Its posts') ~ .answer button").all()
        assert [opened(page, it)[0][0] for it in counts] == [it for it in (posts, without_seed) if it]

        fold = page.locator("#changes .comparison[open]")
        pair = fold.locator(".pairs td button").first
        a, b = pair.inner_text().split(" + ")
        weights = rows(
            wordtide.open(study),
            f"SELECT weight_a, weight_b FROM ztest_deltas WHERE word_a = $${a}$$ AND word_b = $${b}$$",
        )
        sides = opened(page, pair)
        assert tuple(total for total, *_ in sides) in weights
        assert words_of(study, sides[1][2]) == {a, b}

        [posts] = one(study, "SELECT posts FROM theme_shares WHERE slice = 'all' AND theme = 1")
        assert opened(page, page.locator("#themes-1 .subtheme > p button").first)[0][:2] == (
            posts,
            min(posts, 10),
        )

        point = page.locator("#shares svg:visible [data-posts]").last
        matching = re.search(r"([\d,]+) of [\d,]+$", point.text_content())[1]
        assert opened(page, point)[0][0] == int(matching.replace(",", ""))

        word, *uses = one(
            study, "SELECT word, count_a, count_b FROM meaning_change WHERE significant ORDER BY score DESC"
        )
        assert opened(page, page.locator(".changed-word button").first) == [
            (count, 10, {word}) for count in uses
        ]

        page.evaluate("document.querySelectorAll('details').forEach(fold => { fold.open = true })")
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_timeline_zooms_and_tells_each_day(study):
    first, last, posts = one(study, "SELECT first_day, last_day, posts FROM burst_slices ORDER BY posts DESC")
    source, *_ = one(study, "SELECT source FROM community_counts GROUP BY source ORDER BY sum(followed) DESC")
    with browsing(study / "report.html", timezone_id="Pacific/Honolulu") as page:
        readout, chart = page.locator(".readout"), page.locator(".chart .main")
        page.get_by_label("First day").fill(str(first))
        page.get_by_label("Last day").fill(str(last))
        expect(readout).to_contain_text(f"{posts:,} in view")
        chart.press("ArrowRight")
        [on_day] = one(study, f"SELECT posts FROM timeline WHERE day = '{first}'")
        expect(readout).to_contain_text(f"{first.day} {first:%b %Y} · {on_day:,} post")
        chart.press("Enter")
        expect(page.locator("#posts .total")).to_have_text(f"{posts:,} posts")
        page.keyboard.press("Escape")
        if page.locator(".key input").count():
            page.get_by_label(source, exact=True).uncheck()
            [rest] = one(
                study,
                f"SELECT sum(followed) FROM community_counts WHERE day = '{first}' AND source <> '{source}'",
            )
            expect(readout).to_contain_text(f" · {rest:,} post")

        page.get_by_role("button", name="All days").click()
        start, end = one(study, "SELECT min(day), max(day) FROM timeline")
        box = chart.bounding_box()
        chart.drag_to(
            chart, source_position={"x": 520, "y": 100}, target_position={"x": box["width"] - 3, "y": 100}
        )
        zoomed = date.fromisoformat(page.get_by_label("First day").input_value())
        assert (zoomed - start) / (end - start) == pytest.approx(0.5, abs=0.03)
        expect(page.locator("#posts")).to_be_hidden()


def test_the_slider_cuts_the_tree_as_scipy_does(study):
    results = wordtide.open(study)
    joins = (
        "SELECT left_node, right_node, height, terms FROM theme_branches WHERE slice = 'all' ORDER BY branch"
    )
    words = results.sql("SELECT word FROM themes WHERE slice = 'all' ORDER BY leaf")["word"]
    tree, [own] = (
        results.sql(joins).to_numpy().astype(float),
        one(study, "SELECT k FROM theme_trees WHERE slice = 'all'"),
    )
    with browsing(study / "report.html") as page:
        for k in sorted({1, 2, 9, 23} - {own}):
            page.locator("#themes-1 [type=range]").fill(str(k))
            labels, themes = cut_tree(tree, k).ravel(), page.locator("#themes-1 .recut .subtheme").all()
            assert len(themes) == k
            for label, theme in enumerate(themes):
                members = set(words.filter(labels == label))
                assert set(theme.locator("li bdi").all_inner_texts()) <= members
                assert f" {len(members)} term" in theme.locator("p").inner_text()
        page.get_by_role("button", name=f"Back to {own}").first.click()
        expect(page.locator("#themes-1 .as-run")).to_be_visible()


def test_search_sorting_and_the_keyboard(study):
    weakest, *_ = one(study, "SELECT word FROM domain_words ORDER BY strength, word")
    with browsing(study / "report.html") as page:
        page.get_by_label("Find a word of this domain").fill(f"#{weakest.upper()}")
        expect(page.locator(".matches bdi").first).to_have_text(weakest)
        nodes = page.locator(".network .wide [data-word]")
        page.get_by_label("Find a word of this domain").fill(word := nodes.nth(3).get_attribute("data-word"))
        expect(nodes.nth(3)).to_have_class("lit")

        nodes.first.focus()
        for key in ["ArrowRight"] * 3 + ["Enter"]:
            page.keyboard.press(key)
        expect(page.locator("#posts h3")).to_have_text(word)
        page.locator("#posts .related button").first.click()
        expect(page.locator("#posts h3")).to_contain_text(" + ")
        page.keyboard.press("Escape")
        expect(nodes.nth(3)).to_be_focused()

        page.get_by_label("Find a word's posts").fill(word)
        page.keyboard.press("Enter")
        expect(page.locator("#posts h3")).to_have_text(word)
        page.keyboard.press("Escape")
        page.keyboard.press("Escape")

        table = page.locator("#inputs table").last
        as_given = table.locator("td:nth-child(3)").all_inner_texts()
        by_size = sorted(as_given, key=lambda cell: int(cell.replace(",", "")))
        for expected in (by_size[::-1], by_size, as_given):
            table.get_by_role("button", name="Posts").press("Enter")
            assert table.locator("td:nth-child(3)").all_inner_texts() == expected


def test_on_paper_and_without_scripts_it_is_a_whole_document(study):
    with browsing(study / "report.html") as page:
        page.locator("#themes-1 [type=range]").fill("1")
        page.emulate_media(media="print")
        assert page.locator("input:visible, select:visible, .action:visible").count() == 0
        expect(page.locator("#timeline-figure > .wide")).to_be_visible()
        expect(page.locator("#themes-1 .as-run")).to_be_visible()
    with browsing(study / "report.html", java_script_enabled=False) as page:
        expect(page.locator("#timeline-figure > .wide")).to_be_visible()
        assert page.locator("input:visible, select:visible, .action:visible").count() == 0


def save_review(page, folder):
    with page.expect_download() as saved:
        page.locator("#unsaved .save").click()
    shutil.copy(saved.value.path(), folder / saved.value.suggested_filename)
    return tomllib.loads((folder / "review.toml").read_text())["domains"]


def test_no_choice_is_lost_with_or_without_a_run_between(tmp_path):
    posts = corpus(10)
    posts += [it | {"id": f"b{it['id']}", "text": re.sub(r"(\w+)", r"\1x", it["text"])} for it in posts]
    settings = {"seeds": ["lab", "labx"], **FEW_RESAMPLES}
    folder = write_study(tmp_path / "study", posts, **settings, domains={"lab": {"drop": ["twice"]}})
    review = folder / "review.toml"
    review.write_text('[domains.elder]\ndrop = ["fox"]\nseen = ["den"]\n[domains.Lab]\ndrop = ["TWICE"]\n')

    def domain(seed):
        make(folder)
        return set(wordtide.open(folder).domain_words.filter(seed=seed)["word"])

    def tick(word):
        return page.get_by_label(f"Keep {word}", exact=True)

    before = domain("lab")
    first, second, third = sorted(before - {"lab"})[:3]
    other = min(domain("labx") - {"labx"})
    with browsing(folder / "report.html") as page:
        for word in (first, other, second):
            tick(word).uncheck()
            expect(page.locator("#unsaved")).to_contain_text("1 change not saved")
            saved = save_review(page, folder)
            page.reload()
            expect(tick(word)).not_to_be_checked()
        assert {seed: set(lists["drop"]) for seed, lists in saved.items()} == {
            "elder": {"fox"},
            "lab": {first, second, "twice"},
            "labx": {other},
        }
        assert set(saved["labx"]["seen"]) == domain("labx")
        assert domain("lab") == before - {first, second}

        # The run has them now, so an edit of the file is the later word.
        page.reload()
        expect(page.locator("#unsaved")).to_be_hidden()
        review.write_text(review.read_text().replace(f'"{second}",', ""))
        assert domain("lab") == before - {first}
        page.reload()
        expect(tick(second)).to_be_checked()
        tick(first).check()
        save_review(page, tmp_path)  # Saved, but never put in its place.
        write_settings(folder, **settings, title="Run again")
        assert domain("lab") == before - {first}
        page.reload()
        tick(third).uncheck()
        save_review(page, folder)
        assert domain("lab") == before - {third}

        page.reload()
        tick(second).uncheck()
        page.get_by_role("button", name="Discard").click()
        page.reload()
        expect(tick(second)).to_be_checked()


def test_hostile_posts_and_names_stay_text(tmp_path):
    hostile = '</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> {{7*7}} 🦊\u2028\u202e"'
    posts = [
        post | {"text": f"{hostile} {post['text']}", "author": hostile, "community": hostile}
        for post in corpus(10)
    ]
    slices = {hostile: {"to": date(2021, 2, 1)}, "__proto__": {"from": date(2021, 2, 2)}}
    comparisons = {hostile: {"a": hostile, "b": "__proto__"}}
    settings = {"title": hostile, "seeds": ["lab"], **FEW_RESAMPLES}
    make(write_study(tmp_path, posts, slices=slices, comparisons=comparisons, **settings))
    with browsing(tmp_path / "report.html") as page:
        page.get_by_label("Find a word's posts").fill("lab")
        page.keyboard.press("Enter")
        expect(page.locator("#posts blockquote").first).to_contain_text(hostile[:76])
        expect(page.locator("#posts small").first).to_contain_text(hostile[:70])
        assert set(page.locator("#posts mark").all_inner_texts()) == {"lab"}
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == 2


def test_no_sentence_runs_into_the_next(study):
    page = re.sub(r"(?s)<blockquote.*?</blockquote>", "", (study / "report.html").read_text("utf-8"))
    assert re.findall(r"[a-z]{2}\.[A-Z][a-z]+", text_of(page)) == []


def test_a_search_finds_a_word_by_what_it_replaced_its_forms_and_its_parts(tmp_path):
    texts = [f"new york flood {word}" for word in ("rain mouse", "mouse mud", "mice wind")]
    texts += [f"river bed flood {word}" for word in ("hen", "owl", "yak")]
    text = {"replace": {"New York": "nyc"}, "phrases": ["river bed"]}
    make(write_study(tmp_path, texts, seeds=["flood"], text=text))
    with browsing(tmp_path / "report.html") as page:
        page.fill("#search", "new york")
        assert opened(page, page.locator("#found button").first) == [(3, 3, {"new york"})]
        for typed in ("River bed", "bed", "#riverbed"):
            page.fill("#search", typed)
            assert opened(page, page.locator("#found button").first) == [(3, 3, {"river bed"})]
        page.fill("#search", "mice")
        page.keyboard.press("Enter")
        expect(page.locator("#posts .forms li").first).to_have_text("mice 1")
        assert sorted(page.locator("#posts mark").all_inner_texts()) == ["mice", "mouse", "mouse"]
