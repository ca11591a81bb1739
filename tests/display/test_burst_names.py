import pytest

from wordtide.display.burst_names import as_written, telling_words


def test_a_burst_keeps_its_strongest_word_and_then_differs_from_the_last() -> None:
    marking = {
        "first": ["ebola", "guinea", "outbreak", "virus"],
        "second": ["ebola", "outbreak", "liberia", "experimental"],
        "third": ["ebola", "liberia"],
    }
    assert telling_words(marking) == {
        "first": ["ebola", "guinea", "outbreak"],
        "second": ["ebola", "liberia", "experimental"],
        "third": ["ebola", "liberia"],
    }


@pytest.mark.parametrize(
    ("word", "text", "written"),
    [
        ("west_africa", "Fear in West Africa\nAid for West Africa's clinics", "West Africa"),
        ("cdc", "says the CDC\nask the #CDC", "CDC"),
        ("nurse", "Nurse is ill\nNurse is well. Nurse goes home\nthe nurse", "nurse"),
        ("nurse", "Second Nurse Is Ill\nA Nurse Goes Home\nthe nurse", "nurse"),
        ("u.s", "in the UPS depot", "u.s"),
        ("white_house", "", "white house"),
    ],
)
def test_a_word_has_the_capitals_that_it_has_within_sentences(word: str, text: str, written: str) -> None:
    assert as_written(word, text) == written
