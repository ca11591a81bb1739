"""Variables in a whole study, from the files to each post's value."""

import shutil

import pytest
from helpers.studies import make, write_posts, write_settings

import wordtide
from wordtide.analysis.variables.values import (
    NO_VALUE,
    check_groups,
    check_values,
    having_values,
    larger_unit,
    value_of,
    variable_names,
)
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


def test_an_edited_table_is_joined_anew_and_nothing_is_read_again(folder):
    (folder / "states.csv").write_text("state,lean\nTX,blue\nCA,blue\nPR,red\n")
    assert list(make(folder, "variable_values")) == ["variable_values"]
    assert [values(folder, "bloc")[post_id] for post_id in ("p1", "p6")] == [("left",), ("right",)]


@pytest.mark.parametrize(
    ("table", "told"),
    [
        (None, r"variables.lean: there is no file .*states\.csv"),
        ("state,lean\nTX,red\n1.22585E+18,red\n", "line 3: a spreadsheet has rounded the key"),
        (
            "state,lean\nTX,red\nCA,blue\ntx,blue\n",
            "'TX' stands twice: on line 2 with 'red' and on line 4 with 'blue'",
        ),
        ("state,lean\nTX,\n", "no row with both 'state' and 'lean'"),
        ("states,lean\nTX,red\n", "no column 'state'. Did you mean 'states'.*key_column"),
    ],
)
def test_a_faulty_table_is_refused_and_the_groups_stay(folder, table, told):
    (folder / "states.csv").unlink()
    if table:
        (folder / "states.csv").write_text(table)
    with pytest.raises(UserError, match=told):
        make(folder, "variable_values")
    assert values(folder, "lean")["p1"] == ("red",)


def test_posts_whose_files_are_gone_keep_their_values_under_new_names(folder):
    before = values(folder, "state", "flair")
    shutil.rmtree(folder / "states")
    renamed = {"paths": ["states/{place}/*.csv", "loose.csv"], "variables": {"tag": "link_flair_text"}}
    write_settings(folder, sources={"posts": renamed}, timezone="Asia/Tokyo")
    make(folder, "variable_values")
    assert values(folder, "place", "tag") == before
    disputed = "SELECT variable, posts FROM variable_notes WHERE kind = 'disputed'"
    assert wordtide.open(folder).sql(disputed).rows() == [("place", 1)]


def test_a_name_that_goes_to_another_column_takes_no_values_with_it(folder):
    before = values(folder, "flair")
    shutil.rmtree(folder / "states")
    write_settings(folder, sources={"posts": SOURCE | {"variables": {"flair": "author"}}})
    make(folder, "variable_values")
    found = values(folder, "flair")
    assert (found["p2"], found["p7"]) == ((None,), ("ann",))
    write_settings(folder, sources={"renamed": SOURCE | {"variables": {"tag": "link_flair_text"}}})
    make(folder, "variable_values")
    assert values(folder, "tag") == before


def test_recovered_posts_have_their_values(folder):
    before = values(folder, "state", "flair", "lean")
    shutil.rmtree(folder / "states")
    shutil.rmtree(folder / "warehouse" / "data" / "imported_rows")
    make(folder, "variable_values")
    assert values(folder, "state", "flair", "lean") == before


@pytest.mark.parametrize(("mode", "wanted"), [("append", ("TX", "News")), ("replace", (None, None))])
def test_a_post_that_left_its_file_keeps_the_values_that_its_twin_lacks(folder, mode, wanted):
    write_posts(folder / "states/TX/a.csv", [post(2, link_flair_text=""), post(3, link_flair_text="News")])
    write_settings(folder, sources={"posts": SOURCE | {"mode": mode}})
    make(folder, "variable_values")
    found = values(folder, "state", "flair")
    assert (found["p1"], found["p2"], len(found)) == (wanted, ("TX", None), 7)


def test_a_column_that_no_file_has_is_refused(folder):
    write_settings(folder, sources={"posts": SOURCE | {"variables": {"flair": "link_flair"}}})
    with pytest.raises(UserError, match=r"no file has a column 'link_flair'. Did you mean 'link_flair_text'"):
        make(folder, "imported_rows")


def test_variables_change_no_id_or_digest_and_reach_a_post_from_a_twin_without_its_id(tmp_path):
    first, second = post(1, party="D"), post(2, party="R")
    write_posts(
        tmp_path / "ids.csv", [{key: row[key] for key in row if key != "party"} for row in (first, second)]
    )
    write_posts(
        tmp_path / "no-ids.csv", [{key: row[key] for key in row if key != "id"} for row in (second, first)]
    )
    found = []
    for variables in ({}, {"side": "party"}):
        source = {"paths": ["*.csv"], "columns": {"community": ""}, "variables": variables}
        write_settings(tmp_path, sources={"posts": source})
        make(tmp_path, "variable_values")
        found.append(
            wordtide.open(tmp_path).sql("SELECT post_id, digest FROM imported_rows ORDER BY ALL").rows()
        )
    assert found[0] == found[1]
    assert values(tmp_path, "side") == {"p1": ("D",), "p2": ("R",)}


def test_a_folders_own_braces_never_stand_for_its_neighbours(tmp_path):
    write_posts(tmp_path / "{final}" / "a.csv", [post(1)])
    write_posts(tmp_path / "draft" / "a.csv", [post(2)])
    write_posts(tmp_path / "other" / "a.csv", [post(3)])
    write_settings(tmp_path, sources={"posts": {"paths": ["{final}/*.csv", "other"]}})
    assert variable_names(load_study(tmp_path)) == ["source", "community"]
    make(tmp_path, "raw_posts")
    shutil.rmtree(tmp_path / "{final}")
    make(tmp_path, "variable_values")
    results = wordtide.open(tmp_path)
    assert results.raw_posts.select("post_id", "variables").rows() == [("p1", None), ("p3", None)]
    assert set(results.variable_values["variable"]) == {"source", "community"}


def test_a_table_among_the_exports_is_refused_with_the_way_to_join_it(folder):
    write_settings(folder, sources={"posts": SOURCE | {"paths": [*SOURCE["paths"], "s*.csv"]}})
    with pytest.raises(UserError, match=r"states\.csv has no .* declare it as \[variables\.NAME\]"):
        make(folder, "imported_rows")


def test_a_dictionary_among_the_exports_is_no_export(tmp_path):
    write_posts(tmp_path / "a.csv", [post(1)])
    (tmp_path / "words.csv").write_text("DicTerm,cover\nmask*,X\n")
    write_settings(tmp_path, measures={"own": {"dictionary": "words.csv"}})
    make(tmp_path, "import_ledger")
    assert wordtide.open(tmp_path).import_ledger["file"].to_list() == ["a.csv"]


def test_thousands_of_values_are_refused_as_groups_and_serve_as_keys(tmp_path):
    write_posts(tmp_path / "a.csv", [post(1) | {"id": at, "county": f"{at:05}"} for at in range(3000)])
    (tmp_path / "counties.csv").write_text(
        "county,side\n" + "".join(f"{at},{at % 2}\n" for at in range(3000))
    )
    source = {"paths": ["*.csv"], "variables": {"county": "county"}}
    write_settings(
        tmp_path, sources={"posts": source}, variables={"side": {"path": "counties.csv", "key": "county"}}
    )
    make(tmp_path, "variable_values")
    assert values(tmp_path, "side") == {str(at): (str(at % 2),) for at in range(3000)}
    with wordtide.open(tmp_path).connect() as connection:
        check_groups(load_study(tmp_path), connection, "shares.by", "side")
        with pytest.raises(UserError, match=r"shares.by: county has 3,000 values"):
            check_groups(load_study(tmp_path), connection, "shares.by", "county")
