"""What it costs that posts come in many small files, as whole processes on the health tweets.

python benchmarks/small_files.py
"""

import tempfile
from pathlib import Path

import polars as pl
from refresh import CONGRESS, RUN, seconds

FILES, ROWS_A_FILE = 5000, 10


def study(folder: Path, pieces: list[pl.DataFrame], suffix: str) -> Path:
    (folder / "in").mkdir(parents=True)
    (folder / "study.toml").write_text('[sources.health]\npaths = ["in"]\n')
    write = pl.DataFrame.write_csv if suffix == "csv" else pl.DataFrame.write_ndjson
    for number, piece in enumerate(pieces):
        write(piece, folder / "in" / f"{number:04}.{suffix}")
    return folder


def main() -> None:
    posts = pl.read_csv(CONGRESS.parent / "health-news-tweets.csv.gz", infer_schema=False)
    posts = posts.head(FILES * ROWS_A_FILE)
    for suffix in ("csv", "jsonl"):
        with tempfile.TemporaryDirectory() as work:
            one = seconds(*RUN, study(Path(work, "one"), [posts], suffix))
            many = seconds(*RUN, study(Path(work, "many"), list(posts.iter_slices(ROWS_A_FILE)), suffix))
        print(f"{suffix}: one file {one:.1f} s, {FILES:,} files {many:.1f} s, {many / one:.1f} times as long")


if __name__ == "__main__":
    main()
