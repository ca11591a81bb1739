"""Write the demo's posts as three exports, each in its own format and with one bad row, and its other tables."""

import csv
import io
import json
import struct
import zlib
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from wordtide.demo import newsroom, plot
from wordtide.demo.generator import Post

BAD_ROW = 100
GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
GZIP_BLOCK = 65535


def write_exports(posts: list[Post], folder: Path) -> None:
    folder.mkdir()
    microblog = _records(posts, "microblog", author="author", ward="ward", text="text")
    microblog.insert(BAD_ROW, microblog[BAD_ROW] | {"id": "microblog-bad", "created_at": "around teatime"})
    (folder / "microblog.csv").write_bytes(_table(microblog, ","))

    forum = _records(posts, "forum", author="author", ward="ward", community="community", text="text")
    lines = [json.dumps(record) + "\n" for record in forum]
    lines.insert(BAD_ROW, '{"id": "forum-bad", "text": "This line was cut sho\n')
    (folder / "forum.jsonl.gz").write_bytes(_gzip("".join(lines).encode()))

    news = _records(posts, "news", author="author", community="community", title="title", body="text")
    stories = [post for post in posts if post.source == "news"]
    news = [record | credit for record, credit in zip(news, newsroom.credits(stories), strict=True)]
    news.insert(BAD_ROW, news[BAD_ROW] | {"id": "news-bad", "created_at": ""})
    (folder / "news.tsv").write_bytes(_table(news, "\t"))


def write_series(minutes: dict[date, int], folder: Path) -> None:
    folder.mkdir()
    records = [{"date": str(day), "minutes": str(value)} for day, value in minutes.items()]
    (folder / "radio.csv").write_bytes(_table(records, ","))


def write_wards(folder: Path) -> None:
    folder.mkdir()
    records = [{"ward": ward, "ground": ground} for ward, ground in plot.WARDS.items()]
    (folder / "wards.csv").write_bytes(_table(records, ","))


def write_barrier_tables(folder: Path) -> None:
    folder.mkdir()
    tables: dict[str, tuple[str, Mapping[str, tuple[object, ...]]]] = {
        "publishers": ("domain country language alignment", newsroom.PUBLISHERS),
        "invented-culture": ("country formality thrift punctuality", newsroom.CULTURE),
        "invented-economy": ("country wealth welfare", newsroom.ECONOMY),
    }
    for name, (header, rows) in tables.items():
        records = [dict(zip(header.split(), map(str, (key, *row)), strict=True)) for key, row in rows.items()]
        (folder / f"{name}.csv").write_bytes(_table(records, ","))


def _records(posts: list[Post], source: str, **columns: str) -> list[dict[str, str]]:
    """A source's rows. `columns` gives the field of `Post` that each further column holds."""
    return [
        {"id": f"{source}-{number:05}", "created_at": f"{post.posted_at:%Y-%m-%dT%H:%M:%SZ}"}
        | {column: getattr(post, field) for column, field in columns.items()}
        for number, post in enumerate((post for post in posts if post.source == source), start=1)
    ]


def _table(records: list[dict[str, str]], delimiter: str) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def _gzip(content: bytes) -> bytes:
    """A gzip file of stored blocks, because builds of zlib compress the same input to different bytes."""
    parts = [GZIP_HEADER]
    for start in range(0, len(content), GZIP_BLOCK):
        block = content[start : start + GZIP_BLOCK]
        is_last = start + GZIP_BLOCK >= len(content)
        parts += [struct.pack("<BHH", is_last, len(block), len(block) ^ 0xFFFF), block]
    return b"".join([*parts, struct.pack("<II", zlib.crc32(content), len(content))])
