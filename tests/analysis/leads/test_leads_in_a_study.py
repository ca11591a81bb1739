"""Who led whom, in a study."""

import csv
import hashlib
import shutil
import tomllib
from collections import Counter
from datetime import UTC, datetime, timedelta

import dagster as dg
import numpy as np
import pytest
from helpers.fake_services import FakeService, json_reply
from helpers.planted_series import FIRST_DAY
from helpers.small_study import data_of, text_of, typed
from helpers.studies import (
    CORPORA,
    FEW_RESAMPLES,
    command,
    every_table,
    make,
    needs_corpora,
    rows,
    write_posts,
    write_settings,
)

import wordtide
from wordtide.assets.dagster_assets import NO_FETCH_TAG
from wordtide.core.errors import UserError
from wordtide.orchestration.definitions import study_definitions
from wordtide.resources.http import Client, ServiceProblem
from wordtide.resources.series import gdelt, series_days
from wordtide.settings import load_study

VOLUMES = np.random.default_rng(1).integers(1, 15, 70).tolist()
MONTHLY = [{"date": f"20210{month}01T120000Z", "value": 1} for month in (1, 2, 3)]
SOURCES = {name: {"paths": [f"{name}.csv"]} for name in ("blog", "press")}
SETTINGS = FEW_RESAMPLES | {
    "sources": SOURCES,
    "series": {"tv": {"path": "tv.csv"}},
    "leads": {"communities": ["<a>", "tv"], "reframings": 4},
}


def posts(delay, community, text_of_day):
    return [
        {
            "id": f"{day}-{number}",
            "time": FIRST_DAY + timedelta(day + delay),
            "community": community,
            "text": f"{text_of_day(day + delay)} own{day}x{number}",
        }
        for day, volume in enumerate(VOLUMES)
        for number in range(volume)
    ]


def write_tv(folder, delay):
    days = [{"date": FIRST_DAY + timedelta(day + delay), "share": it / 10} for day, it in enumerate(VOLUMES)]
    write_posts(folder / "tv.csv", days[:20] + days[22:])


def part_of(folder):
    return (
        (folder / "report.html")
        .read_text("utf-8")
        .partition('<section id="leads">')[2]
        .partition("</section>")[0]
    )


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The press follows the blog by two days, in other words. Only before it starts does the blog say `early`."""
    folder = tmp_path_factory.mktemp("leads") / "study"
    write_posts(folder / "blog.csv", posts(0, "<a>", lambda day: "lab leak" if day > 1 else "early bird"))
    write_posts(folder / "press.csv", posts(2, "tv", lambda day: "wet, market"))
    write_tv(folder, 0)
    write_settings(folder, **SETTINGS)
    make(folder)
    return folder


def test_a_study_in_another_zone_does_not_seem_to_trail_gdelt(tmp_path):
    """At 20:00 in UTC it is the next day in Tokyo, and a plain file's days are taken to be the study's."""
    evenings = [it | {"time": f"{it['time']}T20:00:00Z"} for it in posts(0, "a", lambda day: "lab")]
    write_posts(tmp_path / "blog.csv", evenings)
    write_tv(tmp_path, 0)
    timeline = [
        {"Date": FIRST_DAY + timedelta(day), "Series": "CNN", "Value": it} for day, it in enumerate(VOLUMES)
    ]
    write_posts(tmp_path / "gdelt.csv", timeline)
    series = {name: {"path": f"{name}.csv"} for name in ("gdelt", "tv")}
    write_settings(tmp_path, timezone="Asia/Tokyo", sources={"blog": SOURCES["blog"]}, series=series)
    make(tmp_path, "lead_lag")
    verdicts = rows(wordtide.open(tmp_path), "SELECT series_b, verdict, lag FROM lead_verdicts ORDER BY 1")
    assert verdicts == [("gdelt", "together", 0), ("tv", "b leads", -1)]


@pytest.mark.slow
def test_the_groups_of_a_variable_are_series_as_sources_are(tmp_path):
    sides = {"left": (0, "lab leak"), "Right": (2, "wet, market"), "": (4, "bat cave")}
    mixed = [
        post | {"id": f"{side}{post['id']}", "side": side}
        for side, (delay, text) in sides.items()
        for post in posts(delay, "one", lambda day, text=text: text)
    ]
    write_posts(tmp_path / "all.csv", mixed)
    sources = {"all": {"paths": ["all.csv"], "variables": {"side": "side"}}}
    write_settings(tmp_path, sources=sources, leads={"by": "side"})
    make(tmp_path, "lead_lag")
    verdicts = "SELECT series_a, series_b, verdict, lag FROM lead_verdicts ORDER BY ALL"
    assert rows(wordtide.open(tmp_path), verdicts) == [
        ("side = (no value)", "side = Right", "b leads", -2),
        ("side = (no value)", "side = left", "b leads", -4),
        ("side = Right", "side = left", "b leads", -2),
    ]
    write_settings(tmp_path, sources=sources, leads={"by": "side", "groups": ["left", "right"]})
    make(tmp_path, "reframed_pairs", "slices")
    compared = rows(wordtide.open(tmp_path), "SELECT series_a, posts_a, posts_b FROM reframing_tests")
    assert compared == [("side = Right", sum(VOLUMES[:-2]), sum(VOLUMES[2:]))]
    options = ["--series", "side = Right", "side = left", "--pair", "wet", "market", "--count"]
    assert command("posts", tmp_path, *options).stdout == f"{sum(VOLUMES[:-2])}\n"
    write_settings(tmp_path, sources=sources, leads={"by": "sides"})
    with pytest.raises(UserError, match=r"leads.by: there is no variable 'sides'. Did you mean 'side'"):
        make(tmp_path, "lead_lag")


def test_sources_communities_and_series_get_their_verdicts(made):
    """A community is set against the source that does not hold it, and not against its own."""
    results = wordtide.open(made)
    assert rows(results, "SELECT series_a, series_b, verdict, lag, days FROM lead_verdicts ORDER BY ALL") == [
        ("<a>", "tv", "together", 0, 68),
        ("<a>", "tv (community)", "a leads", 2, 68),
        ("blog", "press", "a leads", 2, 68),
        ("blog", "tv", "together", 0, 68),
        ("blog", "tv (community)", "a leads", 2, 68),
        ("press", "<a>", "b leads", -2, 68),
        ("press", "tv", "b leads", -2, 66),
        ("tv (community)", "tv", "b leads", -2, 66),
    ]
    found = "SELECT lag, round(raw_r, 9) FROM lead_lag WHERE series_b = 'press' AND significant"
    assert rows(results, found) == [(2, 1)]
    html = part_of(made)
    assert "<a>" not in html
    assert "| “tv” leads “press” by 2 days | 66 |" in text_of(html)
    assert "press, moved 2 days earlier" in html


def test_reframing_is_tested_on_the_shared_days_and_adds_no_slice(made):
    results, shared = wordtide.open(made), (sum(VOLUMES[2:]), sum(VOLUMES[:-2]))
    found = "SELECT word_a, word_b, weight_a, weight_b, z > 0 FROM reframed_pairs WHERE series_b = 'press'"
    assert rows(results, found) == [
        ("lab_leak", "lab_leak", shared[0], 0, False),
        ("market", "wet", 0, shared[1], True),
    ]
    assert rows(results, "SELECT DISTINCT posts_a, posts_b, more_in_a FROM reframing_tests") == [(*shared, 1)]
    assert not rows(results, "FROM slices WHERE kind = 'declared'")
    assert "More in press | Pair | blog | press | market + wet | 0% | 100%" in text_of(part_of(made))


def test_a_reframed_pair_opens_the_texts_that_were_counted(made):
    sides = data_of((made / "report.html").read_text("utf-8"))["posts"]["sides"]
    totals = {typed(options): units for _, _, units, options, _ in sides if "series" in options}
    assert totals["--series blog press --pair lab_leak lab_leak --distinct"] == sum(VOLUMES[2:])
    assert totals["--series press blog --pair lab_leak lab_leak --distinct"] == 0
    assert totals["--series 'tv (community)' '<a>' --pair market wet --distinct"] == sum(VOLUMES[:-2])
    asked = "--pair", "lab leak", "lab_leak", "--count"
    assert (
        command("posts", made, "--series", "<a>", "tv (community)", *asked).stdout == f"{sum(VOLUMES[2:])}\n"
    )
    assert "were not compared" in command("posts", made, "--series", "blog", "tv", *asked, code=2).output


def test_large_sides_are_thinned_alike(study, monkeypatch):
    monkeypatch.setattr("wordtide.assets.leads.MOST_POSTS", 400)
    monkeypatch.setattr("wordtide.assets.leads._LEAST_POSTS", 100)
    write_settings(study, **SETTINGS | {"leads": {"reframings": 1}})
    make(study, "reframed_pairs")
    [(one_in, *sizes)] = rows(wordtide.open(study), "SELECT one_in, posts_a, posts_b FROM reframing_tests")
    assert one_in == 3
    assert sizes == pytest.approx([sum(VOLUMES) / 3] * 2, rel=0.25)
    [(*series, weight)] = rows(
        wordtide.open(study),
        "SELECT series_a, series_b, weight_a FROM reframed_pairs WHERE word_a = 'lab_leak'",
    )
    assert (
        command("posts", study, "--series", *series, "--pair", "lab_leak", "lab_leak", "--count").stdout
        == f"{weight}\n"
    )


@pytest.mark.slow
def test_a_changed_file_is_seen_by_status_sensor_and_run_but_not_by_a_frozen_result(study, tmp_path):
    sensor = study_definitions(load_study(study)).resolve_sensor_def("on_change")
    context = dg.build_sensor_context(dg.DagsterInstance.ephemeral())
    sensor(context)
    assert "Nothing has changed" in sensor(context).skip_message
    command("freeze", study, "v1")
    digest = hashlib.sha256((study / "tv.csv").read_bytes()).hexdigest()
    manifest = tomllib.loads((study / "frozen" / "v1" / "frozen.toml").read_text("utf-8"))
    assert manifest["series_files"] == [{"series": "tv", "file": "tv.csv", "sha256": digest}]

    write_tv(study, 3)
    assert "the file of the series tv changed" in command("status", study).stdout
    assert NO_FETCH_TAG in sensor(context).tags
    rebuilt = make(study)
    assert set(rebuilt) == {"outside_series", "daily_series", "lead_lag", "reframed_pairs", "report"}
    assert rebuilt["reframed_pairs"] == []
    lag = "SELECT lag FROM lead_verdicts WHERE series_a = 'blog' AND series_b = 'tv'"
    assert [rows(wordtide.open(study, frozen=it), lag) for it in (None, "v1")] == [[(3,)], [(0,)]]
    fresh = shutil.copytree(study, tmp_path / "study", ignore=shutil.ignore_patterns("warehouse"))
    make(fresh)
    assert every_table(fresh) == every_table(study)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"series": {"tv": {"path": "tw.csv"}}}, "Did you mean 'tv.csv'"),
        ({"series": {"blog": {"path": "tv.csv"}}}, "a source has that name too"),
        ({"series": {"tv": {"gdelt": "tv"}}}, "needs a `query`"),
        ({"series": {"tv": {"path": "tv.csv", "column": "CNN"}}}, "series.tv: .* has no column 'CNN'"),
        ({"leads": {"communities": ["tvv"]}}, "there is no community 'tvv'. Did you mean 'tv'"),
    ],
)
def test_a_mistake_is_named(study, change, cause):
    write_settings(study, **SETTINGS | change)
    with pytest.raises(UserError, match=cause):
        make(study)


def test_a_single_source_says_why_nothing_was_tested(tmp_path):
    write_posts(tmp_path / "posts.csv", ["red fox"])
    write_settings(tmp_path)
    make(tmp_path)
    assert "Who led whom Nothing was tested, as the study has a single source." in text_of(
        (tmp_path / "report.html").read_text("utf-8")
    )


@needs_corpora
@pytest.mark.slow
def test_irmas_curves_are_drawn_although_they_decide_nothing(tmp_path):
    news = CORPORA.parent / "formats" / "series-online-news.csv"
    sources = {"tweets": {"paths": [str(CORPORA / "irma-tweets.csv")]}}
    write_settings(tmp_path, sources=sources, series={"news": {"path": str(news), "column": "Irma"}})
    make(tmp_path)
    results = wordtide.open(tmp_path)
    tweets = Counter(f"{day.month}/{day.day}/17" for day in results.raw_posts["day"])
    days = [row for row in csv.DictReader(news.read_text().splitlines()) if row["Date"] in tweets]
    expected = np.corrcoef([(tweets[row["Date"]], int(row["Irma"])) for row in days], rowvar=False)[0, 1]
    assert rows(results, "SELECT raw_r FROM lead_lag WHERE lag = 0") == [(pytest.approx(expected),)]
    assert "They share only 26 days, and a verdict needs 28." in text_of(part_of(tmp_path))
    assert part_of(tmp_path).count(' by day">') == 2
    assert str(news.parent) not in (tmp_path / "report.html").read_text("utf-8")


class FakeGdelt(FakeService):
    """Gives the blog's volumes a day late, and after their end the day of the month."""

    def answer(self, request):
        first, last = (
            datetime.strptime(request.query[f"{end}datetime"] + "Z", "%Y%m%d%H%M%S%z").date()
            for end in ("start", "end")
        )
        known = {FIRST_DAY + timedelta(day + 1): volume for day, volume in enumerate(VOLUMES)}
        days = [first + timedelta(offset) for offset in range((last - first).days + 1)]
        data = [{"date": f"{day:%Y%m%d}T120000Z", "value": known.get(day, day.day)} for day in days]
        return json_reply({"query_details": {}, "timeline": [{"series": "Combined", "data": data}]})


@pytest.fixture
def service(monkeypatch):
    with FakeGdelt() as service:
        monkeypatch.setenv(gdelt.URL_VARIABLE, service.address)
        yield service


def asking(folder, timezone="Pacific/Auckland", **keys):
    series = {"gdelt": "tv", "query": '"wuhan lab" station:CNN', "from": FIRST_DAY} | keys
    write_settings(folder, sources=SOURCES, series={"cnn": series}, timezone=timezone, **FEW_RESAMPLES)
    return load_study(folder)


def test_only_new_whole_days_are_fetched_and_another_query_starts_afresh(tmp_path, service):
    study = asking(tmp_path, to="2021-02-28")
    assert [gdelt.fetch_timeline(study, "cnn", Client({})) for _ in range(2)] == [1, 0]
    [request] = service.requests
    assert (request.path, request.query["query"]) == ("/api/v2/tv/tv", '"wuhan lab" station:CNN')
    assert (request.query["dateres"], request.query["enddatetime"]) == ("day", "20210228235959")

    study = asking(tmp_path)
    gdelt.fetch_timeline(study, "cnn", Client({}))
    assert service.requests[1].query["startdatetime"] == "20210214000000"
    days = series_days(study, "cnn")
    assert (days["day"][0], days["day"][-1]) == (FIRST_DAY, datetime.now(UTC).date() - timedelta(2))
    assert days["value"][1:71].to_list() == VOLUMES

    study = asking(tmp_path, gdelt="news", to="2021-01-05")
    assert series_days(study, "cnn").is_empty()
    gdelt.fetch_timeline(study, "cnn", Client({}))
    assert (service.requests[2].path, len(series_days(study, "cnn"))) == ("/api/v2/doc/doc", 2)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            (200, {"Content-Type": "text/html"}, b"Your query must contain at least one station."),
            "one station",
        ),
        (json_reply({}), "found nothing"),
        (json_reply({"timeline": [{"series": "x", "data": MONTHLY}]}), "one value a day"),
        ((404, {}, b"<html>"), "HTTP 404"),
    ],
)
def test_a_reply_that_is_no_timeline_is_not_saved(tmp_path, service, reply, cause):
    service.fail(reply)
    with pytest.raises(ServiceProblem, match=cause):
        gdelt.fetch_timeline(asking(tmp_path), "cnn", Client({}))
    assert not list(tmp_path.glob("feeds/*"))


def test_the_pause_is_kept_between_requests_and_after_a_refusal(tmp_path, service, monkeypatch):
    waits = []
    monkeypatch.setattr("wordtide.resources.http.time.sleep", waits.append)
    service.fail((429, {}, b"Please limit requests to one every 5 seconds"))
    assert gdelt.fetch_timeline(asking(tmp_path), "cnn", Client({}, gdelt.PAUSE)) == 1
    assert waits == [pytest.approx(6, abs=1)]


@pytest.mark.slow
def test_a_run_fetches_unless_told_not_to(study, service):
    asking(study, "UTC", to="2021-03-15")
    assert "has not been fetched yet" in command("run", study, "--no-fetch").stdout + part_of(study)
    sensor = study_definitions(load_study(study)).resolve_sensor_def("on_change")
    assert NO_FETCH_TAG not in sensor(dg.build_sensor_context(dg.DagsterInstance.ephemeral())).tags
    assert service.requests == []
    assert "“blog” leads “cnn” by 1 day" in command("run", study).stdout
    command("forget", study, "--source=blog", "--post=0-0")
    assert [path.read_bytes() for path in study.glob("feeds/*")] == service.sent


def test_a_series_or_word_list_among_a_sources_files_is_not_read_as_posts(tmp_path):
    write_posts(tmp_path / "posts.csv", ["storm hits coast"])
    write_posts(tmp_path / "tv.csv", [{"date": "2021-03-01", "text": "many mentions", "count": 3}])
    write_settings(tmp_path)
    make(tmp_path, "raw_posts")
    assert len(wordtide.open(tmp_path).raw_posts) == 2

    (tmp_path / "dull.csv").write_text("hits\n", encoding="utf-8")
    settings = {"series": {"tv": {"path": str(tmp_path / "tv.csv")}}, "text": {"drop": "dull.csv"}}
    write_settings(tmp_path, **settings)
    make(tmp_path, accept_loss=True)
    results = wordtide.open(tmp_path)
    assert rows(results, "SELECT file FROM import_ledger") == [("posts.csv",)]
    assert rows(results, "SELECT value FROM outside_series") == [(3,)]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "…/tv.csv" in page
    assert str(tmp_path) not in page

    write_settings(tmp_path, sources={"posts": {"paths": ["t*.csv"]}}, **settings)
    with pytest.raises(UserError, match=r"matches only a series or a word list: tv\.csv"):
        make(tmp_path)
