import subprocess
import sys

import pytest
from helpers.small_study import A_TO_B, CHANGES, DOMAINS, lines, march, small_tables, without


def test_findings_of_a_small_study():
    assert lines(small_tables(), query="bank OR river") == [
        "Read 1,430 posts from 1 file, 1–10 Mar 2024. Left out 6 rows (duplicate: 4, bad time: 2). "
        "The query “bank OR river” matches 430 posts.",
        "2 bursts: 3–4 Mar 2024 (120 posts) and 9–10 Mar 2024 (250 posts, still open).",
        "The words that go with “bank” fall into 2 groups: “river” and “inquiry, council”. By their wording, "
        "215 posts seem to be on this subject, including 43 without “bank”. Its domain has 5 words, of which 1 may "
        "be there by chance. New since your review: rain.",
        "From the burst of 3–4 Mar 2024 to the burst of 9–10 Mar 2024, “inquiry” rose from 0% to 30% of the posts; "
        "“river” fell from 40% to 5.0%. In all, 2 words and 2 word pairs changed reliably. Copies count once.",
    ]


def test_a_change_in_collection_is_not_counted_as_a_burst():
    tables = without(*CHANGES)
    tables["burst_slices"] = [
        ("burst-2024-03-03", march(3), march(4), 120, march(3), 80, 9.5, False, False, "x entered")
    ]
    assert lines(tables, cascade={"slice": "bursts"})[1] == (
        "No burst was found, so the words that go with “bank” were sought in all posts. "
        "In only 10 days, an event that lasts throughout cannot show as one. "
        "Set aside: 1 rise that came from a change in collection."
    )


def test_missing_parts_give_their_reasons():
    assert lines(without("burst_slices", *DOMAINS, *CHANGES), seeds=[])[1:] == [
        "No burst was found. In only 10 days, an event that lasts throughout cannot show as one.",
        'No word is followed. To find the words that go with one, add seeds = ["word"] to study.toml.',
        "Nothing was compared: that takes two bursts, or a comparison in study.toml.",
    ]


@pytest.mark.parametrize(
    ("tested", "ending"),
    [
        (1200, "no word changed reliably (1,200 word pairs tested)."),
        (0, "no word was common enough to test."),
    ],
)
def test_no_change_is_told_from_no_test(tested, ending):
    tables = without("ztest_deltas", "word_deltas") | {"change_tests": [(A_TO_B, "", 3, 0, 0, tested, 0, 0)]}
    assert lines(tables)[-1].endswith(ending)


def test_uncorrected_tests_are_called_so():
    line = lines(small_tables(), preset="paper")[-1]
    assert "Some of this may be chance, as the tests are not corrected" in line
    assert "reliably" not in line


def test_pairs_are_told_where_no_single_word_changed():
    line = lines(without("word_deltas"))[-1]
    assert "“council” with “inquiry” rose from 0% to 15% of the posts; “bank” with “river” fell" in line
    assert "In all, 2 word pairs changed reliably." in line


def test_findings_load_no_slow_library():
    code = "import sys, wordtide.report.findings; print({'matplotlib', 'igraph', 'scipy', 'jinja2'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_query_with_a_hashtag_is_told_to_find_the_word_too():
    told = " ".join(lines(small_tables(), query="#bank"))
    assert "It finds a hashtag's word with or without the #." in told
