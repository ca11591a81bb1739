"""A dictionary's measures beside quanteda's `tokens_lookup`, post by post. It needs `Rscript` and quanteda.

python benchmarks/dictionaries.py

The dictionary is the Lexicoder Sentiment Dictionary, as quanteda itself writes it in YAML.
"""

import subprocess
import tempfile
from pathlib import Path

import polars as pl

import wordtide
from wordtide.cli import main as command

HERE = Path(__file__).parent
TWEETS = HERE.parents[1] / "shared" / "corpora" / "congress-tweets" / "2020.csv.zst"
POSTS = 10_000
SETTINGS = '[sources.tweets]\npaths = ["posts.csv"]\n[measures.tone]\ndictionary = "lsd.yml"\n'


def main(study: Path) -> None:
    posts = pl.read_csv(TWEETS, infer_schema=False).unique("id", maintain_order=True).sample(POSTS, seed=1)
    posts.write_csv(study / "posts.csv")
    files = [study / name for name in ("posts.csv", "lsd.yml", "quanteda.csv")]
    subprocess.run(["Rscript", HERE / "quanteda_lookup.R", *files], check=True)
    (study / "study.toml").write_text(SETTINGS)
    command(["run", str(study), "--only", "query_matches"], standalone_mode=False)
    theirs = pl.read_csv(study / "quanteda.csv")
    ours = wordtide.open(study).table("query_matches").select("measures", id="post_id")
    both = posts.hstack(theirs).join(ours, on="id")
    for name, rows in {
        "all": both,
        "without a hashtag": both.filter(~pl.col("text").str.contains("#")),
    }.items():
        print(f"{len(rows):,} posts, {name}")
        for category in theirs.columns:
            here, there = rows["measures"].list.contains(f"tone.{category}"), rows[category] > 0
            print(
                f"  {category:14} Wordtide {here.sum():6,}  quanteda {there.sum():6,}  "
                f"differ on {(here != there).sum():4,}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        main(Path(work))
