"""What measures add to a whole run on the congress tweets, with their shares by party and week, and the report.

python benchmarks/speed.py measures

It also times the shares alone, which each refresh makes anew, on a million posts.
"""

import csv
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path

from speed import CONGRESS, JOIN_YEARS, measure, wordtide

QUERIES = {
    "masks": "mask* OR n95",
    "vaccines": "vaccin*",
    "virus": "covid* OR coronavirus OR pandemic",
    "china": "china OR chinese OR beijing",
    "business": '"small business" OR "small businesses" OR ppp',
    "immigration": "immigra* OR border OR daca OR asylum OR refugee*",
    "guns": "gun* NEAR/5 (violence OR control OR safety)",
    "president": "(trump OR @realdonaldtrump) AND NOT impeach*",
    "impeachment": "impeach*",
    "climate": '"climate change" OR climatecrisis OR "green new deal"',
    "veterans": "veteran",
    "schools": "school OR teacher OR student",
    "police": "polic* AND (reform OR brutality OR defund*)",
    "voting": "vote OR voting OR ballot OR election",
    "health": '"health care" OR healthcare OR medicare OR medicaid OR aca OR obamacare',
    "taxes": "tax",
    "jobs": "job OR unemploy*",
    "farms": "farm* OR rancher OR agricultur*",
    "courts": '"supreme court" OR scotus',
    "mail": 'usps OR "postal service"',
}
SHARES = '[shares]\nby = ["community"]\nevery = "week"\n'
WITH_QUERIES = "".join(f"[measures.{name}]\nquery = '{query}'\n" for name, query in QUERIES.items())
WITH_DICTIONARY = '[measures.words]\ndictionary = "../words.dic"\n'
ENTRIES, CATEGORIES = 6000, 70
COPIES = 3


def write_dictionary(posts: Path, path: Path) -> None:
    """One of LIWC's size, from the commonest words and pairs: a third are stems, and a twentieth phrases."""
    with posts.open(newline="", encoding="utf-8") as file:
        texts = [re.findall("[a-z']+", row["text"].lower()) for row in islice(csv.DictReader(file), 20_000)]
    pairs = Counter(f"{a} {b}" for text in texts for a, b in pairwise(text))
    words = Counter(word for text in texts for word in text if word.isalpha())
    entries = [pair for pair, _ in pairs.most_common(ENTRIES // 20)]
    entries += [
        f"{word}*" if len(word) > 7 else word for word, _ in words.most_common(ENTRIES - len(entries))
    ]
    rng, numbers = random.Random(0), list(map(str, range(1, CATEGORIES + 1)))
    lines = ["%", *(f"{number}\tc{number}" for number in numbers), "%"]
    lines += ["\t".join([entry, *rng.sample(numbers, rng.randint(1, 3))]) for entry in entries]
    path.write_text("\n".join(lines))


def time_shares_alone(posts: Path) -> None:
    """The tweets stand several times, under other ids and authors. A new date leaves only the shares to make."""
    more = posts.with_name("more.csv")
    with (
        posts.open(newline="", encoding="utf-8") as file,
        more.open("w", newline="", encoding="utf-8") as out,
    ):
        reader = csv.DictReader(file)
        writer = csv.DictWriter(out, reader.fieldnames or [])
        writer.writeheader()
        writer.writerows(
            row | {name: f"{row[name]}{copy}" for name in ("id", "author")}
            for row in reader
            for copy in range(COPIES)
        )
    only, study = ("--only", "measure_shares"), posts.parent / "study"
    wordtide(f"{COPIES} times the tweets", more, "vaccine", *only, more_settings=WITH_DICTIONARY + SHARES)
    with (study / "study.toml").open("a") as settings:
        settings.write("dates = [2020-03-11]\n")
    measure("their shares alone", sys.executable, "-m", "wordtide", "run", study, *only)


def main(work: Path) -> None:
    posts = work / "posts.csv"
    subprocess.run([sys.executable, "-c", JOIN_YEARS, posts, *sorted(CONGRESS.glob("*.csv.zst"))], check=True)
    write_dictionary(posts, work / "words.dic")
    print("measures:")
    bare = wordtide("no declared measure", posts, "vaccine", more_settings=SHARES)
    for label, declared in {
        f"{len(QUERIES)} queries": WITH_QUERIES,
        f"{CATEGORIES} categories": WITH_DICTIONARY,
    }.items():
        cost = wordtide(label, posts, "vaccine", more_settings=SHARES + declared)
        print(f"  With {label}, a run takes {cost.cpu / bare.cpu:.2f} times the CPU time.")
    time_shares_alone(posts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
