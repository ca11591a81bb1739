"""A study whose every name is hostile, and whose private parts all hold the letters `zq`, which no other does."""

import html
import io
import random
import re
import zipfile
import zlib
from base64 import b64decode
from datetime import date, timedelta

import polars as pl

from helpers.studies import write_posts, write_settings

ESCAPES = "\x1b[31m\x1b]0;title\x07\x9b2J\u202e"
MARKUP = "<img src=x onerror=alert(1)>[a](javascript:alert(1))$\\frac$&'\""
LEFT, RIGHT = f"=1+1{MARKUP}", f"../b{ESCAPES}"
TOPICS = [
    "river flood water rain boats levee mud rescue storm it's new_york",
    "loan rates money credit branch savings debt fees cash 洪水 🦊",
    "match goal team score coach league fans cup pitch فيضان r&d",
]
COMMUNITIES = ["zqpage One", f"=zqchannel{MARKUP}", f"zqchat{ESCAPES}"]
# Random bytes, and the digits of a number, can hold any short mark.
CANARIES = re.compile(
    "zq(?:page|channel|chat|flood|author|secret|id|url|file|folder|event|paper|reject|handle|pair)"
)


def posts():
    draw, rows = random.Random(1), []
    for day in range(60):
        for _ in range(120 if day == 45 else 8):
            number, flood = len(rows), day == 45
            words = [
                *draw.choices(draw.choice(TOPICS).split(), k=7),
                "bank",
                *draw.choices(TOPICS[0].split(), k=day // 30),
            ]
            extra = [
                f"zqsecret{number}x",
                "@zqhandle",
                "https://x.test/zqurl",
                "#zqauthor1",
                MARKUP,
                ESCAPES,
            ][number % 6]
            rows.append(
                {
                    "id": f"https://x.test/zqauthor/zqid{number}",
                    "time": f"{date(2021, 3, 1) + timedelta(day)}T12:00:00Z",
                    "text": f"={' '.join(draw.sample(words, len(words)))} {extra}",
                    "author": ["zqauthor1", "@zqauthor2", f"=zqauthor{number % 40}{ESCAPES}"][number % 3],
                    "community": "zqflood" if flood else draw.choice(COMMUNITIES),
                    "url": f"https://zqpaper{draw.randrange(6)}.{draw.choice(['de', 'fr'])}/zqurl{number}",
                    "event": f"zqevent {number // 3}",
                    "publisher": f"=zqpaper{MARKUP}",
                }
            )
    return [*rows, rows[0] | {"id": "zqid", "time": f"zqreject{ESCAPES}{MARKUP}"}]


def write_hostile_study(parent, **settings):
    folder = parent / "zqfolder"
    write_posts(folder / "in" / "=zqfile\x1b[31m<b>.csv", posts())
    (folder / "zqfile-drop.txt").write_text("zqauthor2\n")
    write_settings(
        folder,
        query='NOT "@zqhandle nothing" AND NOT @zqauthor77',
        seeds=["bank"],
        sources={"zqauthor2-posts": {"paths": [str(folder / "in")]}},
        text={"drop": "zqfile-drop.txt"},
        cascade={"slice": "all", "resamples": 2},
        slices={
            LEFT: {"to": date(2021, 3, 30)},
            RIGHT: {"from": date(2021, 3, 31)},
            "by ZQ Author1": {"communities": [COMMUNITIES[0]]},
        },
        comparisons={f"+{MARKUP}{ESCAPES}": {"a": LEFT, "b": RIGHT, "meaning": True}},
        themes={"queries": ["river zqauthor1", f"loan {MARKUP}"], "keywords": ["zqauthor1"], "splits": 3},
        leads={"communities": [COMMUNITIES[0].upper(), COMMUNITIES[1]]},
        meaning={"min_words": 100, "dimensions": 8, "min_count": 1, "min_uses": 10, "main_language": False},
        axes={"shipped": [], "maps": 0, "own": {"who": {"plus": ["zqauthor2"], "minus": ["river"]}}},
        barriers={"classifiers": {"models": ["naive_bayes"], "barriers": ["geographic"], "min_events": 30}},
        figures={
            "colours": {"community": {COMMUNITIES[0]: "#123456", "zqpage gone": "red"}},
            "named": {
                "themes-of-all": {"title": f"Themes of zqauthor1 {MARKUP}{ESCAPES}"},
                "zqpage-one-by-day": {"width": 100},
            },
        },
        **settings,
    )
    return folder


def decoded(path):
    """All that a file says, but for pictures, whose text is that of their SVG."""
    if path.suffix == ".parquet":
        return repr(pl.read_parquet(path, glob=False).rows()) + path.read_bytes().decode(errors="replace")
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as workbook:
            return "".join(workbook.read(name).decode() for name in workbook.namelist())
    text = html.unescape(path.read_bytes().decode(errors="replace"))
    # A page has its figures for paper compressed.
    return re.sub('data-page="([^"]+)"', lambda found: zlib.decompress(b64decode(found[1])).decode(), text)


def canaries(folder):
    """By file, the marks in its name and its content."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    found = {
        name: set(CANARIES.findall((name + decoded(path)).lower().replace("zq ", "zq")))
        for name, path in files.items()
    }
    return {name: marks for name, marks in found.items() if marks}
