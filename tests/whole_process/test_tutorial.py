"""Follows docs/tutorial.md as a reader does."""

import re
import shlex

import pytest
from helpers.studies import REPO, process


def pattern_of(claimed):
    """A whole line, with any spacing, in which `...` stands for anything."""
    pieces = (re.escape(piece).replace(r"\ ", " ") for piece in " ".join(claimed.split()).split("..."))
    return ".*".join(pieces)


@pytest.mark.slow
def test_every_command_prints_what_the_page_claims(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, ran = (REPO / "docs" / "tutorial.md").read_text(encoding="utf-8"), set()
    for kind, block in re.findall(r"(?s)```(\w*)\n(.*?)```", page):
        if kind == "toml":
            with (tmp_path / re.match(r"# Add to (\S+)\n", block)[1]).open("a", encoding="utf-8") as file:
                file.write(f"\n{block}")
            continue
        assert (kind, block[:2]) == ("console", "$ ")
        for typed, *claims in map(str.splitlines, re.split(r"(?m)^\$ ", block)[1:]):
            program, *arguments = shlex.split(typed)
            assert program == "wordtide"
            printed = process(*arguments).stdout
            # One iterator for all the claims, so that they must come in the page's order.
            lines = (" ".join(line.split()) for line in printed.splitlines())
            for claim in claims:
                assert any(re.fullmatch(pattern_of(claim), line) for line in lines), f"{claim}\n\n{printed}"
            ran.add(arguments[0])
    assert ran == {"demo", "init", "run", "sql", "posts", "code", "freeze", "export"}
    assert "Semantic domains." in (tmp_path / "flood/frozen/submitted/report.html").read_text(
        encoding="utf-8"
    )
