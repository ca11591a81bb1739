"""The order within a burst of three days, from the times of its posts."""

from datetime import UTC, datetime, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from helpers.studies import results_of, rows

from wordtide import dbt_like_sql
from wordtide.analysis.leads.uptake import GROUPS, judged, uptake
from wordtide.analysis.leads.uptake_members import Members, window_of

START = datetime(2021, 4, 10, tzinfo=UTC)
BURST = (START.date(), START.date() + timedelta(2))
CONNECTION = duckdb.connect()


def posts(name, hours, *, source="posts", authors=None):
    times = pl.Series([START + timedelta(hours=float(hour)) for hour in hours])
    return pl.DataFrame({"posted_at": times, "author": authors}).select(
        "posted_at",
        pl.col("author").cast(pl.String),
        source=pl.lit(source),
        community=pl.lit(name, pl.String),
        post_id=pl.format("{}-{}", pl.lit(name or source), pl.int_range(pl.len())),
    )


def wave(seed, count, start=8, usual=0):
    """A sharp rise that falls off within a day, over `usual` posts a day."""
    rng = np.random.default_rng(seed)
    return [*(start + rng.exponential(8, count)), *rng.uniform(-40 * 24, 20 * 24, 60 * usual)]


def ordered(*parts, timezone="UTC"):
    """Each member's row by its name, and the leads."""
    tokens = pl.concat(parts).with_columns(day=pl.col("posted_at").dt.convert_time_zone(timezone).dt.date())
    daily = tokens.group_by("source", "community", "day").agg(followed=pl.len(), collected=pl.len())
    study = Members(daily)
    window = window_of("burst", BURST, [BURST], study.span)
    members = study.of(window)
    CONNECTION.register("tokens", tokens)
    CONNECTION.register("stamps", CONNECTION.sql(dbt_like_sql.render("date_stamps", timezone=timezone)).pl())
    names = [member.name for member in members]
    given = {
        "sources": names,
        "communities": names,
        "first_day": window.days[0],
        "last_day": window.days[-1],
        "timezone": timezone,
    }
    counts = CONNECTION.sql(
        dbt_like_sql.render("hourly_counts", members="true", community="community", groups=GROUPS, **given)
    ).pl()
    times, pairs = uptake(window, members, counts, 0)
    return {row["member"]: row for row in times.to_dicts()}, judged(pairs, 0.05)


def leads(pairs):
    return pairs.filter("significant")["member_a", "member_b"].rows()


def test_the_time_is_the_first_decile_of_the_extra_posts_in_the_studys_zone():
    early, late = wave(1, 600), wave(2, 600, start=13, usual=60)
    times, pairs = ordered(posts("early", early), posts("late", late), timezone="Europe/Paris")
    assert times["early"]["hours"] == pytest.approx(np.quantile(early, 0.1) + 2, abs=0.2)
    assert times["late"]["hours_low"] < np.quantile(late[:600], 0.1) + 2 < times["late"]["hours_high"]
    assert leads(pairs) == [("early", "late")]
    assert pairs["hours_low"].item() < 5 < pairs["hours_high"].item()


def test_a_larger_community_is_no_earlier_though_its_first_post_is():
    large, small = (np.random.default_rng(count).normal(30, 8, count) for count in (5000, 50))
    assert min(large) < min(small) - 5
    times, pairs = ordered(posts("large", large), posts("small", small))
    assert times["small"]["hours_low"] < times["large"]["hours"] < times["small"]["hours_high"]
    assert (len(pairs), leads(pairs)) == (1, [])


def test_one_authors_spree_is_no_lead():
    spree, rest = list(np.linspace(2, 7, 90)), wave(1, 200)
    authors = ["eager"] * 90 + [f"user{number}" for number in range(200)]
    other = posts("b", wave(2, 200), authors=[f"other{number}" for number in range(200)])
    assert leads(ordered(posts("a", spree + rest, authors=authors), other)[1]) == []
    assert leads(ordered(posts("a", spree + rest, authors=list(map(str, range(290)))), other)[1]) == [
        ("a", "b")
    ]


@pytest.mark.parametrize("stamp", [0, 12])
def test_dates_alone_are_not_read_as_their_stamp_but_a_day_later_is_told(stamp):
    clocked = posts("clocked", wave(1, 300, start=16))
    for delay, expected in ((0, []), (24, [("clocked", "dated")])):
        dates = np.floor(np.divide(wave(2, 300, start=16 + delay), 24)) * 24 + stamp
        times, pairs = ordered(clocked, posts("dated", dates))
        assert (times["clocked"]["by_hour"], times["dated"]["by_hour"]) == (True, False)
        assert leads(pairs) == expected


def test_times_rounded_to_the_hour_are_still_times():
    times, pairs = ordered(posts("a", np.floor(wave(1, 400, 20))), posts("b", np.floor(wave(2, 400, 30))))
    assert (times["a"]["by_hour"], leads(pairs)) == (True, [("a", "b")])


def test_a_flat_community_and_one_that_enters_the_collection_get_no_place():
    newcomer = np.random.default_rng(3).uniform(30, 20 * 24, 800)
    times, pairs = ordered(
        posts("flat", wave(1, 0, usual=40)),
        posts("risen", wave(2, 200, usual=5)),
        posts("added", newcomer),
        posts("drawn in", wave(4, 100, start=30)),
    )
    assert {name: row["reason"] for name, row in times.items() if row["reason"]} == {
        "flat": "no rise",
        "added": "cut",
    }
    assert leads(pairs) == [("risen", "drawn in")]


def test_a_community_is_set_against_other_sources_and_a_late_export_against_none():
    times, pairs = ordered(
        posts("a", wave(1, 200, usual=3), source="forum"),
        posts("b", wave(2, 200, usual=3), source="forum"),
        posts("only", wave(3, 200, start=20, usual=3), source="press"),
        posts(None, wave(4, 200, start=48), source="late"),
    )
    assert (set(times), times["late"]["reason"]) == ({"forum", "press", "late", "a", "b"}, "cut")
    assert len(pairs) == 4
    assert set(leads(pairs)) == {("forum", "press"), ("a", "press"), ("b", "press")}


def test_a_source_that_ended_long_ago_has_no_bearing_on_its_communities():
    old = posts("a", np.linspace(-90 * 24, -60 * 24, 50), source="archive")
    _, pairs = ordered(old, posts("a", wave(1, 200, usual=3)), posts("b", wave(2, 200, start=20, usual=3)))
    assert leads(pairs) == [("a", "b")]


def test_a_declared_burst_may_reach_past_the_last_post():
    times, _ = ordered(
        posts("a", np.linspace(2, 9, 50), source="short"), posts("b", np.linspace(20, 40, 50), source="long")
    )
    assert (times["short"]["reason"], times["long"]["reason"]) == ("cut", None)


def test_a_community_that_speaks_only_in_bursts_was_not_sampled():
    bursts = [hour - 24 * days for days in (0, 20, 40) for hour in np.linspace(20, 40, 60)]
    assert leads(ordered(posts("steady", wave(1, 200, usual=5)), posts("rare", bursts))[1]) == [
        ("steady", "rare")
    ]


def test_with_no_days_before_a_flat_community_is_not_the_first():
    parts = {"flat": wave(1, 0, usual=60), "risen": wave(2, 300, start=30, usual=10)}
    times, _ = ordered(*(posts(name, [hour for hour in hours if hour > 0]) for name, hours in parts.items()))
    assert (times["flat"]["reason"], times["risen"]["hours"]) == ("no rise", pytest.approx(31, abs=1))


def test_the_window_and_the_baseline_stop_at_other_bursts_and_the_last_day():
    earlier = (BURST[0] - timedelta(10), BURST[0] - timedelta(2))
    window = window_of("burst", BURST, [earlier, BURST], (BURST[0] - timedelta(99), BURST[1]))
    assert (window.days[0], window.days[-1]) == (BURST[0] - timedelta(1), BURST[1])
    assert (window.baseline_days[-1], len(window.baseline_days)) == (earlier[0] - timedelta(1), 28)


@pytest.mark.slow
def test_the_groups_of_a_variable_are_set_in_order_as_communities_are(tmp_path):
    both = pl.concat([posts("early", wave(1, 300, usual=5)), posts("late", wave(2, 300, start=18, usual=5))])
    written = both.select("community", id="post_id", time="posted_at", text="post_id").to_dicts()
    sources, found = {"posts": {"paths": ["*.csv"], "variables": {"side": "community"}}}, []
    for settings in ({}, {"by": "side"}):
        results = results_of(tmp_path, written, "burst_uptake", sources=sources, leads=settings)
        found += rows(results, "SELECT kind_a, member_a, member_b, hours FROM burst_leads WHERE significant")
    assert [row[:3] for row in found] == [
        ("community", "early", "late"),
        ("group", "side = early", "side = late"),
    ]
    assert found[0][3] == found[1][3] == pytest.approx(10, abs=1)
