"""The demo's first screen, its explained terms and its shared copy."""

import json
import re
import shlex

import pytest
from helpers.browsing import browsing, needs_chromium
from helpers.studies import command

import wordtide
from wordtide.report.page import render_report
from wordtide.settings import load_study

pytestmark = [pytest.mark.slow, needs_chromium]


def test_the_story_starts_above_the_fold_and_its_counts_are_the_commands(finished_demo):
    with browsing(finished_demo.folder / "report.html", 1200) as page:
        name = page.locator(".stories h3").first.bounding_box()
        assert page.locator("#timeline-figure").bounding_box()["y"] < name["y"] < 800 - name["height"]
        findings = page.locator(".strongest > li").all()
        assert 3 <= len(findings) <= 5
        for finding in findings:
            assert page.locator(finding.locator("a").get_attribute("href")).count() == 1
        burst = page.locator("#story-A [data-posts]")
        for link in (burst.nth(0), burst.nth(1), *(it.locator("[data-posts]").first for it in findings)):
            link.click()
            side = page.locator("#posts[open] section").last
            total = int(side.locator(".total").inner_text().split()[0].replace(",", ""))
            options = shlex.split(side.locator("pre").text_content(), comments=True)[3:]
            listed = command("posts", finished_demo.folder, *options, "--format", "json").stdout
            assert len(json.loads(listed)) == total > 0
            page.keyboard.press("Escape")


def test_a_term_opens_by_touch_and_by_keyboard_without_scripts(finished_demo):
    with browsing(
        finished_demo.folder / "report.html", 390, java_script_enabled=False, has_touch=True
    ) as page:
        button, meaning = page.locator("[popovertarget=term-q]:visible").first, page.locator("#term-q")
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 24
        button.tap()
        box = meaning.bounding_box()
        assert 0 <= box["x"] <= 390 - box["width"]
        assert "false alarm" in meaning.inner_text()
        page.keyboard.press("Escape")
        assert not meaning.is_visible()
        button.press("Enter")
        assert meaning.is_visible()


def test_the_shared_copy_sends_nobody_to_posts_that_it_lacks(finished_demo, tmp_path):
    folder = finished_demo.folder
    shared = render_report(load_study(folder), wordtide.open(folder).connect(), sharing=True)
    (tmp_path / "shared.html").write_text(shared, encoding="utf-8")
    with browsing(tmp_path / "shared.html") as page:
        assert page.locator(".stories > li").count() == 3
        assert page.locator("[data-posts], blockquote").count() == 0
        text = page.evaluate("""() => {
            for (const script of document.querySelectorAll("script")) script.remove();
            const hints = [...document.querySelectorAll("[aria-label], [title], [placeholder]")].flatMap(
                (node) => ["aria-label", "title", "placeholder"].map((name) => node.getAttribute(name)));
            return `${document.body.textContent}. ${hints.join(". ")}`;
        }""")
    asks = r"\b(?:read|opens?|see|for) (?:the|its|their|a|each|those|these)\b(?: \S+)? posts\b(?! (?:with|of|that))"
    sends = rf"\bclick|{asks}|wordtide posts|demo_forum_"
    assert [
        sentence for sentence in " ".join(text.split()).split(". ") if re.search(sends, sentence, re.I)
    ] == []
