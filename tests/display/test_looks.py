"""The groups' colours, and the settings of [figures]."""

from itertools import combinations, pairwise

import duckdb
import pytest

from wordtide.core.errors import UserError
from wordtide.display.colour_distance import distance, lightness
from wordtide.display.looks import Looks, look_at, looks_of, told_apart
from wordtide.display.palette import GROUPS, SUBTHEMES
from wordtide.settings import parse_settings


def settings(**figures):
    return parse_settings({"sources": {"posts": {"paths": ["a.csv"]}}, "figures": figures}).figures


def looks(**colours):
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE variable_values AS FROM (VALUES ('party', 'R', 5), ('party', 'D', 9), ('party', 'I', 1), "
        "('party', NULL, 20), ('source', 'news', 2), ('source', 'forum', 33)) AS rows (variable, value, posts)"
    )
    return Looks(connection, settings(colours=colours).colours)


def least_distance(colours):
    return min(distance(a, b) for a, b in combinations(colours, 2))


def test_distances_agree_with_known_values():
    # Oklab's published lightness of sRGB's red, green and blue.
    assert [round(lightness(colour), 1) for colour in ("#ff0000", "#00ff00", "#0000ff")] == [62.8, 86.6, 45.2]
    assert distance("#000000", "#ffffff") == pytest.approx(100, abs=0.1)
    # Matplotlib's red and green, which a deuteranope confuses.
    assert distance("#d62728", "#2ca02c") < 5


def test_any_two_groups_stay_further_apart_than_okabe_and_itos_colours():
    assert least_distance(GROUPS) > 12 > least_distance(SUBTHEMES[:6])
    assert least_distance(GROUPS[:3]) > 16


def test_groups_differ_in_grey_print():
    assert all(abs(lightness(a) - lightness(b)) > 7 for a, b in pairwise(GROUPS))
    many = list(looks_of([f"state {number}" for number in range(56)]).values())
    assert len({look.dashes for look in many[:7]}) == 7
    assert len(set(many)) == 56


@pytest.mark.parametrize("chosen", [{}, {"other": "#d0a010"}, {"d": "#008040"}])
def test_the_other_groups_keep_clear_of_a_partys_colour_and_a_chosen_one(chosen):
    found = looks_of(["D", "R", "I", "other", "none"], chosen)
    assert {value: found[value.upper() if value == "d" else value].colour for value in chosen} == chosen
    fixed = {"D", "R", *chosen}
    for free in found.keys() - fixed:
        assert all(
            distance(found[free].colour, look.colour) >= 10 for name, look in found.items() if name != free
        )


def test_a_group_looks_the_same_wherever_it_stands_and_in_the_scripts():
    found = looks(party={"r": "Teal"})
    assert found.of("party", "R", 0) == found.of("party", "R", 5) == found.of_series("party = R")
    assert found.of("party", "R").colour == "#008080"
    assert found.of_series("news", 0) == found.of("source", "news") != found.of("source", "forum")
    assert ["party", "R", *found.of("party", "R")[:2]] in found.for_script(is_live=True)["groups"]
    assert {variable for variable, *_ in found.for_script(is_live=False)["groups"]} == {"source"}


def test_a_colour_that_is_no_groups_is_told():
    assert list(looks(party={"d": "#00f"}).unused()) == []
    variable, value = looks(prty={"D": "#00f"}, source={"forums": "red"}).unused()
    assert variable.startswith("figures.colours.prty colours nothing")
    assert "'party'" in variable
    assert "no post has the value 'forums'" in value
    assert "'forum'" in value


@pytest.mark.parametrize(
    ("figures", "told"),
    [
        ({"colours": {"party": {"D": "bleu"}}}, "figures.colours.party.D: 'bleu' is not a colour.*'blue'"),
        ({"colours": {"party": {"D": '#00f" onload="'}}}, "is not a colour"),
        ({"colours": {"D": "blue"}}, r"figures.colours.D: .* under its variable"),
        ({"colors": {}}, "unknown key 'colors'.*'colours'"),
        ({"width": "17cm"}, "figures.width: '17cm' is not a width.*millimetres"),
        ({"width": True}, "is not a width"),
        ({"width": float("nan")}, "is not a width"),
        ({"named": {"a": {"width": 6.5}}}, "figures.named.a.width: 6.5 is not a width"),
        ({"font_size": 0}, "figures.font_size = 0 is not allowed"),
    ],
)
def test_a_bad_setting_gets_one_clear_error(figures, told):
    with pytest.raises(UserError, match=told):
        settings(**figures)


def test_a_width_can_have_its_unit():
    assert [settings(width=given).width for given in ("120mm", "120 mm", 120, "column")] == [120] * 3 + [
        "column"
    ]


@pytest.mark.parametrize("has_dashes", [True, False])
def test_groups_that_would_look_alike_in_one_figure_are_told_apart(has_dashes):
    looks = [look_at(place) for place in (0, 2, 56, 1, 2, 8)]
    apart = told_apart(looks, has_dashes=has_dashes)
    assert len({look[:2] if has_dashes else look.colour for look in apart}) == len(looks)
    assert [apart[place] for place in (0, 1, 3)] == [looks[place] for place in (0, 1, 3)]


def test_to_set_one_colour_moves_only_a_colour_that_is_too_close():
    values = ["north", "south", "east", "west"]
    usual, pink, navy = (
        looks_of(values, chosen) for chosen in (None, {"south": "#ffc0cb"}, {"south": GROUPS[0]})
    )
    assert [value for value in values if pink[value] != usual[value]] == ["south"]
    assert [value for value in values if navy[value] != usual[value]] == ["north", "south"]
    assert len({look.colour for look in navy.values()}) == 4
