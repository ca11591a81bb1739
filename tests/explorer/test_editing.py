"""Edits of the study's files keep all that they do not name, and never land on another's edit."""

import tomllib
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.core.errors import UserError
from wordtide.explorer.editing import Edit
from wordtide.explorer.toml_text import with_value

WRITTEN = '''# My study
title = """Masks
[not.a.table]
# nor a comment"""
seeds = [
  "mask",  # the first
  "flu",  # the second
]

# The only source
[sources.posts]
paths = ["*.csv"]  # all of them

[measures.a]
query = "a"

# What was repeated
[templates]
once = true
# keep = ["stay home"]

# Apart from the first
[measures.b]
query = "b"
'''
NAMED = """[[named]]
name = "A"  # mine
words = ["a"]

# About the others
[other]
k = 1

[[named]]
name = "B"  # theirs
"""


@pytest.mark.parametrize(
    ("keys", "value", "old", "new"),
    [
        (
            ("measures", "c"),
            {"query": '"face mask"'},
            'y = "b"\n',
            'y = "b"\n\n[measures.c]\nquery = \'"face mask"\'\n',
        ),
        (("templates", "exclude"), ["x y"], "once = true\n", 'once = true\nexclude = ["x y"]\n'),
        (("seeds",), ["mask", "flu", "cold"], "second\n", 'second\n  "cold",\n'),
        (("seeds",), ["flu"], '  "mask",  # the first\n', ""),
        (("query",), "q", "second\n]\n", 'second\n]\nquery = "q"\n'),
        (("measures", "a"), {"query": "z"}, 'query = "a"', 'query = "z"'),
        (("measures", "a"), None, '[measures.a]\nquery = "a"\n', ""),
        (("sources", "posts", "paths"), ["a.csv"], '["*.csv"]', '["a.csv"]'),
        (
            ("slices", "né e"),
            {"from": date(2020, 3, 1), "where": {"party": ["D"]}},
            'y = "b"\n',
            'y = "b"\n\n[slices."né e"]\nfrom = 2020-03-01\nwhere = { party = ["D"] }\n',
        ),
    ],
)
def test_only_the_lines_of_the_key_change(keys, value, old, new):
    assert with_value(WRITTEN, keys, value) == WRITTEN.replace(old, new)


@pytest.mark.parametrize(
    "text",
    [
        'measures = { a = { query = "a" } }  # mine\n',
        'measures.a.query = "a"  # mine\n',
        '[measures]\na = { query = "a" }  # mine',
        '[measures]  # mine\na.query = "a"\n',
    ],
)
def test_a_table_is_added_however_its_siblings_are_written(text):
    written = with_value(text, ("measures", "b"), {"query": "b"})
    assert tomllib.loads(written) == {"measures": {"a": {"query": "a"}, "b": {"query": "b"}}}
    assert "# mine" in written


def test_an_array_of_tables_keeps_the_lines_of_the_entries_that_stay():
    a, b, c = {"name": "A", "words": ["a"]}, {"name": "B"}, {"name": "C"}
    assert with_value(NAMED, ["named"], [a, b, c]) == NAMED + '\n[[named]]\nname = "C"\n'
    assert with_value(NAMED, ["named"], [a, c]) == NAMED.replace('"B"', '"C"')
    assert with_value(NAMED, ["named"], [b]) == NAMED[NAMED.index("\n# About") :]
    assert with_value(NAMED, ["named"], [c, a, b]) == f'[[named]]\nname = "C"\n\n{NAMED}'
    assert tomllib.loads(with_value(NAMED, ["named"], [])) == {"named": [], "other": {"k": 1}}
    assert with_value("", ["themes", "named"], [b]) == '[[themes.named]]\nname = "B"\n'


@settings(max_examples=40, deadline=None)
@given(st.text(), st.text())
def test_any_text_stays_text(name, query):
    written = tomllib.loads(with_value(WRITTEN, ("slices", name), {"query": query + "\x1b\x7f"}))
    assert written == tomllib.loads(WRITTEN) | {"slices": {name: {"query": query + "\x1b\x7f"}}}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "study.toml").write_text(WRITTEN)
    return tmp_path / "study.toml"


def adding(file, name="c", query="cold"):
    edit = Edit(file.parent)
    edit.add(("measures", name), {"query": query})
    return edit


def test_a_file_from_windows_keeps_its_mark_and_line_ends_and_undo_restores_every_byte(file):
    before = b"\xef\xbb\xbf" + WRITTEN.replace("\n", "\r\n").encode()
    file.write_bytes(before)
    file.chmod(0o600)
    (edit := adding(file)).commit()
    assert file.read_bytes() == before + b'\r\n[measures.c]\r\nquery = "cold"\r\n'
    assert file.stat().st_mode & 0o777 == 0o600
    edit.undo()
    assert file.read_bytes() == before


def test_a_link_stays_a_link(file):
    target = file.rename(file.with_name("shared.toml"))
    file.symlink_to(target)
    adding(file).commit()
    assert file.is_symlink()
    assert "[measures.c]" in target.read_text()


@pytest.mark.parametrize(
    ("name", "query", "told"),
    [("a", "cold", "has measures.a already"), ("c d", "cold", "only letters"), ("c", "(cold", "brackets")],
)
def test_what_a_run_would_refuse_is_not_written(file, name, query, told):
    with pytest.raises(UserError, match=told):
        adding(file, name, query).commit()
    assert file.read_text() == WRITTEN


def test_an_edit_by_hand_is_never_overwritten(file):
    edit = adding(file)
    file.write_text(f"{WRITTEN}# mine\n")
    with pytest.raises(UserError, match="was changed while"):
        edit.commit()
    (edit := adding(file)).commit()
    file.write_text(by_hand := f"{file.read_text()}# mine too\n")
    assert not edit.can_be_undone
    with pytest.raises(UserError, match="changed since"):
        edit.undo()
    assert file.read_text() == by_hand


def test_a_broken_file_is_named(file):
    file.write_text("title = ")
    with pytest.raises(UserError, match=r"study\.toml is not valid TOML"):
        adding(file)


def test_undo_takes_away_a_file_that_the_edit_made(file):
    edit = Edit(file.parent)
    edit.set(("domains", "mask"), {"drop": ["face"]}, file="review.toml")
    edit.commit()
    assert file.with_name("review.toml").read_text() == '[domains.mask]\ndrop = ["face"]\n'
    edit.undo()
    assert list(file.parent.iterdir()) == [file]


def test_an_entry_of_an_inline_list_keeps_its_comment_when_it_is_renamed():
    text = 'named = [\n  { name = "A" },  # mine\n  { name = "B" },  # theirs\n]\n'
    assert with_value(text, ("named",), [{"name": "C"}, {"name": "B"}]) == text.replace("A", "C")
