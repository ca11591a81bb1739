import re
import tomllib
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from helpers.small_study import (
    A_TO_B,
    CHANGES,
    DOMAINS,
    connect,
    data_of,
    delta,
    march,
    page,
    small_tables,
    study,
    text_of,
    typed,
    without,
)

from wordtide.analysis.cascade.settings import Review
from wordtide.display.reading import Reader
from wordtide.report.page import render_report
from wordtide.tables import TABLES

HOSTILE = '<img/src=//x>$a^$&amp;"\x1b\u202e🦊猫'
SPELLED_OUT = '<img/src=//x>$a^$&amp;"\\x1b\\u202e🦊猫'


@pytest.fixture(scope="module")
def html():
    return page(small_tables())


@pytest.mark.parametrize(
    "expected",
    [
        "| A | 3–4 Mar 2024 (2 days) | 120 | 60 | 9.5 | 80 | 3 Mar 2024 | burst-2024-03-03",
        "| B | 9–10 Mar 2024 (2 days) Still open: it may grow. | 250 | 125 | – | 150 |",
        "5 words in 2 subthemes, found in the bursts taken together (370 posts)",
        "may be here by chance: 1 of 5.",
        "1 3 words bank river rain 35% new 2 2 words inquiry 90% council No longer found 1 word weir",
        "| river, rain chosen | 180 | 90% | loan, fees | 18 | 9.0% Not shown: 1 small group with 2 texts.",
        "8 words, 3 communities, modularity 0.42",
        "Went on to level 2: 6 words 3 words bank, river, rain 3 words inquiry, council, today "
        "Left behind: 2 words 2 words loan, fees",
        "The cascade stopped at level 2: every group is about the seed. Of its 6 words, 1 was then taken out "
        "for keeping no company with the domain. That gives the domain's 5 words.",
        "3 words, 1 community, modularity 0.00 The last level: 3 words",
        "215 posts belong to it, and 43 of them do not have the seed.",
        "two of the words close together, would count 86.",
        "| river | 60 | 50 | 30 bank OR river",
        "| Other days 60 posts | The whole domain | 50% | 50% | 50% "
        "| 1 river, rain | 25% | 0% | 5.0% | 2 inquiry, council | 0% | 20% | 0%",
        "100 posts | Burst 9–10 Mar 2024 200 posts | river | 40% | 5.0% | inquiry | 0% | 30%",
        "The burst 3–4 Mar 2024 → The burst 9–10 Mar 2024 1 rose, 1 fell, of 3 pairs tested",
        "From the burst of 3–4 Mar 2024 120 posts, 100 distinct posts, 12 known authors",
        "Shares of distinct posts: a z-test.",
        "posts have 50% more words on average. Only a rise beyond what that could explain counts as change.",
        "▲ Rose | council + inquiry | 0 | 30 | 30* | 15 to 61 | | 0.012 | 0 → 9 "
        "| ▼ Fell | bank + river | 40 | 10 | 0.12 | 0.062 to 0.25 | | 0.012 | 7 → 9 Communities",
        "1 word rose inquiry 0% → 30% 1 word fell river 40% → 5.0%",
        "Within the domain of “bank” No reliable change in 1 pair tested.",
        "| forum | forum.csv | 1,436 | 1,430 | 4 | 0 | 0 | 2 | 0",
        "| forum.csv | 8 | bad time | river",
        "| bursts | 3–10 Mar 2024 | 370 | 300 | 28 | 3",
    ],
)
def test_the_page_says(html, expected):
    assert expected in text_of(html)


def test_intervals_are_drawn_on_a_log_scale_that_holds_them(html):
    assert "<span>1/100</span><span>1</span><span>100</span>" in html
    assert '<i style="left: 79.6%; right: 5.4%"></i><b style="left: 87.1%">' in html


def test_the_same_rows_in_any_order_give_the_same_bytes(html):
    assert page({name: rows[::-1] for name, rows in small_tables().items()}) == html


def test_every_link_leads_to_one_place_on_the_page(html):
    ids, links = re.findall(r' id="([^"]*)"', html), re.findall(r'<a href="([^"]*)"', html)
    assert len(ids) == len(set(ids))
    assert links
    assert set(links) <= {f"#{name}" for name in ids}


def test_nothing_is_loaded(html):
    assert "default-src 'none'" in unescape(html)
    assert not re.findall(r"https?:|src=|url\(|@import|fetch\(|innerHTML", html)


def test_no_absolute_path_is_shown(tmp_path):
    (tmp_path / "drop.txt").write_text("today")
    text = text_of(page(small_tables(source="/home/ada/x"), text={"drop": str(tmp_path / "drop.txt")}))
    assert "| …/x.csv |" in text
    assert 'drop = "…/drop.txt"' in text
    assert "/home/ada/forum.csv" not in text


@pytest.mark.filterwarnings("error")
def test_hostile_text_stays_text(html):
    def parsed(html):
        parser, tags, texts = HTMLParser(), set(), []
        parser.handle_starttag = lambda tag, attributes: tags.update(
            (tag, name) for name, _ in [("", ""), *attributes]
        )
        parser.handle_data = texts.append
        parser.feed(html)
        return tags, texts

    hostile = page(
        small_tables(river=HOSTILE, source=HOSTILE), title=HOSTILE, query=f'"{HOSTILE.replace(chr(34), "")}"'
    )
    tags, texts = parsed(hostile)
    assert tags == parsed(html)[0]
    assert not re.findall("[\x1b\u202e]", hostile)
    assert f"{SPELLED_OUT}: stability 100%, strength 55" in texts
    assert SPELLED_OUT in map(unescape, re.findall(r"<text[^>]*>([^<]*)</text>", hostile))


def test_the_paper_preset_shows_p_and_occurrences():
    text = text_of(page(small_tables(), preset="paper"))
    assert "| Occurrences | 3–4 Mar 2024 of 100 | 9–10 Mar 2024 of 200 |" in text
    assert "| p | Authors" in text
    assert "| 0.002 | 0 → 9" in text
    assert "The tests are not corrected for their number" in text


def test_the_review_lines_are_toml_with_the_present_choices():
    tables = small_tables()
    tables["domain_words"].append(("bank", "weir", 1, 0.0, 0.0, None, None, True))
    tables["domain_review"] = [("bank", "today", "dropped", "study.toml")]
    review = {"level": 2}
    html = page(tables, seeds=["#Bank"], domains={"#Bank": review})
    lines = unescape(re.sub(r"<[^>]*>", "", re.search(r"(?s)<pre>(.*?)</pre>", html)[1]))
    assert Review(**tomllib.loads(lines)["domains"]["#Bank"]) == Review(**review)
    assert '# sense = "loan"' in lines
    assert (
        "or by your review. Your review added 1 word from outside it. That gives the domain's 6"
        in text_of(html)
    )


def with_forms():
    return small_tables("river_bed") | {
        "word_forms": [
            ("river_bed", "river bed", "phrase", 50),
            ("river_bed", "river beds", "phrase", 9),
            ("river_bed", "riverbed's", "form", 1),
            ("bank", "banks", "form", 1200),
            ("bank", "bank's", "form", 3),
            ("unseen", "unseens", "form", 2),
        ],
        "phrases": [("river_bed", 60)],
    }


def test_forms_and_phrases_are_listed_and_searched_for_as_other_tools_need_them():
    html = page(with_forms())
    text = text_of(html)
    assert "river_bed 60" in text
    assert "bank + banks, bank's 1,203" in text
    assert 'bank OR banks OR "river bed" OR "river beds" ' in text
    lines = unescape(re.sub(r"<[^>]*>", "", re.search(r"(?s)<pre>(\[text].*?)</pre>", html)[1]))
    assert study(**tomllib.loads(lines)).settings.text.apart == ["river bed", "unseens"]
    assert data_of(html)["posts"]["forms"] == [
        ["bank", 2, [["banks", 1200], ["bank's", 3]]],
        ["river_bed", 3, [["river bed", 50], ["river beds", 9], ["riverbed's", 1]]],
    ]


def test_a_shared_page_has_phrases_and_no_form():
    html = render_report(study(), connect(with_forms()), sharing=True)
    assert 'bank OR "river bed" ' in text_of(html)
    assert re.findall("river beds|riverbed|unseen|bank&#39;s", html) == []


def test_a_post_is_marked_in_each_form_except_for_the_study_of_meaning():
    reader, post = Reader(study(), connect(with_forms())), "The Bank's river beds, banks and a bank"

    def marked(**options):
        return [
            text
            for text, is_marked in reader.excerpt(post, ["bank", "river", "river_bed"], **options).pieces
            if is_marked
        ]

    assert marked() == ["Bank's", "river beds", "banks", "bank"]
    assert marked(with_forms=False) == ["river", "bank"]


def test_a_study_of_one_day_with_no_seed_says_why_each_part_is_empty():
    tables = without("burst_slices", "import_rejects", *DOMAINS, *CHANGES)
    tables |= {"timeline": [(march(1), 3, None, None)], "daily_counts": [("forum", march(1), 3, 3)]}
    text = text_of(page(tables, seeds=[], cascade={"slice": "bursts"}))
    assert "No burst was found in 1 day. To set bursts" in text
    assert "This study has no seed, so it has no domain." in text
    assert "The words around a seed This study has no seed" in text
    assert "Nothing was compared, as the study has no burst." in text


def test_a_domain_of_one_word_without_a_burst():
    tables = without("burst_slices", "domain_edges", "subtheme_daily", *CHANGES)
    tables["domain_words"] = [("bank", "bank", 1, 1.0, 0.0, None, None, False)]
    tables["domain_daily"] = [("bank", march(1), None, 10, 0, 0, 0, 0)]
    text = text_of(page(tables, cascade={"slice": "bursts"}))
    assert "So the words that belong with a seed were sought in all posts." in text
    assert "The domain has none of the chosen sense's typical words" in text
    assert "No other word stayed in this domain, so there is no network to draw." in text
    assert "No post of the timeline belongs to this domain" in text


def test_no_reliable_change_is_an_answer():
    tables = without("word_deltas", "delta_communities")
    tables["ztest_deltas"] = tables["ztest_deltas"][2:]
    tables["change_tests"] = [(A_TO_B, "A z-test.", 3, 0, 0, 1, 0, 0)]
    text = text_of(page(tables))
    assert "No single word reliably sets one of these bursts apart." in text
    assert "No reliable change: no pair differs by more than chance allows." in text
    assert "No word rose reliably. No word fell reliably." in text


def many_bursts():
    days = [march(20 * number) for number in range(1, 41)]
    names = [f"burst-{day}" for day in days]
    compared = [(f"{a} vs {b}", a, b, "successive") for a, b in pairwise(names)]
    tables = without(*DOMAINS, *CHANGES)
    tables["burst_slices"] = [
        (f"burst-{day}", day, day, 100 + day.day, day, 100 + day.day, 9.0, False, False, None) for day in days
    ]
    tables["timeline"] = [
        (day, 100 + day.day if day in days else 9, 9.0, None) for day in map(march, range(820))
    ]
    tables["daily_counts"] = [("forum", day, posts, posts) for day, posts, *_ in tables["timeline"]]
    tables["slices"] += [(f"burst-{day}", "burst", day, day, 100 + day.day, "") for day in days]
    tables["slice_sizes"] += [(name, 100, 300, 0, 3) for name in names]
    tables["comparisons"] = compared
    tables["change_tests"] = [(name, "A z-test.", 3, 0, 0, 50, 50, 0) for name, *_ in compared]
    tables["ztest_deltas"] = [
        (name, "a", f"b{number}", *delta(4.0, 1, 30, 15.0)) for name, *_ in compared for number in range(50)
    ]
    return tables


def test_dozens_of_bursts_are_folded_and_capped():
    html = page(many_bursts(), seeds=[])
    assert html.count('<details class="comparison"') == 10
    assert len(html) < 400_000
    for expected in (
        "The table of 40 bursts",
        "| AN |",
        "29 more comparisons, in brief",
        "clearest 10 of 50",
    ):
        assert expected in text_of(html)


def test_without_bursts_the_domains_shares_open_the_posts_of_all_days():
    tables = without("burst_slices", *CHANGES)
    tables["domain_daily"] = [(seed, day, None, *rest) for seed, day, _, *rest in tables["domain_daily"]]
    opened = {typed(options) for *_, options, _ in data_of(page(tables))["posts"]["sides"]}
    assert {"--slice all --domain bank", "--slice all --domain bank --subtheme 1"} <= opened


def test_a_shared_page_explains_its_aliases_keeps_the_tests_counts_and_takes_no_review():
    tables, place = small_tables(), [it.name for it in TABLES["change_tests"].columns].index("risen")
    tables["change_tests"] = [
        (*row[:place], 7, *row[place + 1 :]) for row in tables["change_tests"]
    ]  # Six of the pairs that rose are not in the shared table.
    shared = render_report(study(pairs={"weight": "count"}), connect(tables), sharing=True)
    for expected in (
        "(word-17) for a word that fewer than 3 authors",
        "▲ Rose 1 of 7",
        "counting only the pairs that can be shared",
    ):
        assert expected in text_of(shared)
    assert "review.toml" not in text_of(shared)
    assert 'aria-label="Keep' not in shared
