"""The intervals and tests on planted posts. benchmarks/share_scores.py has them on real ones."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from helpers.share_frames import MONDAY, date_tests, group_tests, grouped, posts_of, shares
from scipy.sparse import csr_array
from statsmodels.stats.proportion import proportion_confint

from wordtide.analysis.shares.clusters import NONE, Design
from wordtide.analysis.shares.differences import corrected
from wordtide.analysis.shares.groupings import unasked, with_larger_unit
from wordtide.analysis.shares.periods import default_every
from wordtide.analysis.shares.settings import MOST_TESTED

# Each measure is drawn anew, and so is a trial of its own.
TRIALS = 300


@pytest.fixture
def random():
    return np.random.default_rng(0)


def drawn(random, rates):
    """Yeses for each trial, given a chance for each post, or for each post and trial."""
    return random.random((len(rates), TRIALS)) < np.reshape(rates, (len(rates), -1))


def covered(rows, truth):
    return ((rows["low"] <= truth) & (truth <= rows["high"])).mean()


def found(tests):
    return (tests["p"] < 0.05).mean()


@pytest.mark.parametrize("yeses", [0, 1, 60, 200])
def test_independent_posts_get_the_interval_of_clopper_and_pearson(yeses):
    whole, _ = shares(posts_of(np.arange(200)), np.arange(200) < yeses)
    assert whole["low", "high"].row(0) == pytest.approx(
        proportion_confint(yeses, 200, method="beta"), abs=1e-3
    )


def test_the_variance_is_that_of_leaving_out_each_author_and_each_text(random):
    author, text, weight = random.integers(0, 9, 120), random.integers(0, 5, 120), random.random(120)
    values = random.normal(size=120) + author + 3 * text
    mean = np.average(values, weights=weight)

    def moves(clusters):
        return sum(
            (np.average(values[clusters != one], weights=weight[clusters != one]) - mean) ** 2
            for one in set(clusters)
        )

    design = Design(np.zeros(120, int), [author, text], weight)
    wanted = 8 / 9 * (moves(author) + moves(text) - moves(author * 5 + text))
    assert design.variances(csr_array(values[:, None])).item() == pytest.approx(wanted)


@pytest.mark.parametrize(
    "sizes", [[60] * 5, [600] + [10] * 60, list(range(1, 50))], ids=["few", "bot", "unequal"]
)
@pytest.mark.parametrize("truth", [0.02, 0.5, 0.98])
def test_intervals_hold_where_authors_differ(random, sizes, truth):
    author = np.repeat(np.arange(len(sizes)), sizes)
    rates = random.beta(30 * truth, 30 * (1 - truth), (len(sizes), TRIALS))
    assert covered(shares(posts_of(author), drawn(random, rates[author]))[0], truth) >= 0.92


def test_a_text_that_thousands_send_is_no_difference_and_a_real_one_is(random):
    side, text = np.arange(3000) % 2, np.arange(3000)
    text[1:1200:2] = 1
    posts = posts_of(np.arange(3000), text=text)
    tests = group_tests(posts, drawn(random, np.full(3000, 0.2))[text], grouped(side))
    assert found(tests) <= 0.05
    assert (
        found(group_tests(posts_of(np.arange(3000)), drawn(random, 0.2 + 0.08 * side), grouped(side))) > 0.95
    )


@pytest.mark.parametrize("cluster", ["author", "text"])
@pytest.mark.parametrize("size", [100, 1000])
def test_one_bot_or_template_is_no_difference_in_what_nobody_else_says(cluster, size):
    row = np.arange(40_000)
    is_sent = row < size
    codes = {"author": row // 10, "text": row}
    codes[cluster] = np.where(is_sent, 0, codes[cluster])
    tests = group_tests(posts_of(**codes), is_sent, grouped(row < 3000))
    assert tests["low"].item() < 0 < tests["difference"].item()


def test_a_bot_in_one_group_leaves_the_interval_of_another_narrow(random):
    author = np.concatenate([np.zeros(5000, int), 1 + np.arange(2000) % 200])
    group, yes = author > 20, drawn(random, np.where(author == 0, 1, 0.1))
    with_bot, without = (
        shares(posts_of(author), yes, grouped(group))[0],
        shares(posts_of(author[group]), yes[group])[0],
    )
    assert (
        with_bot.filter(value="001")["effective_posts"].median() > 0.6 * without["effective_posts"].median()
    )


def test_posts_without_an_author_are_not_one_authors(random):
    whole, _ = shares(posts_of(np.full(500, NONE)), random.random(500) < 0.3)
    assert whole["unit", "units", "effective_posts"].row(0) == ("text", 500, pytest.approx(499))


def test_the_threads_of_posts_without_authors_are_no_difference(random):
    side, day = np.arange(2400) % 2, np.arange(2400) // 120
    rates = random.beta(4, 16, (40, TRIALS))[2 * day + side]
    tests = group_tests(posts_of(np.full(2400, NONE), day), drawn(random, rates), grouped(side))
    assert found(tests) <= 0.07
    assert tests["unit", "units_a"].row(0) == ("day", 20)


def test_the_threads_of_a_community_are_no_difference_but_a_day_that_a_party_marks_is(random):
    side, day = np.arange(2400) % 2, np.arange(2400) // 120
    posts, rates = posts_of(np.arange(2400), day), random.beta(4, 16, (40, TRIALS))[2 * day + side]
    assert found(group_tests(posts, drawn(random, rates), grouped(side, name="community"))) <= 0.07
    assert group_tests(posts, (day == 7) & (side == 1), grouped(side, name="party"))["p"].item() < 0.001


def test_a_few_quiet_days_around_a_peak_hide_no_difference(random):
    side, day = np.arange(2400) % 2, (np.arange(2400) // 10).clip(max=12)
    tests = group_tests(posts_of(np.full(2400, NONE), day), drawn(random, 0.1 + 0.1 * side), grouped(side))
    assert found(tests) > 0.95


def test_posts_without_an_author_do_not_make_up_for_too_few_authors():
    row = np.arange(200)
    posts = posts_of(np.where(row % 10 == 0, NONE, np.where(row < 100, 100 + row % 2, row % 10)))
    variable = grouped(row >= 100)
    assert shares(posts, row % 3 == 0, variable)[0]["unit", "units"].rows() == [("author", 2), ("author", 9)]
    assert group_tests(posts, row % 3 == 0, variable)["p", "units_a", "units_b"].row(0) == (None, 2, 9)


def test_two_outlets_are_compared_as_they_are_but_two_a_side_are_too_few(random):
    outlet, day = np.arange(2000) % 4, np.arange(2000) // 100
    posts, yes = posts_of(outlet, day), random.random(2000) < 0.1 + 0.3 * (outlet % 2)
    assert group_tests(posts, yes, grouped(outlet))["p"][0] < 0.001
    assert group_tests(posts, yes, grouped(outlet % 2))["p", "untested"].row(0) == (
        None,
        "One side has only 2 authors, and a test needs 4 on each.",
    )


def test_a_lean_is_tested_by_its_states(random):
    state = np.repeat(np.arange(16), random.integers(30, 300, 16))
    posts, lean = posts_of(np.arange(len(state))), state % 2
    rates = random.beta(8, 32, (16, TRIALS))[state]
    yes = drawn(random, rates)
    assert found(group_tests(posts, yes, grouped(lean))) > 0.2
    tests = group_tests(posts, yes, grouped(lean, state))
    assert found(tests) <= 0.06
    assert tests["unit", "units_a", "units_b"].row(0) == ("state", 8, 8)
    assert covered(shares(posts, yes, grouped(lean, state))[0], 0.2) >= 0.93
    assert found(group_tests(posts, drawn(random, rates + 0.2 * lean[:, None]), grouped(lean, state))) > 0.8


def test_groups_that_cover_other_days_do_not_differ_for_that(random):
    day = np.arange(4000) // 100
    side = random.random(4000) < np.where(day < 20, 0.1, 0.9)
    posts, yes = posts_of(np.arange(4000), day), drawn(random, np.where(day < 20, 0.05, 0.4))
    tests = group_tests(posts, yes, grouped(side))
    assert found(tests) <= 0.05
    # Mantel and Haenszel's difference, by its formula.
    days = [(yes[(day == d) & ~side, 0], yes[(day == d) & side, 0]) for d in range(40)]
    moves = [(b.mean() - a.mean(), len(a) * len(b) / 100) for a, b in days if len(a) and len(b)]
    assert tests["difference"][0] == pytest.approx(
        np.average(np.array(moves)[:, 0], weights=np.array(moves)[:, 1])
    )
    apart = group_tests(posts, yes, grouped(day >= 17))
    assert apart["p", "untested"].row(0) == (None, "The two groups have no posts from the same days.")


def test_a_sunday_paper_is_compared_with_a_weekday_one_by_the_week(random):
    day = np.arange(1400) // 10
    tests = group_tests(
        posts_of(np.arange(1400), day), drawn(random, 0.1 + 0.2 * (day % 7 == 6)), grouped(day % 7 == 6)
    )
    assert found(tests) > 0.95


def test_many_groups_are_each_tested_against_the_rest_and_too_many_not_at_all(random):
    group = np.arange(2400) % 8
    posts, yes = posts_of(np.arange(2400)), random.random(2400) < np.where(group == 5, 0.3, 0.1)
    tests = corrected([group_tests(posts, yes, grouped(group))], [])
    assert tests.sort("q")["kind", "value_a", "value_b", "posts_a"].row(0) == ("rest", None, "005", 2100)
    assert (
        "too many" in group_tests(posts, yes, grouped(np.arange(2400) % (MOST_TESTED + 1)))["untested"].item()
    )


def test_a_date_must_move_a_share_more_than_the_news_does(random):
    day = np.arange(8000) // 40
    news = np.zeros((200, TRIALS))
    for today in range(1, 200):
        news[today] = 0.85 * news[today - 1] + random.normal(0, 0.03, TRIALS)
    posts, rates = posts_of(np.arange(8000) % 40, day), 0.25 + news[day]
    assert found(date_tests(posts, drawn(random, rates), MONDAY + 100)) <= 0.08
    assert found(date_tests(posts, drawn(random, rates + 0.25 * (day >= 100)[:, None]), MONDAY + 100)) > 0.9


def test_the_fading_of_a_dates_own_story_does_not_hide_it(random):
    day = np.arange(7200) // 100
    rates = 0.03 + np.where(day >= 26, 0.3 * 0.85 ** (day - 26.0), 0)
    assert found(date_tests(posts_of(np.arange(7200), day), drawn(random, rates), MONDAY + 26)) > 0.9


def test_authors_on_both_sides_of_a_date_are_their_own_controls(random):
    author, day = np.arange(4000) % 20, np.arange(4000) // 100
    yes = drawn(random, np.where(author < 10, 0.05, 0.7) + 0.08 * (day >= 20))
    assert found(date_tests(posts_of(author, day), yes, MONDAY + 20)) > 0.9
    assert found(date_tests(posts_of(author + 20 * (day >= 20), day), yes, MONDAY + 20)) < 0.05


def test_a_date_with_too_few_days_on_a_side_is_untested():
    posts = posts_of(np.arange(300) % 30, np.arange(300) // 10)
    assert date_tests(posts, np.arange(300) % 3 == 0, MONDAY, MONDAY + 2, MONDAY + 99)[
        "untested"
    ].to_list() == [
        "There are no posts in the days before the date.",
        "One side has only 2 days, and a test needs 4 on each.",
        "There are no posts in the days from the date on.",
    ]


def test_measures_that_nobody_declared_cost_the_others_no_power():
    posts, side = posts_of(np.arange(400)), np.arange(400) % 2
    tests = group_tests(posts, np.zeros((400, 3)), grouped(side)).with_columns(p=pl.Series([0.02, 0.5, 0.9]))
    assert corrected([tests], ["0"])["q"].to_list() == pytest.approx([0.02, 0.9, 0.9])


def test_a_column_that_another_settles_takes_that_as_its_unit():
    row = np.arange(4000)
    posts, city = posts_of(row % 2000), row % 40
    known = {
        name: grouped(code, name=name)
        for name, code in {
            "lean": city % 2,
            "state": city % 20,
            "city": city,
            "flair": row % 3,
            "id": row,
        }.items()
    }

    def unit_of(name, key=None):
        others = [other for other in known.values() if other.name != name]
        unit = with_larger_unit(known[name], posts, others, known.get(key)).unit
        return unit and unit.name

    assert [unit_of(name) for name in ("lean", "state", "flair")] == ["state", None, None]
    assert (unit_of("lean", key="city"), unit_of("state", key="city")) == ("state", "city")


def test_a_few_wrong_leans_keep_the_states_and_a_few_files_are_no_units():
    row = np.arange(4000)
    posts, state = posts_of(row), grouped(row % 20, name="state")
    mistyped = grouped((row % 2) ^ (row < 60))
    assert with_larger_unit(mistyped, posts, [state], None).unit is state
    assert with_larger_unit(grouped(row % 2), posts, [grouped(row % 4, name="source")], None).unit is None
    assert with_larger_unit(grouped(row < 40), posts, [state], None).unit is None


def test_one_state_with_two_subreddits_does_not_make_subreddits_the_unit_of_all():
    row = np.arange(4000)
    state, subreddit = grouped(row % 21 % 20), grouped(row % 21, name="community")
    assert with_larger_unit(state, posts_of(row), [subreddit], subreddit).unit is None


def test_unasked_are_the_variables_with_few_values_and_the_communities_unless_they_repeat_one():
    row = np.arange(600)

    def chosen(**codes):
        return unasked({name: grouped(code, name=name) for name, code in codes.items()})

    assert chosen(source=row % 2, community=row % 6, state=row % 50, likes=row, same=row * 0) == [
        "state",
        "community",
    ]
    assert chosen(community=row % 7) == []
    assert chosen(community=row % 2, party=1 - row % 2) == ["party"]
    labelled = {name: grouped(row % 2, name=name) for name in ("community", "lean")}
    assert unasked(labelled, joined=["lean"]) == ["lean", "community"]


def test_the_period_follows_from_the_span():
    ends = date(2020, 2, 29), date(2020, 3, 1), date(2024, 1, 1)
    assert [default_every(date(2020, 1, 1), end) for end in ends] == ["day", "week", "month"]
