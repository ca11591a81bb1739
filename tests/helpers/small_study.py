"""A study small enough to check by eye: ten days, two bursts, one seed and one comparison."""

import json
import re
import shlex
from datetime import date, timedelta
from html import unescape
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from wordtide.core.study import Study
from wordtide.report.findings import findings
from wordtide.report.page import render_report
from wordtide.report.tables_read import TABLES_READ
from wordtide.settings import parse_settings
from wordtide.tables import TABLES

Tables = dict[str, list[tuple[Any, ...]]]
A, B = "burst-2024-03-03", "burst-2024-03-09"
A_TO_B = f"{A} vs {B}"
CHANGES = ("comparisons", "change_tests", "ztest_deltas", "word_deltas", "delta_communities", "domain_deltas")
DOMAINS = (
    "cascade_levels",
    "community_levels",
    "seed_senses",
    "domain_words",
    "domain_edges",
    "domain_daily",
    "domain_bars",
    "search_words",
    "subtheme_daily",
    "domain_deltas",
)


def march(day: int) -> date:
    return date(2024, 3, 1) + timedelta(day - 1)


def delta(z: float, a: int, b: int, ratio: float, *, significant: bool = True) -> tuple[Any, ...]:
    """The columns of a test, with p = 0.002 and q = 0.012."""
    return (
        z,
        0.002,
        0.012,
        significant,
        a,
        b,
        100,
        200,
        ratio,
        ratio / 2,
        ratio * 2,
        1.5,
        min(a, 7),
        min(b, 9),
    )


def small_tables(river: str = "river", source: str = "forum") -> Tables:
    """Rows in the order of each table's columns. One word and the source's name can be swapped."""
    posts = dict(enumerate([10, 10, 80, 40, 10, 10, 10, 10, 100, 150], 1))
    bursts = {3: A, 4: A, 9: B, 10: B}
    first = {"bank": 1, river: 1, "rain": 1, "inquiry": 2, "council": 2, "today": 2, "loan": 3, "fees": 3}
    return {
        "import_ledger": [(source, f"{source}.csv", 1436, 1430, 4, 0, 0, 2, 0, 0, 0, 0)],
        "garbled_files": [],
        "file_encodings": [(source, f"{source}.csv", 1, 1, "utf-8", None)],
        "import_rejects": [(source, f"{source}.csv", 1, row, row + 1, "bad_time", river) for row in (7, 8)],
        "daily_counts": [(source, march(day), count, count + 100) for day, count in posts.items()],
        "timeline": [(march(day), count, 10.0, bursts.get(day)) for day, count in posts.items()],
        "burst_slices": [
            (A, march(3), march(4), 120, march(3), 80, 9.5, False, False, None),
            (B, march(9), march(10), 250, march(10), 150, None, True, False, None),
        ],
        "slices": [
            ("all", "all", march(1), march(10), 430, ""),
            ("bursts", "bursts", march(3), march(10), 370, ""),
            (A, "burst", march(3), march(4), 120, ""),
            (B, "burst", march(9), march(10), 250, ""),
        ],
        "slice_sizes": [
            ("all", 350, 900, 30, 4),
            ("bursts", 300, 800, 28, 3),
            (A, 100, 300, 12, 2),
            (B, 200, 500, 20, 2),
        ],
        "slice_texts": [
            *(("bursts", text, ["bank", "bank", river][: text + 1], 1, None) for text in range(3)),
        ],
        "distinct_posts": [
            *(
                (A, post, [river, "|", river] if post < 40 else ["bank"], 1, None, source, post)
                for post in range(100)
            ),
            *(
                (B, post, [river if post < 10 else "inquiry" if post < 70 else "bank"], 1, None, source, post)
                for post in range(200)
            ),
        ],
        "comparisons": [(A_TO_B, A, B, "successive")],
        "change_tests": [(A_TO_B, "Shares of distinct posts: a z-test.", 3, 12, 20, 3, 1, 1)],
        "ztest_deltas": [
            (A_TO_B, "council", "inquiry", *delta(4.0, 0, 30, 30.5)),
            (A_TO_B, "bank", river, *delta(-5.0, 40, 10, 0.125)),
            (A_TO_B, "bank", "today", *delta(9.0, 5, 11, 1.1, significant=False)),
        ],
        "word_deltas": [
            (A_TO_B, "inquiry", *delta(6.0, 0, 60, 60.5)),
            (A_TO_B, river, *delta(-5.0, 40, 10, 0.125)),
        ],
        "delta_communities": [(A_TO_B, "risen", word, 1, 4.0) for word in ("council", "inquiry")],
        "domain_deltas": [("bank", A_TO_B, "bank", river, *delta(-1.0, 40, 10, 0.5, significant=False))],
        "cascade_levels": [
            ("bank", 1, "bursts", 8, 3, 0.417, False, None),
            ("bank", 2, "bursts", 6, 2, 0.3, True, "every group is about the seed"),
            ("bank", 3, "bursts", 3, 1, -1e-17, False, None),
        ],
        "community_levels": [
            ("bank", level, word, 1 if group < 4 - level else group, group, 9.0 - place, None)
            for level in (1, 2, 3)
            for place, (word, group) in enumerate(first.items())
            if group <= 4 - level
        ],
        "seed_senses": [
            ("bank", 1, 180, [river, "rain"], True),
            ("bank", 2, 18, ["loan", "fees"], False),
            ("bank", 3, 2, ["blood"], False),
        ],
        "domain_words": [
            ("bank", "bank", 1, 1.0, 70.0, None, None, False),
            ("bank", river, 1, 1.0, 55.0, 9.0, 80.0, False),
            ("bank", "rain", 1, 0.35, 5.0, 3.0, 6.0, False),
            ("bank", "inquiry", 2, 0.9, 50.0, 8.0, 70.0, False),
            ("bank", "council", 2, 1.0, 30.0, None, None, False),
        ],
        "domain_review": [("bank", "rain", "new", None), ("bank", "weir", "departed", None)],
        "domain_edges": [
            ("bank", "bank", river, 50),
            ("bank", "rain", river, 5),
            ("bank", "bank", "inquiry", 20),
            ("bank", "council", "inquiry", 30),
        ],
        "domain_daily": [
            ("bank", march(day), bursts.get(day), count, count // 2, count // 10, count // 5, count)
            for day, count in posts.items()
        ],
        "domain_bars": [("bank", 0.4)],
        "search_words": [("bank", 1, river, 60, 50, 30)],
        "subtheme_daily": [("bank", 1, march(3), 30), ("bank", 1, march(5), 3), ("bank", 2, march(10), 50)],
    }


def without(*names: str) -> Tables:
    return small_tables() | {name: [] for name in names}


def connect(tables: Tables) -> duckdb.DuckDBPyConnection:
    """As in a run, only the tables that the report declares are there."""
    connection = duckdb.connect()
    for name in TABLES_READ:
        columns = TABLES[name].columns
        connection.execute(f"CREATE TABLE {name} ({', '.join(f'{it.name} {it.type}' for it in columns)})")
        if rows := tables.get(name):
            frame = pl.DataFrame(rows, [it.name for it in columns], orient="row", infer_schema_length=None)
            connection.register("given", frame)
            connection.execute(f"INSERT INTO {name} FROM given")
    return connection


def study(**settings: Any) -> Study:
    document = {"seeds": ["bank"], "sources": {"forum": {"paths": ["/home/ada/forum.csv"]}}} | settings
    return Study(Path("/home/ada/flood"), parse_settings(document))


def page(tables: Tables, **settings: Any) -> str:
    return render_report(study(**settings), connect(tables))


def lines(tables: Tables, **settings: Any) -> list[str]:
    return findings(study(**settings), connect(tables))


def data_of(html: str) -> dict[str, Any]:
    """What the page's script is given."""
    return json.loads(re.search(r'(?s)<script type="application/json" id="data">(.*?)</script>', html)[1])


def typed(selection: dict[str, Any]) -> str:
    """A side's selection as the options of `wordtide posts`."""
    words = []
    for name, value in selection.items():
        values = value if isinstance(value, list) else [] if value is True else [str(value)]
        for taken in [[one] for one in values] if name == "where" else [values]:
            words += [f"--{name}", *taken]
    return shlex.join(words)


def text_of(html: str) -> str:
    """What a reader sees outside the figures, with `|` before each cell of a table."""
    html = re.sub(r"(?s)<(style|svg|script).*?</\1>|</?(bdi|button|code|span|a)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", re.sub(r"<t[dh]\b[^>]*>", " | ", html))).split())
