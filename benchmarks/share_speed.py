"""What twenty query measures by week add to a run on the congress tweets, in CPU time.

python benchmarks/share_speed.py

It also adds a day, and counts the days whose posts were matched again.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import polars as pl
from helpers.studies import CORPORA, make, process, write_settings

WORDS = """impeach mask border climat gun tax health vet farm china
trump job school opioid wall iran vot abort drug trade"""
STUDY = {"sources": {"congress": {"paths": ["*.parquet"]}}, "shares": {"every": "week"}}
MEASURES = {"measures": {word: {"query": f"{word}*"} for word in WORDS.split()}}


def seconds_of_run(folder: Path) -> float:
    before = os.times()
    process("run", folder)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main(folder: Path) -> None:
    posts = pl.read_csv(sorted((CORPORA / "congress-tweets").glob("*.csv.zst")), infer_schema=False)
    day = pl.col("created_at").str.to_datetime("%a %b %d %H:%M:%S %z %Y").dt.date()
    seconds = {}
    for name, measures in {"without": {}, "with": MEASURES}.items():
        write_settings(folder / name, **STUDY, **measures)
        posts.filter(day < day.max()).write_parquet(folder / name / "earlier.parquet")
        seconds[name] = seconds_of_run(folder / name)
        print(f"A fresh run {name} the measures takes {seconds[name]:.1f} s.")
    print(f"They add {seconds['with'] / seconds['without'] - 1:.0%}.")
    posts.filter(day == day.max()).write_parquet(folder / "with" / "last.parquet")
    print("Matched after a new day:", *make(folder / "with", "query_matches")["query_matches"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
