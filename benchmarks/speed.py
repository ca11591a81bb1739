"""Wordtide beside its peers and beside itself, as whole processes on fresh studies. It needs Linux.

python benchmarks/speed.py [congress] [paper] [million] [ten-million] [sparse] [measures]

With no name, all are run. The peer is run if `Rscript` is on the path, with quanteda and data.table.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
CONGRESS = HERE.parents[1] / "shared" / "corpora" / "congress-tweets"
POSTS = {"paper": 95_215, "million": 1_000_000, "ten-million": 10_000_000}
SCRIPTS = {"sparse": "sparse.py", "measures": "measures_speed.py"}
# It has no window, and counts only the pairs that stand side by side.
SCIKIT_LEARN = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
texts = (row["text"] for row in csv.DictReader(open(sys.argv[1], newline="", encoding="utf-8")))
CountVectorizer(stop_words="english", ngram_range=(2, 2)).fit_transform(texts).sum(axis=0)
"""
JOIN_YEARS = "import polars, sys; polars.read_csv(sys.argv[2:], infer_schema=False).write_csv(sys.argv[1])"


class Cost(NamedTuple):
    seconds: float
    cpu: float
    gigabytes: float


def measure(label: str, *command: object) -> Cost:
    """This process loads no library, because a child's peak memory starts from its parent's."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, status, used = os.wait4(child.pid, 0)
        output.seek(0)
        if status:
            sys.exit(f"{label} failed:\n{output.read().decode()}")
    cost = Cost(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)
    print(f"  {label:26}{cost.seconds:8.1f} s{cost.cpu:8.1f} s of CPU{cost.gigabytes:7.2f} GB", flush=True)
    return cost


def wordtide(label: str, posts: Path, seed: str, *options: str, more_settings: str = "") -> Cost:
    study = posts.parent / "study"
    shutil.rmtree(study, ignore_errors=True)
    study.mkdir()
    settings = f'seeds = ["{seed}"]\n[sources.tweets]\npaths = ["../{posts.name}"]\n'
    (study / "study.toml").write_text(settings + more_settings)
    return measure(label, sys.executable, "-m", "wordtide", "run", study, *options)


def compare(name: str, work: Path) -> tuple[Cost, Cost]:
    posts, seed = work / "posts.csv", "vaccine" if name == "congress" else "flood"
    writer = (
        ["-c", JOIN_YEARS, posts, *sorted(CONGRESS.glob("*.csv.zst"))]
        if name == "congress"
        else [HERE / "corpus.py", POSTS[name], posts]
    )
    subprocess.run([sys.executable, *map(str, writer)], check=True)
    print(f"{name}: {posts.stat().st_size / 1e6:,.0f} MB")
    pairs = wordtide("to bigram_tables", posts, seed, "--only", "bigram_tables")
    whole = wordtide("the whole study", posts, seed)
    page = (work / "study" / "report.html").stat().st_size / 1e6
    print(
        f"  The whole study takes {whole.seconds / pairs.seconds:.1f} times as long. Its report has {page:.1f} MB."
    )
    peers = {
        "quanteda": ["Rscript", HERE / "quanteda_pairs.R"],
        "scikit-learn": [sys.executable, "-c", SCIKIT_LEARN],
    }
    # At ten million they would need some 40 GB.
    for peer, command in peers.items() if name in ("congress", "million") else ():
        if not shutil.which(str(command[0])):
            print(f"  {peer} is left out, as {command[0]} is not on the path.")
            continue
        cost = measure(peer, *command, posts)
        print(
            f"  {peer} takes {cost.seconds / pairs.seconds:.1f} times as long as Wordtide does to bigram_tables, "
            f"and {cost.gigabytes / pairs.gigabytes:.1f} times the memory."
        )
    return pairs, whole


def main(names: list[str]) -> None:
    costs = {}
    for name in names:
        if name in ("congress", "measures") and not CONGRESS.is_dir():
            print(f"{name} is left out, as {CONGRESS} is absent.")
        elif name in SCRIPTS:
            subprocess.run([sys.executable, HERE / SCRIPTS[name]], check=True)
        else:
            with tempfile.TemporaryDirectory() as work:
                costs[name] = compare(name, Path(work))
    if {"million", "ten-million"} <= costs.keys():
        pairs, whole = (
            more.seconds / less.seconds
            for less, more in zip(costs["million"], costs["ten-million"], strict=True)
        )
        print(f"Ten times the posts take {pairs:.1f} times as long to bigram_tables, and {whole:.1f} in all.")


if __name__ == "__main__":
    known = ["congress", *POSTS, *SCRIPTS]
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(__doc__)
    main(sys.argv[1:] or known)
