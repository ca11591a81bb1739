"""How long the explorer takes, through HTTP, to give a new query's trend and the first page of its concordance.

python benchmarks/explorer_speed.py [STUDY]

Without a finished study, it runs one on a million generated posts. The words are picked from the study by their rank,
and none is asked for twice. The plain scan is DuckDB on the study's files, with the query's own SQL: the posts of each
day, and fifty random posts with their text. It finds no hits, so it does less. It needs Linux.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import requests
from corpus import write_corpus

from wordtide.explorer.snapshot import Snapshot, open_snapshot
from wordtide.report.posts.finder import matching

POSTS, REPEATS, TARGET = 1_000_000, 3, 1.0
WORDTIDE = [sys.executable, "-m", "wordtide"]


class Cost(NamedTuple):
    seconds: float
    cpu: float


def cpu_of(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def timed(process: int, work: Callable[..., Any], *arguments: object) -> tuple[Cost, Any]:
    start, cpu = time.perf_counter(), cpu_of(process)
    result = work(*arguments)
    return Cost(time.perf_counter() - start, cpu_of(process) - cpu), result


def queries(snapshot: Snapshot) -> Iterator[tuple[str, list[str]]]:
    with snapshot.cursor() as connection:
        ranked = connection.sql(
            "SELECT token FROM (SELECT unnest(string_split(wording, ' ')) AS token FROM (FROM tokens LIMIT 100000)) "
            "WHERE regexp_full_match(token, '[a-z]{2,}') AND token NOT IN ('and', 'or', 'not') "
            "GROUP BY token ORDER BY count(*) DESC, token"
        ).pl()["token"]
    common, usual, rare = (ranked[start:].to_list() for start in (0, 100, len(ranked) // 4))
    stems = list(dict.fromkeys(word[:2] for word in usual))
    kinds: dict[str, Callable[[int], str]] = {
        "A rare word": lambda n: rare[n],
        "A usual word": lambda n: usual[n],
        "The commonest words": lambda n: common[n],
        "A phrase": lambda n: f'"{common[n + 1]} {common[n]}"',
        "A wildcard": lambda n: f"{stems[n]}*",
        "One letter and a star": lambda n: f"{list(dict.fromkeys(stem[0] for stem in stems))[n]}*",
        "Boolean": lambda n: f"({usual[n + 10]} OR {usual[n + 20]}*) AND NOT {common[n + 3]}",
        "Nearness": lambda n: f"{common[n]} NEAR/5 {common[n + 3]}",
        "Fifty ORs": lambda n: " OR ".join(usual[50 * (n + 1) :][:50]),
    }
    for kind, make in kinds.items():
        yield kind, [make(n) for n in range(REPEATS)]


def plain_scan(snapshot: Snapshot, query: str) -> int:
    with snapshot.cursor() as connection:
        members = (
            f"{matching(snapshot.study, snapshot.study.settings.query)} AND {matching(snapshot.study, query)}"
        )
        connection.execute(
            f"CREATE TEMP TABLE found AS SELECT source, post_id, day FROM tokens WHERE {members}"
        )
        drawn = "FROM found ORDER BY hash(post_id) LIMIT 50"
        connection.sql(f"SELECT text FROM raw_posts SEMI JOIN ({drawn}) USING (source, post_id)").fetchall()
        return sum(posts for (posts,) in connection.sql("SELECT count(*) FROM found GROUP BY day").fetchall())


def measure(snapshot: Snapshot, server: int, link: str, started: float) -> None:
    address, token = link.split("/?token=")
    session = requests.Session()
    session.trust_env = False

    def ask(name: str, **asked: object) -> Any:
        reply = session.post(
            f"{address}/ask/{name}", json=asked, headers={"Authorization": f"Bearer {token}"}
        )
        reply.raise_for_status()
        return reply.json()

    def first_look(query: str) -> int:
        ask("concordance", selection={"query": query})
        return ask("trend", selection={"query": query})["posts"]

    first_look("wordtide")
    print(
        f"The first answer came after {time.perf_counter() - started:.1f} s, and {cpu_of(server):.1f} s of CPU."
    )
    while timed(server, time.sleep, 0.5)[0].cpu > 0.02:
        pass
    print(
        f"The page and all else were ready after {time.perf_counter() - started:.1f} s, and {cpu_of(server):.1f} s."
    )
    print("\n| Query | Posts | Seconds | Slowest | CPU | Plain scan | Its CPU | Ratio of CPU |")
    print("|---" * 8 + "|")
    slowest = 0.0
    for kind, some in list(queries(snapshot)):
        own, found = zip(*(timed(server, first_look, query) for query in some), strict=True)
        plain, posts = timed(os.getpid(), plain_scan, snapshot, some[0])
        if posts != found[0]:
            sys.exit(f"{some[0]}: the explorer found {found[0]:,} posts, and the plain scan {posts:,}.")
        seconds, cpu = zip(*own, strict=True)
        figures = median(seconds), max(seconds), median(cpu), *plain, plain.cpu / own[0].cpu
        cells = kind, f"{median(found):,}", *(f"{figure:.2f}" for figure in figures)
        print(f"| {' | '.join(cells)} |", flush=True)
        slowest = max(slowest, *seconds)
    peak = int(Path(f"/proc/{server}/status").read_text().partition("VmHWM:")[2].split()[0])
    print(
        f"\nThe slowest took {slowest:.2f} s, for a target of {TARGET:g}. The server's peak: {peak / 1e6:.2f} GB."
    )


def main(folder: Path) -> None:
    started = time.perf_counter()
    with subprocess.Popen(
        [*WORDTIDE, "explore", folder, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            link = next(line.strip() for line in server.stdout if "?token=" in line)
            measure(open_snapshot(folder), server.pid, link, started)
        finally:
            server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as name:
            write_corpus(Path(name) / "posts.csv", POSTS)
            (Path(name) / "study.toml").write_text(
                'seeds = ["flood"]\n[sources.posts]\npaths = ["posts.csv"]\n'
            )
            subprocess.run([*WORDTIDE, "run", name], check=True, stdout=subprocess.DEVNULL)
            main(Path(name))
