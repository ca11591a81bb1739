"""How many words the explorer's comparison calls significant between random halves of the authors, where none differs.

python benchmarks/explorer_halves.py [STUDY]

Without a finished study, it runs one on the congress tweets of 2020. Beside each figure stands that of the same test
when it takes posts as independent. The last column is a real difference: the two largest communities.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from speed import CONGRESS

from wordtide.analysis.change.settings import Change
from wordtide.explorer.reading.contrast import contrast
from wordtide.explorer.reading.index import repeats_of, variables_of
from wordtide.explorer.reading.selecting import named, rows_of
from wordtide.explorer.snapshot import open_snapshot
from wordtide.orchestration.running import run_study
from wordtide.settings import load_study

QUERIES = ["mask*", "veteran", "vaccin*", "immigra* OR border"]
SPLITS, PLAIN_SPLITS = 10, 2


def main(folder: Path) -> None:
    snapshot, random = open_snapshot(folder), np.random.default_rng(0)
    author, community = repeats_of(snapshot).posts.author, variables_of(snapshot)["community"].code
    first, second = (community == code for code in np.argsort(-np.bincount(community[community >= 0]))[:2])

    def significant(a: np.ndarray, b: np.ndarray, *, cluster: bool = True) -> tuple[int, int]:
        deltas = contrast(snapshot, (a, b), [], Change(cluster=cluster)).changes.deltas
        return int(deltas["significant"].sum()), len(deltas)

    print("| Query | Posts | Words tested | False, in each split | As independent posts | Real |")
    print("|---" * 6 + "|")
    for query in QUERIES:
        rows = rows_of(snapshot, named(snapshot, {"query": query}))
        halves = [(random.permutation(author.max() + 1) % 2 == 0)[author] for _ in range(SPLITS)]
        false, tested = zip(*(significant(rows & half, rows & ~half) for half in halves), strict=True)
        plain = [significant(rows & half, rows & ~half, cluster=False)[0] for half in halves[:PLAIN_SPLITS]]
        cells = query, f"{rows.sum():,}", f"{tested[0]:,}", list(false), plain
        print(
            f"| {' | '.join(map(str, cells))} | {significant(rows & first, rows & second)[0]} |", flush=True
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        main(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as name:
            (Path(name) / "study.toml").write_text(
                f'[sources.tweets]\npaths = ["{CONGRESS / "2020.csv.zst"}"]\n'
            )
            run_study(load_study(name))
            main(Path(name))
