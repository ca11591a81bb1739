import re
from datetime import date

import pytest
from helpers.small_study import data_of, text_of, typed
from helpers.typed_shares import TypedShares

from wordtide.analysis.shares.report.findings import tell
from wordtide.analysis.shares.report.numbers import points, share
from wordtide.analysis.shares.report.section import gather
from wordtide.display.canvas import Box, Dot, Shape, Text, text_width
from wordtide.display.looks import looks_of
from wordtide.report.figures import figures
from wordtide.report.methods import write_methods
from wordtide.report.page import render_section

D = [(20, 200), (40, 200), None, (60, 200), (5, 10), (35, 190)]
R = [(5, 100), (5, 100), (5, 100), (5, 100), (5, 100), (5, 100)]
UNKNOWN = [(1, 3), None, None, None, None, (0, 4)]
HOSTILE = "<img/src=//x>$a^$\u202e"


def masks(**about):
    tables = TypedShares().measure("masks", {"D": D, "R": R, None: UNKNOWN}, **about)
    return tables.test("masks", ("D", 0.2), ("R", 0.05))


def coded(tables, difference=None, **check):
    figures = {
        "coded": 300,
        "accuracy_codes": 120,
        "coders": 2,
        "double_coded": 90,
        "alpha": 0.81,
        "precision": 0.9,
        "recall": 0.7,
    }
    tables.add("measure_checks", measure="masks", precision_low=0.8, precision_high=0.95, **figures | check)
    if difference:
        for value, corrected in (("D", 0.25), ("R", 0.25 + difference[0])):
            ends = {"low": corrected - 0.04, "high": corrected + 0.04}
            tables.add(
                "corrected_shares",
                measure="masks",
                variable="party",
                value=value,
                coded=150,
                share=corrected,
                **ends,
            )
        ends = dict(zip(("difference", "low", "high"), difference, strict=True))
        tables.add(
            "corrected_differences", measure="masks", variable="party", value_a="D", value_b="R", **ends
        )
    return tables


def told(tables):
    return [finding.line for finding in tell(tables.reader())]


def section(reader):
    return render_section(reader.study, reader.connection, "shares", str)


def texts(canvas):
    return " ".join(mark.text for mark in canvas.marks if isinstance(mark, Text))


@pytest.fixture(scope="module")
def reader():
    tables = coded(
        masks(), (-0.2, -0.3, -0.1), alpha=0.61, is_outgrown=True, notice="The study has outgrown its codes."
    )
    tables.measure("tone", {"D": D, "R": R}, kind="model", one_in=8, notice="It judged one post in 8.")
    tables.test("tone", ("D", 0.2), ("R", 0.05), q=None, untested="One side has only 2 authors.")
    tables.test("masks", (None, 0.1), (None, 0.15), variable=None, kind="date", day=date(2024, 1, 15))
    tables.add(
        "measures",
        measure="lost",
        place=9,
        kind="theme",
        is_declared=True,
        definition="A",
        notice="No theme.",
    )
    tables.add("variable_notes", variable="party", kind="unlisted", value="Guam", posts=7)
    return tables.reader(
        query="covid",
        shares={"dates": [date(2024, 1, 15)]},
        variables={"party": {"path": "members.csv", "key": "author"}},
        measures={"masks": {"query": "mask* OR @ada"}},
    )


@pytest.fixture(scope="module")
def html(reader):
    return section(reader)


@pytest.mark.parametrize(
    "expected",
    [
        "Posts that count as “masks” (coders disagree; codes outgrown) make up 25.0% of those where party is “D”, "
        "against 5.0% where it is “R”, "
        "once corrected by 300 coded posts. 95% interval of the gap: 10.0 to 30.0 points, counting 40 and 50",
        "| masks coders disagree codes outgrown | 13.6% | 20.0% corrected: 25.0% | 5.0% corrected: 5.0% |",
        "tests count independent units",
        "outgrown) rose from 10.0% of all before 15 Jan 2024 to 15.0% from then on, within 1–28 Jan",
        "Every share is of this study's posts that match covid.",
        "| D | 20.0% | 16.0–24.0% | | 25.0% | 21.0–29.0% | 150 | 160 | 800 | 160",
        "| (no value) | 14.3% | 11.4–17.1% | | Too few of its posts are coded. | 1 | 7 | 1",
        "| D against R | 20.0% and 5.0% | +15.0 | +10.0 to +20.0 | 0.001 | +20.0 (+10.0 to +30.0) | 40 and 50 authors",
        "| All posts | 10.0% | 15.0% | +5.0 | +3.3 to +6.7 | 0.001 | 40 and 50 authors",
        "Untested. One side has only 2 authors.",
        "the coders would say so of 90.0% ( precision , 80.0–95.0%)",
        "on 90 texts is 0.61 ( Krippendorff's alpha ), below the 0.67",
        "The study has outgrown its codes.",
        "| tone unchecked model sample of 1 post in 8 | 13.6%",
        "Too small to draw: (no value), 14.3% of 7 posts by 1 author.",
        "The measure “lost” has no share. No theme.",
        "party: no value for 7 posts whose author the table lacks ('Guam').",
    ],
)
def test_the_section_says(html, expected):
    assert expected in text_of(html)


def test_a_line_has_each_weeks_share_at_its_height_and_a_gap_where_there_was_no_post(reader):
    canvas = gather(reader).details[0].groupings[0].figures[0].draw(1000)
    ticks = {mark.text: mark.y - mark.size / 3 for mark in canvas.marks if isinstance(mark, Text)}
    blue = looks_of(["D", "R"])["D"].colour

    def percent(y):
        return round(10 * (y - ticks["0%"]) / (ticks["10%"] - ticks["0%"]))

    drawn = [mark for mark in canvas.marks if isinstance(mark, Shape) and mark.paint.edge == blue]
    assert [percent(y) for _, y in drawn[0].outline.vertices] == [10, 20]
    # The week of 10 posts does not stretch the scale, and no band or firm line reaches it.
    assert "50%" not in ticks
    assert [len(mark.outline.vertices) for mark in drawn] == [2, 4, 2]  # A line, a triangle and the label's.
    bands = [mark for mark in canvas.marks if isinstance(mark, Shape) and mark.paint.fill == blue]
    assert [sorted({percent(y) for _, y in band.outline.vertices}) for band in bands] == [
        [8, 12, 16, 24],
        [24, 36],
        [15, 22],
    ]


def test_a_point_opens_the_posts_of_its_own_group_and_week(html):
    view = re.search(
        r'<g data-posts="(\d+)"><title>D, 8–14 Jan 2024: 20.0% \(16.0–24.0%\), 40 of 200<', html
    )[1]
    posts = data_of(html)["posts"]
    [side] = posts["views"][int(view)][2]
    assert re.search("masks.*party=D.*2024-01-08.*2024-01-14", typed(posts["sides"][side][3]))


def test_an_exported_figure_stands_alone(reader):
    checked, unchecked = map(texts, figures(reader.study, reader.connection, ["shares"]).values())
    for expected in (
        "by party and week",
        "Share of posts",
        "Week (from Monday, UTC)",
        "D, 20.0% of 800 posts by",
    ):
        assert expected in checked
    assert "Against 120 coded posts" in checked
    assert "precision is 90.0% and its recall 70.0%. The figure is not corrected" in checked
    assert "posts that match “covid”" in checked
    assert "unchecked" not in checked
    assert "(unchecked model; sample of 1 post in 8)" in unchecked
    assert "Share (unchecked)" in unchecked


def test_a_models_posts_open_under_its_caveats(html):
    titles = {view[0] for view in data_of(html)["posts"]["views"]}
    assert "tone (unchecked model; sample of 1 post in 8)" in titles


def test_a_caption_names_no_grey_line_that_is_too_thin_to_draw():
    def note(posts):
        groups = {f"state {number}": [(1, posts)] * 3 for number in range(5)}
        content = gather(TypedShares().measure("masks", groups).reader())
        return content.details[0].groupings[0].figures[0].note

    assert "dotted line" in note(50)
    assert "dotted line" not in note(5)


def test_the_methods_tell_what_ran_and_name_no_account(reader):
    paragraphs, references = write_methods(reader, ["shares"])
    text = paragraphs["Measures and their shares"]
    for expected in (
        "“mask* OR @account”",
        "not checked against human coding",
        "over the 2 tests",
        "1 of the 3 diff",
    ):
        assert expected in text
    assert "against the rest" not in text
    assert {"Korn", "Greenland", "Newcombe", "Benjamini"} <= {entry.split(",")[0] for entry in references}


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        (
            masks(),
            "Posts that count as “masks” make up 20.0% of those where party is “D”, against 5.0% where it is “R”. "
            "95% interval of the gap: 10.0 to 20.0 points, counting 40 and 50 authors.",
        ),
        (masks(kind="model", one_in=3), "“masks” (unchecked model; sample of 1 post in 3) make up 20.0%"),
        (coded(masks()), "“R”, though too few posts are coded to confirm it."),
        (
            coded(masks(), precision=0.3, recall=0.2, alpha=0.8),
            "“masks” (precision only 30.0%; recall only 20.0%) make up",
        ),
        (coded(masks(), alpha=0.5), "“masks” (coders disagree) make up"),
        (
            coded(masks(), (-0.1, -0.25, 0.05)),
            "though the codes leave it open (−5.0 to +25.0 points once corrected).",
        ),
        # Codes so few that they allow the raw difference do not speak against it, wherever they point.
        (
            coded(masks(), (0.05, -0.2, 0.3)),
            "though the codes leave it open (−30.0 to +20.0 points once corrected).",
        ),
        (
            coded(masks(), (-0.01, -0.05, 0.03)),
            "of all. The codes do not bear out the raw difference by party.",
        ),
        (
            coded(masks().test("masks", ("D", 0.2), ("I", 0.1)), (0.2, 0.1, 0.3)),
            "of all. The codes do not bear out the raw difference by party.",
        ),
    ],
)
def test_the_finding_heeds_the_codes(tables, expected):
    [text] = told(tables)
    assert expected in text


@pytest.mark.parametrize(
    ("lower", "about", "expected"),
    [
        (
            0.1,
            {},
            "against 10.0% where it is “R”, with the days weighted alike. 95% interval of the gap: 6.7 to 13.3 points, "
            "counting 40 and 50 authors.",
        ),
        (0.19, {}, "make up 13.6% of all. The significant differences by party are small."),
        (0.05, {"q": 0.2}, "No difference by party is significant."),
        (0.05, {"q": None, "untested": "Too few."}, "No difference by party could be tested. Too few."),
    ],
)
def test_only_a_significant_and_large_difference_is_clear(lower, about, expected):
    [text] = told(
        TypedShares().measure("masks", {"D": D, "R": R}).test("masks", ("D", 0.2), ("R", lower), **about)
    )
    assert expected in text


def test_the_share_of_a_sample_is_told_with_its_interval():
    [sampled], [whole] = (
        told(TypedShares().measure("tone", {"D": D}, kind="model", one_in=one_in)) for one_in in (8, 1)
    )
    assert "make up 20.0% of all (95% interval " in sampled
    assert "make up 20.0% of all." in whole


def test_of_the_themes_no_groups_own_name_or_subject_and_no_bots_comes_first():
    tables, groups = TypedShares(), {"r/TexasNews": D, "r/ohio": R}
    for name, lower in {
        "texas+power": 0.03,
        "spurs+game": 0.001,
        "school+teacher": 0.05,
        "tax+vote": 0.1,
    }.items():
        tables.measure(f"theme:{name}", groups, kind="theme", words=name.split("+"))
        tables.test(f"theme:{name}", ("r/ohio", lower), ("r/TexasNews", 0.2))
    bot = {"r/TexasNews": [(15, 30)], "r/ohio": [(2, 30)]}
    tables.measure("theme:bot", bot, kind="theme").test("theme:bot", ("r/ohio", 0.07), ("r/TexasNews", 0.5))
    [text] = told(tables)
    assert text.startswith("Posts on the theme “school, teacher” make up 20.0%")
    first, second = told(
        tables.measure("masks", groups).test("masks", ("r/ohio", 0.15), ("r/TexasNews", 0.2))
    )
    assert first.startswith("Posts that count as “masks”")
    assert second == text


@pytest.mark.parametrize(("week", "is_told"), [((200, 1000), True), ((60, 1000), False), ((10, 20), False)])
def test_a_peak_is_told_only_if_it_is_firm_and_far_above_the_whole(week, is_told):
    texts = told(TypedShares().measure("masks", {"D": [(20, 1000)] * 5 + [week]}))
    assert any("reached 20.0% of all during" in text and "against 5.0%" in text for text in texts) == is_told
    assert len(texts) == 1 + is_told


@pytest.mark.parametrize(
    ("sizes", "shares", "is_headline", "is_own"),
    [
        ((1000, 1000, 500), (0.2, 0.05, 0.05), True, False),
        ((1000, 1000, 3000), (0.2, 0.05, 0.05), False, False),
        ((200, 5000, 500), (0.2, 0.05, 0.05), False, False),
        ((1000, 1000, 1500), (0.2, 0.025, 0.002), False, True),
        ((1000, 1000, 500), (0.2, 0.01, 0.2), False, True),
    ],
)
def test_an_unasked_difference_is_a_headline_only_as_news_of_most_posts(sizes, shares, is_headline, is_own):
    groups = {
        name: [(round(size * part), size)] for name, size, part in zip("ABC", sizes, shares, strict=True)
    }
    tables = TypedShares().measure("theme:vote", groups, kind="theme")
    [finding] = tell(tables.test("theme:vote", ("B", shares[1]), ("A", shares[0])).reader())
    assert (bool(finding.evidence), "subjects of their own" in finding.text) == (is_headline, is_own)


def test_a_large_change_that_is_not_significant_is_not_told_as_none():
    def around(after):
        date_test = {"variable": None, "kind": "date", "day": date(2024, 1, 15), "q": 0.3}
        return told(masks().test("masks", (None, 0.03), (None, after), **date_test))[-1]

    assert "it may be chance that posts that count as “masks” rose from 3.0% of all before" in around(0.1)
    assert around(0.031) == "No share changed clearly around 15 Jan 2024."


@pytest.mark.parametrize(
    "values", [["D", "R"], ["Republican", "Democrat"], ["red", "purple", "blue"], ["yes", "no"]]
)
def test_only_a_name_that_asks_for_red_or_blue_gets_it(values):
    def hue(colour):
        red, green, blue = bytes.fromhex(colour[1:])
        return "red" if red > 2 * max(green, blue) else "blue" if blue > 1.5 * green > 2 * red else None

    looks = looks_of(values)
    wanted = {"D": "blue", "Democrat": "blue", "blue": "blue", "R": "red", "Republican": "red", "red": "red"}
    assert [hue(look.colour) for look in looks.values()] == [wanted.get(value) for value in values]
    assert len({look.dashes for look in looks.values()}) == len(values)


def test_many_groups_and_measures_stay_small_and_within_their_figures():
    tables = TypedShares()
    states = {f"{HOSTILE} state {number}": [(number, 100 + number)] * 4 for number in range(50)}
    for number in range(30):
        tables.measure(f"liwc.c{number}", states | {None: [(9, 50)] * 4}, "state", kind="dictionary")
    reader = tables.test(
        "liwc.c29", (None, 0.1), (f"{HOSTILE} state 49", 0.33), variable="state", kind="rest"
    ).reader()
    content = gather(reader)
    assert (content.details[0].measure.measure, len(content.details), len(content.not_in_full)) == (
        "liwc.c29",
        24,
        6,
    )
    assert 0 < len(reader.links.views) <= 2000
    ranking, figure = content.details[0].groupings[0].figures
    assert [group.group[-3:] for group in ranking.groups] == [f"e {n}"[-3:] for n in range(49, -1, -1)] + [
        "ue)"
    ]
    assert [panel.title for panel in figure.panels[-2:]] == [f"{HOSTILE} state 39", "(no value)"]
    assert "Not drawn: 39 smaller groups, with 18,564 posts." in figure.note
    for canvas in (
        figure.draw(350),
        figure.draw(710),
        ranking.draw(350),
        ranking.draw(710),
    ):
        for mark in canvas.marks:
            if isinstance(mark, Box | Dot | Text):
                reach = (
                    text_width(mark.text, mark.size) if isinstance(mark, Text) and mark.ha == "left" else 0
                )
                assert 0 <= mark.x <= canvas.width - reach
                assert 0 <= mark.y <= canvas.height


def test_rare_shares_keep_two_digits():
    assert list(map(share, [0, 0.00046, 0.00996, 0.1234, 0.9999, 1])) == [
        "0%",
        "0.046%",
        "1.0%",
        "12.3%",
        ">99.9%",
        "100.0%",
    ]
    assert list(map(points, [-0.0025, 0.013])) == ["−0.25", "+1.3"]
