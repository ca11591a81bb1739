"""A small study with what trips a search up: scripts, accents, fields, copies, templates, a bot and a gap."""

import json
import random
from datetime import date, timedelta

from helpers.studies import command, make, write_study
from wordtide.explorer.declaring import declared
from wordtide.explorer.snapshot import Snapshot, read_study
from wordtide.resources.warehouse import Warehouse

FIRST, DAYS, GAP = date(2021, 3, 1), 21, date(2021, 3, 10)
WORDS = [
    "mask",
    "masks",
    "masked",
    "wear",
    "wearing",
    "vaccine",
    "vaccines",
    "school",
    "schools",
    "teacher",
    "river",
    "bank",
    "flood",
    "rain",
    "storm",
    "city",
    "road",
    "bridge",
    "market",
    "price",
    "garden",
    "window",
    "doctor",
    "nurse",
    "train",
    "ticket",
    "music",
    "film",
    "bread",
    "coffee",
    "winter",
    "summer",
    "the",
    "the",
    "the",
    "of",
    "and",
    "to",
    "a",
    "in",
    "not",
    "2021",
    "@nurse",
    "#MaskUp",
]
SIGNATURE = (
    "Subscribe today: weekly harbour bulletin brings lighthouse stories, ferry timetables, island recipes"
)
ODD = [
    "😷😷 Wear a MASK, please 😷",
    "RT @mask: mask rules https://example.com/mask start now, mask on",
    "Biden’s plan and Biden's aides meet Biden in the White House",
    "El año pasado en México, no el ano en Mexico; la política y el político",
    "Die Lehrer*innen und LehrerInnen an der Straße",
    "L'inflation et l’économie",
    "Buy $TSLA not tsla &amp; don't wear ＭＡＳＫ",
    "ארגון הבריאות העולמי ממליץ על מַסֵּכָה בכל מקום",
    "@who يجب ارتداء الكِمامة في المدرسة",
    "今日はマスクを着けて東京に行きます",
    '=HYPERLINK("x") <b>mask</b> <script>river</script>',
    "ha ha ha ha ha, the U.S. on 9/11 and covid-19",
    "bell\x07mask and [river](https://example.com/bank) bank",
    "https://example.com/only-a-link",
]


def mixed_posts():
    draw, posts = random.Random(0), []

    def add(text, author, title="", day=None):
        day = day or draw.choice([one for n in range(DAYS) if (one := FIRST + timedelta(n)) != GAP])
        time = f"{day}T{draw.randrange(24):02}:{draw.randrange(60):02}:{draw.randrange(60):02}Z"
        party = "" if author == "user7" else "DR"[sum(author.encode()) % 2]
        about = {"author": author, "community": f"town{len(author) % 2}", "party": party}
        posts.append({"id": 1000 + len(posts), "time": time, "title": title, "text": text} | about)

    def words(count):
        return " ".join(draw.choices(WORDS, k=count))

    for _ in range(700):
        author = f"user{draw.randrange(40)}"
        is_planted = sum(author.encode()) % 2 and draw.random() < 0.4
        add(words(draw.randrange(4, 12)) + " tariff" * is_planted, author, words(3) * (draw.random() < 0.2))
    for number, text in enumerate(ODD):
        add(text, f"user{number}")
    for number in range(12):
        add(f"{words(3)} umbrella drizzle {words(3)}", f"user{number}")
        add("Free umbrella giveaway today", f"user{number}")
        add(f"{words(14)}. {SIGNATURE}", f"user{number}")
    for _ in range(30):
        add(f"{words(4)} casino umbrella {words(4)}", "bot")
    for author, word in enumerate(["of", "to", "in"]):
        add(f"Envoy {word} White House", f"user{author}")
    add("violin begins here", "user1", "it ends in piano")
    return posts


def mixed_study(folder):
    source = {"paths": ["posts.csv"], "columns": {"text": ["title", "text"]}, "variables": {"party": "party"}}
    write_study(
        folder,
        mixed_posts(),
        query="NOT bread",
        sources={"posts": source},
        text={"phrases": ["white house"]},
        slices={"D": {"where": {"party": "D"}}, "R": {"where": {"party": "R"}}, "bread": {"query": "bread"}},
        comparisons={"parties": {"a": "D", "b": "R"}},
        measures={"masks": {"query": "mask* OR vaccine"}},
        shares={"by": ["party"], "every": "week"},
        themes={"splits": 3},
    )
    make(folder, "measure_shares", "word_deltas")
    return Asker(folder)


class Asker:
    """Calls the explorer's answers without a server."""

    def __init__(self, folder):
        self.folder = folder
        self.snapshot = Snapshot(read_study(folder), Warehouse(folder).catalog())

    def __call__(self, name, /, **asked):
        answer = declared()["ask", name]
        return answer.function(self.snapshot, answer.read(json.dumps(asked).encode()))

    def sql(self, query):
        with self.snapshot.cursor() as connection:
            return connection.sql(query).pl()

    def listed(self, selection, *more):
        """What `wordtide posts` lists for it."""
        options = []
        for name, value in selection.items():
            values = [] if value is True else value if isinstance(value, list) else [value]
            for taken in [[one] for one in values] if name == "where" else [values]:
                options += [f"--{name}", *taken]
        return json.loads(
            command("posts", self.folder, *options, "--per", "post", "--format", "json", *more).stdout
        )
