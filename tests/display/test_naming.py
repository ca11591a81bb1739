import pytest

from wordtide.display.burst_terms import Term, naming_terms, telling_terms
from wordtide.display.naming import as_written, distinct, running_text


def marking(**posts: int) -> list[Term]:
    """Terms by their posts. Two underscores part a phrase's words."""
    return [
        Term("burst", place, "phrase" if "__" in term else "word", term.replace("__", " "), count, 1, 0, 9.0)
        for place, (term, count) in enumerate(posts.items())
    ]


def test_the_search_does_not_name_a_burst() -> None:
    found = marking(ebola=100, guinea=40, outbreak=40, virus=20, ebola__outbreak=38)
    telling = telling_terms(found, 100, may_hold_the_search=True)
    assert naming_terms(telling, 100, ["ebola"]) == ["guinea", "outbreak", "virus"]
    assert telling_terms(found, 100, may_hold_the_search=False) == found


def test_a_name_has_the_usual_phrase_and_no_word_twice() -> None:
    found = marking(articles=30, vote=30, voted=20, voting=9, senate=8, articles__of__impeachment=28)
    assert naming_terms(found, 100, []) == ["articles of impeachment", "vote", "senate"]


def test_a_term_repeats_only_one_that_holds_all_of_it() -> None:
    words = ["otto_warmbier", "warmbier", "north_korea", "south_korea", "korean", "olympics", "olympic"]
    assert distinct(words) == ["otto_warmbier", "north_korea", "south_korea", "olympics"]


@pytest.mark.parametrize(
    ("word", "posts", "written"),
    [
        ("west_africa", "Fear grows in West Africa|Aid for West Africa's clinics", "West Africa"),
        ("cdc", "says the CDC|write to the #CDC", "CDC"),
        ("metoo", "they wrote #MeToo|after #MeToo|more #metoo", "#MeToo"),
        ("nurse", "Nurse feels ill|Nurse is well. Nurse goes home|thank the nurse", "nurse"),
        (
            "ebola outbreak",
            "How Ebola Outbreak Began|Why Ebola Outbreak Grew|curb the Ebola outbreak",
            "Ebola outbreak",
        ),
        ("u.s", "left in the UPS depot", "u.s"),
        ("u.s", "cases in the U.S. rise", "U.S."),
        ("white_house", "", "white house"),
    ],
)
def test_a_word_has_the_capitals_that_it_has_within_sentences(word: str, posts: str, written: str) -> None:
    assert as_written(word, running_text(posts.split("|"))) == written
