"""Scores the methods on real posts against outside answers, each beside the plain baseline or its bound.

python benchmarks/scorecard.py [--develop] [--details] [--keep FOLDER] [PART ...]

Methods are developed on the earlier year of each corpus, which `--develop` takes, and reported on the later.
It fails if a check misses its bound.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import axis_scores
import burst_scores
import change_scores
import coding_scores
import domain_scores
import explorer_scores
import meaning_scores
import model_labels
import phrase_scores
import senses
import share_scores
import theme_names
import theme_scores
from helpers.studies import CORPORA
from known_answers import CHECKS
from labelled_corpora import sorted_corpora, tagged_corpora

# A part's corpora, and what turns one of them and a folder for its studies into rows of the card and lines of detail.
PARTS = {
    "posts": (tagged_corpora, domain_scores.posts),
    "exports": (tagged_corpora, domain_scores.exports),
    "chance": (tagged_corpora, domain_scores.chance),
    "corrected": (coding_scores.tagged_headlines, coding_scores.corrected),
    "power": (change_scores.congress, change_scores.power),
    "shapes": (change_scores.congress, change_scores.shapes),
    "keyness": (explorer_scores.tweets, explorer_scores.keyness),
    "groups": (share_scores.tweets_and_comments, share_scores.groups),
    "dates": (share_scores.tweets, share_scores.dates),
    "phrases": (tagged_corpora, phrase_scores.phrases),
    "bursts": (burst_scores.dated_corpora, burst_scores.bursts),
    "themes": (sorted_corpora, theme_scores.themes),
    "names": (sorted_corpora, theme_names.names),
    "senses": (senses.judged_corpora, senses.senses),
    "models": (model_labels.tweets, model_labels.labels),
    "shifts": (meaning_scores.reddit, meaning_scores.shifts),
    "exchanges": (meaning_scores.congress, meaning_scores.exchanges),
    "axes": (meaning_scores.congress, axis_scores.axes),
}


def print_scores(parts: list[str], folder: Path, *, develop: bool, with_details: bool) -> None:
    print("| Posts | Measure | Wordtide | Baseline | The baseline is |\n|---|---|---|---|---|")
    details = []
    for part in parts:
        corpora, score = PARTS[part]
        for corpus in corpora(develop=develop):
            rows, lines = score(corpus, folder / corpus.name.replace(" ", "-") / part)
            for row in rows:
                print(f"| {corpus.name} | {' | '.join(row)} |", flush=True)
            details += [f"{corpus.name}, {line}" for line in lines]
    if with_details:
        print("", *details, sep="\n")


def count_misses(parts: list[str], folder: Path) -> int:
    """Prints each check, and returns how many missed their bounds."""
    print("\n| Part | Case | Measured | Bound | |\n|---|---|---|---|---|")
    misses = 0
    for part in parts:
        for case, measured, bound, holds in CHECKS[part](folder / part):
            print(f"| {part} | {case} | {measured} | {bound} | {'ok' if holds else 'MISSED'} |", flush=True)
            misses += not holds
    return misses


def main() -> None:
    known = [*PARTS, *CHECKS]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(known)}. Left out, all.")
    parser.add_argument(
        "--develop", action="store_true", help="Take the years on which methods are developed."
    )
    parser.add_argument(
        "--details", action="store_true", help="Also print a line for each subject or sample."
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the studies there, to read them.")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(known):
        parser.error(f"there is no part {min(unknown)!r}")
    if not CORPORA.is_dir():
        sys.exit(f"The real corpora are not in {CORPORA}.")
    chosen = asked.parts or known
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.keep or Path(scratch)
        if parts := [part for part in chosen if part in PARTS]:
            print_scores(parts, folder, develop=asked.develop, with_details=asked.details)
        checks = [part for part in chosen if part in CHECKS]
        if checks and (misses := count_misses(checks, folder)):
            sys.exit(f"Bounds missed: {misses}.")


if __name__ == "__main__":
    main()
