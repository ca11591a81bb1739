import csv
import hashlib
import tomllib

import pytest
from helpers.studies import command, holders, make, rows, write_posts, write_settings, write_study

import wordtide
from wordtide.analysis.barriers.settings import BARRIERS
from wordtide.assets.refresh import stale_steps
from wordtide.core.study import UNMATCHED_FILE
from wordtide.settings import load_study

TABLES = {
    "publishers": "domain,country,language,alignment\nus.example,US,en,left center\n"
    "us2.example,United States,English,left-center\nau.example,AUS,en,right\nde.example,DE,de,unrated\n"
    "jp.example,Japan,ja,left\n",
    "culture": "country,a,b\nUnited States,0,0\nAustralia,3,4\nGermany,18,24\nJapan,60,80\n",
    "economy": "country,a\nUnited States,0\nAustralia,50\nGermany,\nJapan,20\n",
}
C, N, S, U = "crossing", "not-crossing", "unsure", "unknown"
# Each event's publishers, and its geographic, linguistic, political, cultural and economic label.
EVENTS = {
    "home": (["us.example", "news.us.example", "us2.example"], [N, N, N, N, N]),
    "cousins": (["us.example", "au.example"], [C, N, C, N, C]),
    "middling": (["us.example", "de.example"], [C, C, U, S, U]),
    "far": (["us.example", "jp.example"], [C, C, N, C, S]),
    "open": (["us.example", "quokka.example", "quokka.example"], [U, U, U, U, U]),
    "settled": (["au.example", "jp.example", "=Crier"], [C, C, C, C, C]),
    "alone": (["blatt.de", "blatt.de"], [N, N, N, N, N]),
}


def write(folder, events=EVENTS, **barriers):
    posts = [
        {
            "id": f"{event}-{at}",
            "time": "2021-03-01T12:00:00Z",
            "text": f"a story about {event}",
            "event": event,
            "domain": who if "." in who else "",
            "publisher": "" if "." in who else who,
            "category": "Local" if event == "home" else "World",
            "concepts": f"News|Page {event}",
        }
        for event, (publishers, _) in events.items()
        for at, who in enumerate(publishers)
    ]
    write_posts(folder / "in" / "posts.csv", posts)
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text)
    named = {name: f"{name}.csv" for name in TABLES} | barriers
    write_settings(
        folder, sources={"news": {"paths": ["**/*.csv"]}}, barriers={k: v for k, v in named.items() if v}
    )
    return folder


def labels(folder):
    found = wordtide.open(folder).barrier_labels
    return {(event, barrier): label for event, barrier, label in found["event_id", "barrier", "label"].rows()}


def unmatched(folder):
    with (folder / UNMATCHED_FILE).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_written_out_events_and_filling_in(tmp_path):
    make(write(tmp_path), "barrier_counts", "barrier_concepts")
    assert labels(tmp_path) == {
        (event, barrier): label
        for event, (_, expected) in EVENTS.items()
        for barrier, label in zip(BARRIERS, expected, strict=True)
    }
    results, where = wordtide.open(tmp_path), "WHERE barrier = 'geographic' AND category = 'all' ORDER BY 1"
    assert rows(results, f"SELECT label, events, articles, publishers FROM barrier_counts {where}") == [
        (C, 4, 9, 5),
        ("labelled", 5, 12, 6),
        (N, 1, 3, 2),
        ("single", 1, 2, 1),
        (U, 1, 3, 2),
    ]
    held = dict(rows(results, f"SELECT concept, held_by FROM barrier_concepts {where}"))
    assert (held["News"], held["Page home"], held["Page far"], len(held)) == ("shared", N, C, 6)
    assert [row[:2] + row[-1:] for row in unmatched(tmp_path)[1:]] == [
        ["blatt.de", "", "2"],
        ["quokka.example", "", "2"],
        ["", "'=Crier", "1"],
    ]
    assert not stale_steps(load_study(tmp_path), ["barrier_counts"])

    # As Excel saves it in Germany, with a column of the user's own.
    filled = "domain;name;country;language;alignment;articles;who\nquokka.example;;USA;;;2;Zoë\n;'=Crier;Peru;;;1;\n"
    (tmp_path / UNMATCHED_FILE).write_bytes(filled.encode("utf-8-sig"))
    (tmp_path / "economy.csv").write_text(TABLES["economy"].replace("Germany,", "Germany,1"))
    assert make(tmp_path, "barrier_labels").keys() == {
        *("listed_publishers", "country_profiles", "publishers", "barrier_labels")
    }
    assert (labels(tmp_path)["open", "geographic"], labels(tmp_path)["middling", "economic"]) == (N, N)
    assert unmatched(tmp_path)[1:] == [
        ["quokka.example", "", "USA", "", "", "2", "Zoë"],
        ["", "'=Crier", "Peru", "", "", "1", ""],
        ["blatt.de", "", "", "", "", "2", ""],
    ]
    assert not stale_steps(load_study(tmp_path), ["barrier_labels"])


def test_a_barrier_without_its_table_is_skipped_and_cutoffs_are_settings(tmp_path):
    write(tmp_path, economy=None, cultural_cutoffs=[0.01, 0.2])
    (tmp_path / "economy.csv").unlink()
    (tmp_path / "publishers.csv").write_text("domain,country\nus.example,US\nde.example,DE\nau.example,AU\n")
    make(tmp_path, "barrier_labels")
    skipped = dict(wordtide.open(tmp_path).skipped_barriers.rows())
    assert skipped.keys() == {"linguistic", "political", "economic"}
    assert 'economy = "' in skipped["economic"]
    assert {barrier for _, barrier in labels(tmp_path)} == {"geographic", "cultural"}
    assert (labels(tmp_path)["cousins", "cultural"], labels(tmp_path)["middling", "cultural"]) == (S, C)


@pytest.mark.slow
def test_the_report_freeze_and_forget(tmp_path):
    events = EVENTS | {"wombat": (["us.example", "wombat.example"], None)}
    told = command("run", write(tmp_path, events)).output
    assert (
        "7 news events with several publishers, at least 57% spread across countries, 43% across languages"
        in told
    )
    assert "Another 1 had one publisher." in told
    assert "quokka.example" in (tmp_path / "report.html").read_text("utf-8")
    command("freeze", tmp_path, "first")
    manifest = tomllib.loads((tmp_path / "frozen" / "first" / "frozen.toml").read_text("utf-8"))
    digest = hashlib.sha256((tmp_path / "culture.csv").read_bytes()).hexdigest()
    assert {"table": "culture", "file": "culture.csv", "sha256": digest} in manifest["barrier_files"]
    assert UNMATCHED_FILE in holders(tmp_path, "wombat")
    command("forget", tmp_path, "--containing", "wombat")
    assert holders(tmp_path, "wombat") == []
    assert len(labels(tmp_path / "frozen" / "first")) == 5 * len(EVENTS)


@pytest.mark.slow
def test_what_grouping_by_words_cannot_tell_is_unknown(tmp_path):
    articles = [
        ("2021-03-01", "Dam bursts near Avila", "en", "us.example us2.example"),
        ("2021-03-01", "Chess champion resigns", "en", "us.example au.example"),
        ("2021-03-02", "Staudamm gebrochen", "de", "de.example"),
        ("2021-06-01", "Volcano erupts", "en", "us.example us2.example"),
    ]
    posts = [
        {"time": day, "text": text, "language": language, "url": f"https://{host}/{len(text)}"}
        for day, text, language, hosts in articles
        for host in hosts.split()
    ]
    (tmp_path / "publishers.txt").write_text(TABLES["publishers"])
    make(write_study(tmp_path, posts, barriers={"publishers": "publishers.txt"}))
    found = rows(
        wordtide.open(tmp_path),
        "SELECT DISTINCT text, list(label ORDER BY barrier) FROM barrier_labels JOIN news_articles USING (event_id) "
        "JOIN raw_posts USING (post_id) GROUP BY post_id, text",
    )
    assert dict(found) == {
        "Dam bursts near Avila": [U, U, U],
        "Chess champion resigns": [C, U, C],
        "Staudamm gebrochen": [U, U, U],
        "Volcano erupts": [N, U, N],
    }
    # The chess could only be known to cross, so the volcano is all that a classifier may learn from.
    trials = rows(wordtide.open(tmp_path), "SELECT barrier, events FROM barrier_trials")
    assert dict(trials) == {"geographic": 1, "linguistic": 0, "political": 1}
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "since they can only be known to cross" in page
    assert "Grouped by text and time: 7 articles, 4 events." in page
    assert "at least 33% spread across countries and 33% across political leanings." in page
    assert "These articles are in several languages" in page
    assert "mostly for want of" not in page


@pytest.mark.slow
def test_the_report_tells_when_nobody_published_the_articles(tmp_path):
    make(write_study(tmp_path, ["Dam bursts near Avila", "Avila dam bursts"], barriers={}))
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "no article has a publisher or a web address" in page
    assert "had several publishers" not in page
    assert UNMATCHED_FILE not in page
