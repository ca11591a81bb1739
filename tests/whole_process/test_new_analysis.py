import re

import pytest
from helpers.package_copy import edited_package, python
from helpers.studies import REPO, write_study

pytestmark = pytest.mark.slow


def test_the_analysis_in_the_docs_takes_one_line_elsewhere(tmp_path):
    copy = edited_package(tmp_path / "copy", "analysis/__init__.py", '"themes",', '"themes", "lengths",')
    page = (REPO / "docs" / "architecture.md").read_text("utf-8")
    files = re.findall(r"```\w+\n(?:#|--|<!--) (\S+)[^\n]*\n(.*?)```", page, re.DOTALL)
    assert len(files) == 6
    for name, source in files:
        path = copy / "wordtide" / name.removeprefix("wordtide/")
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text(source, "utf-8")
    posts = ["river bank burst flooding town", "sandbags ready", "rescue boats launched downstream"]
    study = write_study(tmp_path / "study", posts, lengths={"min_words": 4})

    python(copy, "-m", "wordtide", "run", study)
    python(copy, "-m", "wordtide", "export", study, "--only", "csv")

    report = (study / "report.html").read_text("utf-8")
    assert "posts has 2 long posts." in report
    assert report.index('id="themes"') < report.index('id="lengths"') < report.index('id="methods"')
    assert (study / "exports/tables/long_posts.csv").read_text("utf-8-sig").split() == [
        "source,posts",
        "posts,2",
    ]
