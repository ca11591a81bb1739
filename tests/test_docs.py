import re
import runpy
import tomllib

import pytest
from helpers.studies import REPO

from wordtide.core.review import ReviewFile
from wordtide.settings import parse_settings

PAGES = [REPO / "README.md", *sorted(REPO.glob("docs/*.md"))]


def test_the_reference_pages_are_current():
    for name, text in runpy.run_path(str(REPO / "docs" / "write_reference.py"))["pages"]().items():
        assert (REPO / "docs" / name).read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_are_valid(page):
    text = page.read_text(encoding="utf-8")
    assert [
        link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()
    ] == []
    sources = {name: {"paths": ["x"]} for name in ("twitter", "forum", "microblog", "news")}
    around = {"sources": sources, "slices": {"before": {}, "during": {}}}
    for example in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        if re.match(r"#.*\breview\.toml\n", example):
            assert ReviewFile.model_validate(tomllib.loads(example)).domains
        else:
            shown = around | tomllib.loads(example)
            shown["sources"] = {name: sources.get(name, {}) | keys for name, keys in shown["sources"].items()}
            assert parse_settings(shown).sources


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_lead_to_one(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8")):
        headings = re.findall(
            r"(?m)^#+ (.*)", (page.parent / (name or page.name)).read_text(encoding="utf-8")
        )
        assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text(encoding="utf-8"))
    assert set(listed) == {page.name for page in PAGES[1:]}


def pins(lock):
    pinned = [line.split(" ;")[0] for line in (REPO / lock).read_text().splitlines()]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in pinned)
    return pinned


def test_the_neural_lock_adds_the_extra_and_changes_no_other_version():
    plain, neural = pins("requirements.lock"), pins("requirements-neural.lock")
    names = {line.split("==")[0] for line in plain}
    added = {line.split("==")[0] for line in set(neural) - set(plain)}
    assert {"torch", "transformers"} <= added
    assert not added & names


def test_the_lock_file_pins_every_dependency_by_name_alone():
    pinned = pins("requirements.lock")
    project = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = {
        re.match(r"[\w-]+", line)[0]
        for line in project["project"]["dependencies"] + project["dependency-groups"]["dev"]
    }
    assert wanted <= {line.split("==")[0] for line in pinned} - {"torch"}
