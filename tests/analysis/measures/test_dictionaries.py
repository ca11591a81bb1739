"""Dictionaries as their files have them, and what they find. All entries are invented."""

import random
from fnmatch import fnmatchcase

import polars as pl
import pytest

from wordtide.analysis.measures.categories import category_definitions
from wordtide.analysis.measures.dictionary import Dictionary, Entry
from wordtide.analysis.measures.lookup import Lookup
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.ingest.words.tokenizer import tokenize
from wordtide.resources.dictionaries import dictionaries
from wordtide.settings import parse_settings

DIC = "%\n1\tus\n2\tfood\n3\tfear\n%\nwe\t1\ncafé*\t2\ncrème brûlée\t2\npanic*\t3\nour fears\t1\t3\n"
DICX = "DicTerm,us,food,fear\nwe,X,,\ncafé*,,X,\ncrème brûlée,,X,\npanic*,,,X\nour fears,X,,X\n"
YAML = "us: [we, our fears]\nfood:\n  - café*\n  - crème brûlée\nfear:\n  - panic*\n  - our fears\n"
TEXTS = {
    "We panicked": "fear us",
    "two CAFÉS": "food",
    "a crème brûlée": "food",
    "our fears": "fear us",
    "weather, our cafe": "",
}


def study_with(folder, content, name="words.dic", **keys):
    if not isinstance(content, dict):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    measure = {"dictionary": content if isinstance(content, dict) else name} | keys
    return Study(folder, parse_settings({"sources": {"a": {"paths": ["a.csv"]}}, "measures": {"d": measure}}))


def read(*arguments, **keys):
    return dictionaries(study_with(*arguments, **keys))["d"]


def in_wordings(dictionary, wordings):
    lists = Lookup(dictionary, "careful").categories_in(pl.Series(wordings), list(dictionary.categories))
    return [" ".join(sorted(names)) for names in lists]


def assert_finds(dictionary, expected):
    wordings = " " + tokenize(pl.Series(list(expected))).list.join(" ") + " "
    assert dict(zip(expected, in_wordings(dictionary, wordings), strict=True)) == expected


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (DIC, "words.dic"),
        (DIC.replace("\t", " "), "words.dic"),
        (DIC.replace("\n", "\r\n").encode("utf-8-sig"), "words.dic"),
        (DIC.replace("\n", "\r"), "words.dic"),
        (DIC.replace("\n", "\t\t\n\n").encode("utf-16"), "words.txt"),
        (DIC.replace("\t", ";").replace("\n", ";;\n"), "words.csv"),
        (DIC.replace("\t", ","), "words.csv"),
        (DIC.encode("cp1252"), "words.dic"),
        ("Our own words, 2020\n" + DIC.replace("\t1", "\t01").replace("panic", "PANIC"), "words.dic"),
        (DICX, "words.dicx"),
        (DICX.replace(",", ";").replace("X", "1").encode("cp1252"), "words.csv"),
        (YAML, "words.yml"),
        (YAML.replace("\n", "\r\n").encode("utf-8-sig"), "words.txt"),
        ({"us": ["we", "our fears"], "food": ["café*", "crème_brûlée"], "fear": ["panic*", "our fears"]}, ""),
    ],
    ids=range(14),
)
def test_each_layout_finds_the_same(tmp_path, content, name):
    assert_finds(read(tmp_path, content, name), TEXTS)


def test_a_guessed_encoding_is_told_and_can_be_named(tmp_path):
    content = "%\n1\tgłos\n%\nżałoba\t1\n".encode("iso-8859-2")
    assert "name that under `encoding`" in read(tmp_path, content).notes[0]
    named = read(tmp_path, content, encoding="iso-8859-2")
    assert not named.notes
    assert_finds(named, {"Żałoba": "głos"})


def test_liwc_counts_a_word_under_one_entry_and_quanteda_under_all(tmp_path):
    lists = {"stem": ["hero*"], "longer": ["heroi*"], "word": ["heroin"], "phrase": ["my hero"], "me": ["my"]}
    dic = "\n".join(["%", *(f"{n}\t{name}" for n, name in enumerate(lists)), "%"])
    dic += "".join(f"\n{text}\t{n}" for n, [text] in enumerate(lists.values()))
    assert_finds(
        read(tmp_path, dic), {"heroes": "stem", "heroic": "longer", "heroin": "word", "my hero": "phrase"}
    )
    assert_finds(read(tmp_path, dic, categories=["Stem"]), {"heroes": "stem", "heroin": "", "my hero": ""})
    assert_finds(read(tmp_path, lists), {"heroin": "longer stem word", "my hero": "me phrase stem"})


@pytest.mark.parametrize("gap", ["\t", " "])
def test_the_conditions_of_2007(tmp_path, gap):
    dic = "%\n2|pronoun\n5|wish\n6|warm\n7|filler\n8|vague\n9|any\n%\ni|2\nwould|5\n"
    dic += "like|(02 5)6/7|9\nkind|<of>8/6\nwell|(2)6|<then>7\n"
    expected = {
        "I like": "any pronoun warm",
        "would like": "any warm wish",
        "like, I": "any filler pronoun",
        "kind of": "vague",
        "kind": "warm",
        "of kind words": "warm",
        "I well then": "filler pronoun warm",
        "well": "",
    }
    assert_finds(read(tmp_path, dic.replace("|", gap)), expected)


def test_the_nested_categories_and_contexts_of_2015(tmp_path):
    dic = (
        "%\n1\taffect (Affect)\n\t2\tposemo (Positive Emotions)\n3\tconcerns (Personal Concerns)\n"
        "\t4\twork (Work)\n\t\t5\tpay (Pay)\n53\tdiscrep (Discrepancies)\n6\tcompare (Comparisons)\n7\tunused\n%\n"
        "glad\t1\t2\nwage*\t5\nwould\t53\nlike\t6\n(did not) like\t2\n(53) like*\t1\t2\nglad (of)\t6\n(:\t2\n"
        "covid 19\t4\t99\n"
    )
    dictionary = read(tmp_path, dic)
    assert dictionary.categories == ("affect", "posemo", "concerns", "work", "pay", "discrep", "compare")
    assert dictionary.notes == ("Its entries name 1 number that no category has: 99.",)
    expected = {
        "glad": "affect posemo",
        "glad of it": "compare",
        "wages": "concerns pay",
        "covid 19": "concerns work",
        "did not like": "posemo",
        "not like": "compare",
        "would like": "affect discrep posemo",
    }
    assert_finds(dictionary, expected)
    assert in_wordings(dictionary, [" would | like ", " did not ", " like ", " covid | 19 "]) == [
        "compare discrep",
        "",
        "compare",
        "",
    ]


def test_yaml_keeps_its_words_as_text_and_a_parent_has_its_childrens(tmp_path):
    yaml = (
        "NO: [no, on, 911, 007, null, 1.50]\nUS:\n  MA: Boston\n  New York: [new york*, '*hattan']\n"
        "  '': Washington DC\nEU:\n  - brussels\n  - FR: ['par?s']\nempty:\nNO: [oslo]\n"
    )
    dictionary = read(tmp_path, yaml, "places.yml")
    assert dictionary.categories == ("NO", "US", "US.MA", "US.New_York", "EU", "EU.FR")
    expected = dict.fromkeys(["No", "on", "call 911", "007", "null", "1.50", "Oslo"], "NO") | {
        "false true 7 1.5 pars york": "",
        "Boston": "US US.MA",
        "New Yorkers in Manhattan": "US US.New_York",
        "Washington, DC": "US",
        "Paris": "EU EU.FR",
    }
    assert_finds(dictionary, expected)


def test_entries_are_spelled_as_posts_are_and_never_lose_the_sign_that_tells_them(tmp_path):
    lists = {
        "found": [
            "DON’T",
            "U.S.",
            "#MeToo",
            "anti-*",
            "Straße",
            "ワクチン*",
            "😀*",
            "@cdc*",
            "$tsla",
            "b/c",
            "Mr.",
        ],
        "signs": [":p", "<3", "c++", "#*", "*", "w/", "100%", "'cause"],
        "some": [":)", "smile"],
    }
    found = [
        "don't",
        "the U.S. is",
        "metoo",
        "anti-vax",
        "STRASSE",
        "ワクチンを",
        "😀",
        "@CDCgov",
        "$TSLA",
        "b/c",
    ]
    study = study_with(tmp_path, lists)
    assert_finds(
        dictionaries(study)["d"], dict.fromkeys([*found, "mr x"], "found") | {"p 3 c w 100 cause anti": ""}
    )
    _, signs, some = category_definitions(study.settings, dictionaries(study))
    assert (signs.one_in, some.one_in) == (None, 1)
    assert some.notice.startswith("Of its 2 entries, 1 cannot be found")


def looked_up_in_a_loop(entries, tokens, is_exclusive):
    def order(entry):
        text = entry.text
        return -len(text.split()), "*" in text or "?" in text, text[0] == "*", -len(text.replace("*", ""))

    found, place = set(), 0
    while place < len(tokens):
        fitting = [
            entry
            for entry in entries
            if len(patterns := entry.text.split()) == len(own := tokens[place : place + len(patterns)])
            and "|" not in own
            and all(map(fnmatchcase, own, patterns))
        ]
        counted = sorted(fitting, key=order)[:1] if is_exclusive else fitting
        found.update(category for entry in counted for category in entry.categories)
        place += len(counted[0].text.split()) if is_exclusive and counted else 1
    return " ".join(sorted(found))


@pytest.mark.parametrize("is_exclusive", [True, False])
def test_random_dictionaries_find_what_a_plain_loop_does(is_exclusive):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("ab", k=rng.randint(1, 3)))

    def pattern():
        return rng.choice(["{}", "{}", "{}*", "*{}", "*{}*", "{}?", "a*{}"]).format(word())

    for _ in range(10):
        texts = dict.fromkeys(" ".join(pattern() for _ in range(rng.randint(1, 3))) for _ in range(15))
        entries = tuple(Entry(text, (f"c{number}", f"g{number % 3}")) for number, text in enumerate(texts))
        categories = tuple(sorted({category for entry in entries for category in entry.categories}))
        posts = [[word() if rng.random() < 0.9 else "|" for _ in range(rng.randint(0, 8))] for _ in range(60)]
        assert in_wordings(
            Dictionary(categories, entries, is_exclusive), [f" {' '.join(tokens)} " for tokens in posts]
        ) == [looked_up_in_a_loop(entries, tokens, is_exclusive) for tokens in posts]


@pytest.mark.parametrize(
    ("content", "name", "told"),
    [
        ("afraid\t1\n", "a.dic", "no line of `%`"),
        ("", "a.yml", "it is empty"),
        ("fear:\n", "a.yml", "no category with an entry"),
        ("%\n1\tfear\nafraid\t1\n", "a.dic", "does not end in a line of `%`"),
        ("%\nfear\n%\nafraid\t1\n", "a.dic", "line 2, 'fear', is no category"),
        ("%\n1\tfear\n1\tjoy\n%\n", "a.dic", "two categories have the number 1"),
        ("%\n1\tfear\n2\tfear\n%\n", "a.dic", "two categories are called 'fear'"),
        ("%\n1\tfear\n%\n\nafraid\tfear\n", "a.dic", "line 5 has 'fear' where the numbers"),
        ("%\n1 ill\n%\ncovid 19 1\n", "a.dic", "line 4, 19 may be a category or the end of the entry"),
        ("DicTerm,tone\nglad,3\nsad,-2\n", "a.dicx", "line 2 has '3' in place of an X"),
        ("fear,joy\nafraid,glad\n", "a.csv", "needs LIWC-22's layout"),
        ("fear:\n  - afraid\n  - *phobia\n", "a.yml", "near line 3.*'\\*phobia'"),
        ("tags:\n  - #metoo\n", "a.yml", "line 2 has a comment in place of an entry"),
        ("afraid\npanic\n", "a.txt", "line 1 has an entry under no category"),
        ("a: &own [x, *own]\n", "a.yml", "nests over 10 deep"),
        ("- " * 2000, "a.yml", "nests over 10 deep"),
        ({f"c{number}": "x" for number in range(301)}, "", "301 categories.*under `categories`"),
        ({"fear": "afraid, panic"}, "", "an entry of 'fear' has a comma"),
        ({"fear": []}, "", "category 'fear' is empty"),
    ],
    ids=range(19),
)
def test_a_broken_dictionary_is_refused_with_its_cause(tmp_path, content, name, told):
    with pytest.raises(UserError, match=f"The dictionary.* of measures.d cannot be used: .*{told}"):
        read(tmp_path, content, name)


def test_a_slip_in_a_name_gets_a_hint(tmp_path):
    with pytest.raises(UserError, match=r"no category 'feer'\. Did you mean 'fear'"):
        read(tmp_path, DIC, categories=["feer"])
    study = study_with(tmp_path, DIC)
    (tmp_path / "words.dic").rename(tmp_path / "word.dic")
    with pytest.raises(UserError, match=r"there is no file .* Did you mean 'word\.dic'"):
        dictionaries(study)
