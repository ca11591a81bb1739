"""The explorer's answers, against `wordtide posts`, the query's SQL, the study's tables and plain loops."""

import csv
import io
import random
import re
from collections import Counter, defaultdict
from math import log2

import numpy as np
import polars as pl
import pytest
from helpers.mixed_study import GAP, WORDS, Asker, mixed_study
from helpers.studies import make, write_study
from polars.testing import assert_frame_equal

from wordtide.core.errors import UserError
from wordtide.explorer.reading import wording
from wordtide.explorer.reading.index import index_of
from wordtide.explorer.reading.search import Search
from wordtide.explorer.reading.selecting import terms_of
from wordtide.ingest.query.tree import typed
from wordtide.report.posts.finder import matching

pytestmark = pytest.mark.slow
ODD_QUERIES = [
    *[
        "mask",
        "mask*",
        "the",
        "@nurse",
        "#MaskUp",
        "biden",
        "white_house",
        "año",
        "ano",
        "méxico",
        "polit*",
        "Lehrer*innen",
        "straße",
        "inflation",
    ],
    *[
        "$tsla",
        "tsla",
        "😷",
        "מסכה",
        "الكمامة",
        "マスク",
        "東京に",
        "U.S.",
        "9/11",
        "covid-19",
        "covid",
        "nowhere",
    ],
    '"the mask*"',
    '"ha ha"',
    '"piano violin"',
    "piano NEAR/5 violin",
    "mask NEAR/0 mask",
    "NOT NOT mask",
    "mask OR NOT the",
    "wear PRE/2 mask",
    '"the mask" W/3 (river OR "of the" OR b*)',
    "mask vaccine OR river NOT bank",
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return mixed_study(tmp_path_factory.mktemp("mixed"))


@pytest.fixture(scope="module")
def posts(ask):
    return ask.sql("FROM tokens WHERE NOT contains(wording, ' bread ') ORDER BY posted_at").to_dicts()


def random_query(draw, depth=2):
    def term():
        words = draw.choices([word for word in WORDS if word not in ("and", "not")], k=2)
        return draw.choice([words[0], words[0][:3] + "*", '"{} {}"'.format(*words)])

    if not depth:
        return draw.choice([term(), f"({term()} NEAR/{draw.randrange(4)}{draw.choice(['', 'f'])} {term()})"])
    return draw.choice(["({} AND {})", "({} OR {})", "({} AND (NOT {}))"]).format(
        *(random_query(draw, draw.randrange(depth)) for _ in range(2))
    )


def test_a_query_finds_the_posts_that_its_sql_finds(ask, monkeypatch):
    monkeypatch.setattr(wording, "_TOKENS_AT_ONCE", 3000)
    draw, index = random.Random(1), index_of(ask.snapshot)
    queries = [*ODD_QUERIES, *(random_query(draw) for _ in range(15))]
    conditions = ", ".join(
        f"{matching(ask.snapshot.study, query)} AS _{n}" for n, query in enumerate(queries)
    )
    expected = index.aligned(
        ask.sql(f"SELECT md5_number_lower(source || ' ' || post_id) AS key, {conditions} FROM tokens")
    )
    every, few = np.ones(len(index), bool), np.arange(len(index)) % 9 == 0
    for query, column in zip(queries, expected, strict=True):
        tree = terms_of(ask.snapshot).query(query)
        search = Search(index.wording, [tree])
        assert search.posts(every).tolist() == column.to_list(), query
        assert search.posts(few).tolist() == (column.to_numpy() & few).tolist(), query
        assert terms_of(ask.snapshot).query(typed(tree)) == tree
    unfound = [query for query, column in zip(ODD_QUERIES, expected, strict=False) if not column.any()]
    assert unfound == ["covid", "nowhere", '"piano violin"', "piano NEAR/5 violin"]


@pytest.mark.parametrize(
    "selection",
    [
        {
            "query": "mask*",
            "where": ["party=d", "party=", "community=town1"],
            "from": "2021-03-04",
            "to": "2021-03-15",
        },
        {"slice": "bread", "query": "NOT river"},
        {"measure": "masks", "query": "wear"},
        {"pair": ["wear", "mask"], "where": ["party=R"]},
    ],
)
def test_every_answer_counts_the_posts_that_the_command_lists(ask, selection):
    listed = [row["post_id"] for row in ask.listed(selection)]
    assert len(listed) > 3
    assert [
        row["post_id"] for row in ask("posts", selection=selection, order="time", limit=500)["rows"]
    ] == listed
    trend = ask("trend", selection=selection, by="party")
    assert trend["posts"] == ask("concordance", selection=selection)["posts"] == len(listed)
    assert sum(point["posts"] for group in trend["groups"] for point in group["points"] if point) == len(
        listed
    )


def test_the_demos_themes_domains_and_bursts_count_as_the_command_does(finished_demo):
    ask = Asker(finished_demo.folder)
    [(burst, marker)] = ask.sql(
        "SELECT slice, word FROM burst_terms WHERE place = 1 ORDER BY slice LIMIT 1"
    ).rows()
    seed = ask("overview")["seeds"][0]
    for selection in [
        {"theme": 1, "query": "w*"},
        {"domain": seed, "from": "2024-03-01"},
        {"marker": marker, "slice": burst, "query": "NOT w*"},
        {"with-seed": True, "query": "river"},
    ]:
        trend = ask("trend", selection=selection, by="source")
        assert 0 < trend["posts"] == len(ask.listed(selection)) < trend["of"]
        assert ask("concordance", selection=selection, fold=False)["lines"] >= trend["posts"]


def test_posts_come_in_the_commands_random_order_with_their_variables(ask):
    rows = ask("posts", selection={"query": "river"}, limit=5)["rows"]
    drawn = {row["post_id"]: row for row in ask.listed({"query": "river"}, "--sample", 5)}
    assert {row["post_id"]: row["variables"].get("party") for row in rows} == {
        post_id: row["party"] for post_id, row in drawn.items()
    }
    assert ask("posts", selection={"query": "river"}, offset=3, limit=2)["rows"] == rows[3:]


@pytest.mark.parametrize("by", [None, "party"])
def test_a_trend_equals_the_shares_of_its_query_kept_as_a_measure(ask, by):
    trend = ask("trend", selection={"query": "mask* OR vaccine"}, by=by, intervals=True)
    found = [
        (group["value"], first, *(point[name] for name in ("of", "posts", "share", "low", "high")))
        for group in trend["groups"]
        for first, point in [
            (None, group),
            *zip((one["first_day"] for one in trend["periods"]), group["points"], strict=True),
        ]
        if point
    ]
    stored = ask.sql("FROM measure_shares WHERE measure = 'masks'").filter(pl.col("variable").eq_missing(by))
    stored = stored.select("value", "period", "posts", "matching", "share", "low", "high")
    assert_frame_equal(
        pl.DataFrame(found, stored.schema, orient="row"), stored, check_row_order=False, rel_tol=1e-9
    )


def test_a_day_that_was_not_collected_is_a_gap_and_a_day_without_the_word_is_zero(ask):
    daily = ask("trend", selection={"query": "biden"}, every="day")
    points = dict(
        zip((one["first_day"] for one in daily["periods"]), daily["groups"][0]["points"], strict=True)
    )
    assert points.pop(GAP) is None
    assert Counter(point["posts"] for point in points.values()) == {0: 19, 1: 1}
    assert daily["notes"] == ["Nothing was collected on 10 Mar 2021. Counts are missing or too low there."]
    assert [one["is_partial"] for one in ask("trend", every="week")["periods"]] == [False, True, False]


def test_a_day_with_no_posts_to_count_among_is_zero_and_has_no_share(ask):
    daily = ask("trend", selection={"query": "river", "where": ["party="]}, every="day")
    points = [point for point in daily["groups"][0]["points"] if not (point and point["of"])]
    assert len(points) > 3
    assert points.count(None) == (daily["periods"][0]["first_day"] < GAP < daily["periods"][-1]["last_day"])
    assert {(point["posts"], point["share"]) for point in points if point} == {(0, None)}


def test_a_share_is_of_the_same_selection_without_its_narrowest_part(ask, posts):
    of_party = sum('"D"' in (post["variables"] or "") for post in posts)
    for selection, told, among in [
        ({"query": "river", "where": ["party=D"]}, "all posts with party D", of_party),
        ({"measure": "masks", "where": ["party=D"]}, "all posts with party D", of_party),
        ({"where": ["party=D"]}, "all posts", len(posts)),
    ]:
        trend = ask("trend", selection=selection)
        assert (trend["share_of"], trend["of"]) == (f"{told} within the study's query", among)
    # The study leaves these posts out, so they are no share of its own.
    assert ask("trend", selection={"slice": "bread"})["share"] == 1


def test_a_sample_of_days_has_months_and_no_zeros_and_every_group_is_reached(tmp_path):
    months, towns = (1, 2, 3, 5, 6, 7), [f"town{number:02}" for number in range(15)]
    rows = [
        {
            "time": f"2021-{month:02}-01T12:00:00Z",
            "community": town,
            "text": "otter" if post <= size else "heron",
        }
        for month in months
        for size, town in enumerate(towns)
        for post in range(15)
    ]
    make(write_study(tmp_path, [row | {"id": place} for place, row in enumerate(rows)]), "measure_shares")
    ask, asked = Asker(tmp_path), {"selection": {"query": "otter"}}
    trend = ask("trend", **asked)
    assert (trend["every"], trend["notes"][0][:23]) == ("month", "The posts look sampled.")
    counts = [point and point["posts"] for point in trend["groups"][0]["points"]]
    assert counts == [120 if month in months else None for month in range(1, 8)]
    daily = ask("trend", **asked, every="day")["groups"][0]["points"]
    assert [point["posts"] for point in daily if point] == [120] * len(months)

    expected = [(town, 6 * (size + 1), 90) for size, town in enumerate(towns)][::-1]
    pages = [ask("trend", **asked, by="community", offset=offset, intervals=True) for offset in (0, 12)]
    groups = [group for page in pages for group in page["groups"]]
    assert [(group["value"], group["posts"], group["of"]) for group in groups] == expected
    saved = pl.read_csv(ask("csv", of="groups", asked=asked | {"by": "community"})["text"].encode())
    assert saved["value", "posts", "of"].rows() == expected
    assert saved["low"].to_list() == pytest.approx([group["low"] for group in groups])


def test_a_selection_with_no_posts_has_empty_answers(ask):
    for selection in ({"query": "nowhere"}, {"query": "river", "from": "2030-01-01"}):
        assert ask("trend", selection=selection, by="party", intervals=True)["posts"] == 0
        assert ask("concordance", selection=selection, sort="hit")["rows"] == []
        assert (
            ask("collocates", selection=selection)["rows"] == ask("posts", selection=selection)["rows"] == []
        )
        assert ask("compare", a=selection, b={"query": "piano"})["words"] == {"a": [], "b": []}
        assert ask("csv", of="concordance", asked={"selection": selection})["rows"] == 0


def marked(row, spans):
    units = row["text"].encode("utf-16-le")
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


@pytest.mark.parametrize(
    ("query", "marks"),
    [
        ("mask AND please AND NOT river", ["MASK", "please"]),
        ("mask AND rules", ["mask", "rules", "mask"]),
        ("biden AND white_house", ["Biden’s", "Biden's", "Biden", "White House"]),
        ("año OR méxico", ["año", "México", "Mexico"]),
        ("Lehrer:innen OR strasse", ["Lehrer*innen", "LehrerInnen", "Straße"]),
        ("economie", ["économie"]),
        ("$tsla mask", ["$TSLA", "ＭＡＳＫ"]),
        ("מסכה", ["מַסֵּכָה"]),
        ("マスク 東京に", ["マスク", "東京に"]),
        ('"ha ha" U.S.', ["ha ha", "ha ha", "U.S"]),
        ("bell mask bank", ["bell", "mask", "bank"]),
        ("biden NEAR/0 plan", ["Biden’s", "plan"]),
        ("violin OR (piano AND nowhere)", ["violin"]),
    ],
)
def test_marks_lie_on_the_words_as_they_were_written(ask, query, marks):
    [row] = ask("posts", selection={"query": query})["rows"]
    assert marked(row, row["marks"]) == marks


def test_a_line_is_a_stretch_of_its_post_in_the_direction_of_its_script(ask):
    [line] = ask("concordance", selection={"query": "الكمامة"})["rows"]
    assert (line["left"], line["hit"], line["right"]) == ("@who يجب ارتداء ", "الكِمامة", " في المدرسة")
    assert (line["dir"], marked(line, [line["at"]])) == ("rtl", [line["hit"]])


@pytest.mark.parametrize("sort", ["left", "right", "hit", "time", "author"])
def test_a_concordance_is_sorted_over_all_its_hits(ask, posts, sort):
    def alphabet(tokens):
        own = [*tokens[: tokens.index("|")], *[""] * 3][:3]
        return [(not token, not token[:1].isalpha(), token) for token in own]

    keys = defaultdict(list)
    for post in posts:
        tokens = ["|", *post["wording"].split(), "|"]
        for place in (place for place, token in enumerate(tokens) if token.startswith("school")):
            sides = {"left": tokens[place - 1 :: -1], "right": tokens[place + 1 :], "hit": tokens[place:]}
            other = {"time": post["posted_at"], "author": (post["author"], post["posted_at"])}
            keys[post["post_id"]].append(alphabet(sides[sort]) if sort in sides else other[sort])
    asked = {"selection": {"query": "school*"}, "sort": sort, "fold": False}
    whole = ask("concordance", **asked, limit=500)
    assert whole["hits"] == whole["lines"] == sum(map(len, keys.values())) > 200
    places = {post: sorted(row["at"] for row in whole["rows"] if row["post_id"] == post) for post in keys}
    found = [keys[row["post_id"]][places[row["post_id"]].index(row["at"])] for row in whole["rows"]]
    assert found == sorted(found)
    assert ask("concordance", **asked, offset=100, limit=7)["rows"] == whole["rows"][100:107]


def test_forms_are_counted_and_open_their_own_posts(ask, posts):
    uses = Counter(token for post in posts for token in post["wording"].split() if token.startswith("mask"))
    forms = ask("concordance", selection={"query": "mask*"})["forms"]
    assert {form["form"]: form["hits"] for form in forms} == uses
    assert len(ask.listed(forms[0]["selection"])) == forms[0]["posts"]


def test_copies_and_a_signature_fold_into_one_line(ask, posts):
    for query in ("giveaway", "lighthouse", "subscribe"):
        copies = sum(f" {query} " in post["wording"] for post in posts)
        found = ask("concordance", selection={"query": query})
        assert (found["hits"], [row["copies"] for row in found["rows"]]) == (copies, [copies])
        assert ask("concordance", selection={"query": query}, fold=False)["lines"] == copies > 5


def test_a_post_that_no_word_found_gets_one_line(ask, posts):
    found = ask("concordance", selection={"query": "NOT the"}, fold=False)
    assert (found["hits"], found["lines"]) == (0, sum(" the " not in post["wording"] for post in posts))
    assert {(row["hit"], len(row["marks"])) for row in found["rows"]} == {("", 0)}


@pytest.mark.parametrize("side", ["both", "left"])
def test_collocates_equal_a_plain_loop(ask, posts, side):
    forms = dict(ask.sql("SELECT form, word FROM word_forms WHERE kind = 'form'").rows())

    def words(text):
        return {forms.get(token, token) for token in text.split()}

    texts = {re.sub(r" (@\S+|\|)", "", post["wording"]): post["wording"] for post in reversed(posts)}.values()
    near = rf"(?=((?: [^ |]+){{0,3}}) drizzle((?: [^ |]+){{0,{3 if side == 'both' else 0}}}))"
    beside = [words(" ".join(map(" ".join, re.findall(near, text)))) for text in texts if " drizzle " in text]
    together, alone = (
        Counter(word for held in some for word in held) for some in (beside, map(words, texts))
    )
    found = ask("collocates", selection={"query": "drizzle"}, window=3, side=side)
    assert found["texts"] == len(beside)
    assert found["rows"][0]["word"] == "umbrella"
    for row in found["rows"]:
        assert row["texts"] == together[row["word"]]
        assert row["log_dice"] == pytest.approx(
            14 + log2(2 * row["texts"] / (len(beside) + alone[row["word"]]))
        )
    assert not {row["word"] for row in found["rows"]} & {"the", "of", "2021", "@nurse", "drizzle"}
    assert len(ask.listed(found["rows"][-1]["selection"])) == found["rows"][-1]["posts"]


def test_a_bot_copies_and_a_signature_make_no_collocates(ask):
    words = [row["word"] for row in ask("collocates", selection={"query": "umbrella"})["rows"]]
    assert words[0] == "drizzle"
    assert not {"casino", "giveaway"} & set(words)
    assert ask("collocates", selection={"query": "lighthouse"})["rows"] == []


def test_a_word_of_a_signature_is_told_as_such_and_has_no_collocate_in_more_texts_than_itself(ask, posts):
    signed = sum(" subscribe " in post["wording"] for post in posts)
    either = signed + sum(" drizzle " in post["wording"] for post in posts)
    notes = [
        ask("trend", selection={"query": query})["notes"] for query in ("subscribe OR drizzle", "drizzle")
    ]
    [[told], []] = ([note for note in own if "template" in note] for own in notes)
    assert told.startswith(
        f"In {signed} of these posts ({signed / either:.0%}), the match is part of a template"
    )
    near = ask("collocates", selection={"query": "subscribe"}, window=14)
    assert (near["texts"], near["rows"]) == (1, [])


def test_a_phrase_is_one_collocate_unless_it_takes_in_the_hit(ask):
    [row] = ask("collocates", selection={"query": "envoy"}, window=2)["rows"]
    assert (row["word"], row["texts"], row["posts"], row["log_dice"]) == (
        "white_house",
        3,
        3,
        14 + log2(6 / 7),
    )
    near = ask("collocates", selection={"query": "white"}, window=1, side="right")["rows"]
    assert [(row["word"], row["texts"]) for row in near] == [("house", 4)]


def test_a_collocate_of_a_query_with_unspoken_ands_opens_its_posts(ask):
    row = ask("collocates", selection={"query": "river bank OR umbrella NOT casino"}, side="right")["rows"][0]
    assert len(ask.listed(row["selection"])) == row["posts"] >= row["texts"]


def test_a_comparison_equals_the_studys_own_and_finds_what_was_planted(ask):
    asked = {"a": {"where": ["party=D"]}, "b": {"slice": "R"}}
    table = pl.read_csv(ask("csv", of="compare", asked=asked)["text"].encode())
    stored = ask.sql(
        "SELECT word, weight_a AS a, weight_b AS b, p, q FROM word_deltas WHERE comparison = 'parties'"
    )
    assert_frame_equal(table.select(stored.columns), stored, check_row_order=False, rel_tol=1e-9)
    found = ask("compare", **asked)
    [row] = found["words"]["b"]
    assert (row["word"], row["a"], found["relation"]) == ("tariff", 0, "apart")
    assert len(ask.listed(row["selection_b"])) == row["posts_b"]


def test_posts_in_both_and_the_queries_own_words_tell_nothing_apart(ask, posts):
    def holding(*words):
        return sum(all(f" {word} " in post["wording"] for word in words) for post in posts)

    found = ask("compare", a={"query": "river"}, b={"query": "rain*"})
    assert (found["relation"], found["overlap"]) == ("overlap", holding("river", "rain"))
    assert found["a"]["tested"] == holding("river") - found["overlap"]
    assert (sorted(found["set_aside"]), found["significant"]) == (["rain", "river"], 0)
    within = ask("compare", a={"where": ["party=R"]}, b={})
    [row] = within["words"]["a"]
    assert (within["relation"], row["word"], row["a"], row["b"]) == ("a_in_b", "tariff", holding("tariff"), 0)
    assert ask("compare", a={"slice": "D"}, b={"where": ["party=D"]})["relation"] == "same"


@pytest.mark.parametrize(("table", "column"), [("posts", "text"), ("concordance", "left")])
def test_a_file_has_every_row_and_no_formula(ask, posts, table, column):
    asked = {"selection": {"query": '"mask"'}, "limit": 1} | (
        {"fold": False} if table == "concordance" else {}
    )
    file = ask("csv", of=table, asked=asked)
    rows = list(csv.DictReader(io.StringIO(file["text"].removeprefix("\ufeff"), newline="")))
    uses = [post["wording"].split().count("mask") for post in posts]
    assert len(rows) == file["rows"] == sum(uses if table == "concordance" else map(bool, uses))
    assert [row[column][:3] for row in rows if "HYPERLINK" in row[column]] == ["'=H"]
    assert file["name"] == f"mask-{table}.csv"


def test_the_overview_counts_what_the_study_counts(ask, posts):
    found = ask("overview")
    assert (found["posts"], found["authors"]) == (len(posts), 41)
    [towns] = (variable["values"] for variable in found["variables"] if variable["name"] == "community")
    assert {town["value"]: town["posts"] for town in towns} == Counter(post["community"] for post in posts)
    assert all(ask("trend", selection={"query": query})["posts"] for query in found["suggestions"][:2])


@pytest.mark.parametrize(
    ("name", "asked", "told"),
    [
        ("trend", {"by": "partie"}, "no variable 'partie'. Did you mean"),
        ("concordance", {"selection": {"query": "mask AND"}}, "a word is missing"),
        ("collocates", {"window": 21}, "window: Input should be less"),
        ("csv", {"of": "posts", "asked": {"sort": "left"}}, "sort: Extra inputs"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ask, name, asked, told):
    with pytest.raises(UserError, match=told):
        ask(name, **asked)


def test_more_hits_than_there_is_room_for_are_refused(ask):
    index = index_of(ask.snapshot)
    with pytest.raises(UserError, match="over 10 hits"):
        Search(index.wording, [terms_of(ask.snapshot).query("the")]).hits(np.ones(len(index), bool), 10)
