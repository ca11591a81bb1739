"""Variables in a whole study, from the files to each post's value."""

import shutil

import pytest

import wordtide
from tests.helpers.studies import make, write_posts, write_settings
from wordtide.analysis.variables.values import NO_VALUE, check_values, having_values, larger_unit, value_of
from wordtide.core.errors import UserError
from wordtide.settings import load_study

SOURCE = {"paths": ["states/{state}/*.csv", "loose.csv"], "variables": {"flair": "link_flair_text"}}
JOINS = {
    "lean": {"path": "states.csv", "key": "state"},
    "bloc": {"path": "blocs.csv", "key": "lean"},
    "role": {"path": "people.csv", "key": "author"},
}


def post(number, author="ann", **more):
    return {
        "id": f"p{number}",
        "time": f"2021-03-0{number}T12:00:07Z",
        "text": f"masks {number}",
        "author": author,
    } | more


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variables")
    flairs = {1: "News", 2: " news ", 3: "News", 4: ""}
    write_posts(folder / "states/TX/a.csv", [post(n, link_flair_text=flair) for n, flair in flairs.items()])
    write_posts(folder / "states/CA/a.csv", [post(4), post(5, "Bob")])
    write_posts(folder / "states/PR/a.csv", [post(6, "cy")])
    write_posts(folder / "loose.csv", [post(1), post(7)])
    (folder / "states.csv").write_text("\ufeffState;Lean\ntx ;red\nCA;blue\nWY;red\n", encoding="utf-8")
    (folder / "blocs.csv").write_text("lean,bloc\nRed,right\nblue,left\n")
    (folder / "people.csv").write_text("screen_name,role\n@bob,senator\n")
    write_settings(folder, sources={"posts": SOURCE}, variables=JOINS)
    make(folder, "variable_values")
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "study")


def values(folder, *names):
    study = load_study(folder)
    columns = ", ".join(value_of(study, name) for name in names)
    found = wordtide.open(folder).sql(f"SELECT post_id, {columns} FROM raw_posts").rows()
    return {post_id: tuple(row) for post_id, *row in found}


def test_each_post_has_the_values_of_its_path_its_columns_and_the_joined_tables(made):
    assert values(made, "state", "flair", "lean", "bloc", "role") == {
        "p1": ("TX", "News", "red", "right", None),
        "p2": ("TX", "News", "red", "right", None),
        "p3": ("TX", "News", "red", "right", None),
        "p4": (None, None, None, None, None),
        "p5": ("CA", None, "blue", "left", "senator"),
        "p6": ("PR", None, None, None, None),
        "p7": (None, None, None, None, None),
    }
    study = load_study(made)
    assert [larger_unit(study, name) for name in ("state", "bloc", "role")] == [None, "state", "author"]


def test_the_notes_name_what_matched_nothing_and_what_disagrees(made):
    notes = wordtide.open(made).sql("FROM variable_notes WHERE variable IN ('state', 'flair', 'lean')").rows()
    assert notes == [
        ("flair", "respelled", "news", None, 1),
        ("lean", "unlisted", "PR", None, 1),
        ("lean", "unused", "WY", 4, 0),
        ("state", "disputed", None, None, 1),
    ]


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ({"lean": "RED"}, "123"),
        ({"lean": ["blue", NO_VALUE]}, "4567"),
        ({"flair": "", "state": ["tx", "pr"]}, "6"),
        ({"source": "posts", "community": ""}, "1234567"),
    ],
)
def test_posts_are_selected_by_their_values(made, where, wanted):
    found = wordtide.open(made).sql(
        f"SELECT post_id FROM raw_posts WHERE {having_values(load_study(made), where)}"
    )
    assert "".join(sorted(post_id[1] for post_id in found["post_id"])) == wanted


@pytest.mark.parametrize(
    ("where", "told"),
    [({"laen": "red"}, "no variable 'laen'. Did you mean 'lean'"), ({"lean": "bleu"}, "Did you mean 'blue'")],
)
def test_a_slip_in_a_name_or_a_value_is_refused(made, where, told):
    with wordtide.open(made).connect() as connection, pytest.raises(UserError, match=told):
        check_values(load_study(made), connection, "slices.red.where", where)
