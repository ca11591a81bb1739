"""Tells a file with a few bad rows from one that was misunderstood."""

from collections import Counter

import polars as pl

from wordtide.core.errors import UserError
from wordtide.ingest.formats.base import UNDECODABLE, Roles, Table
from wordtide.ingest.streams import NoRows, wrong_encoding
from wordtide.ingest.times import EARLIEST

_MOST_UNDECODABLE = 0.01
# A short text in a legacy encoding can be valid UTF-8 by chance.
_FEWEST_MISREAD = 5


class Tally:
    def __init__(self) -> None:
        self.rows = 0
        self.counts: Counter[str] = Counter()
        self.first: dict[str, tuple[int, str]] = {}

    def add(self, rows: pl.DataFrame, were_utf8: pl.Series) -> None:
        self.rows += len(rows)
        self.counts.update(accented=were_utf8.count(), misread=int(were_utf8.sum()))
        kinds = {reason: pl.col("reason") == reason for reason in ("malformed", "bad_time")}
        for kind, holds in (kinds | {"undecodable": pl.col("detail") == UNDECODABLE}).items():
            if len(bad := rows.select("line", "detail", "reason").filter(holds)):
                self.counts[kind] += len(bad)
                self.first.setdefault(kind, (bad["line"][0], bad["detail"][0]))

    def refuse_if_bad(self, table: Table, roles: Roles) -> None:
        path, counts = table.file.path, self.counts
        if not self.rows:
            raise NoRows(f"{path} has column names but no rows. Export it again, or leave it out of `paths`.")
        # Leaving out every post that has an accent would skew a study, however small their share.
        if counts["undecodable"] > self.rows * _MOST_UNDECODABLE:
            raise wrong_encoding(path, table.encoding, f", first on line {self.first['undecodable'][0]}")
        if not table.file.source.encoding and counts["misread"] >= max(
            _FEWEST_MISREAD, counts["accented"] / 2
        ):
            raise UserError(
                f"{path} is mostly UTF-8, but some stray bytes make it pass for {table.encoding}, which would "
                'garble its accents. Write encoding = "utf-8" under its source in study.toml: the rows that '
                "hold such bytes are then left out and listed."
            )
        # A fixed column cannot be the wrong one, and one undated item of a feed must not stop a study.
        if roles["time"] == table.roles.get("time"):
            counts["bad_time"] = 0
        bad = counts["malformed"] + counts["bad_time"]
        if bad <= self.rows / 2:
            return
        lead = f"{path}: {bad:,} of its {self.rows:,} rows cannot be read."
        if counts["malformed"] >= counts["bad_time"]:
            line, detail = self.first["malformed"]
            raise UserError(f"{lead} Line {line} has {detail}. Repair such lines, or export the file again.")
        line, detail = self.first["bad_time"]
        raise UserError(
            f"{lead} On line {line}, {' with '.join(map(repr, roles['time']))} holds {detail!r}, which is no "
            f"time from {EARLIEST.year} to today. Write times like 2020-01-31 14:05:00, or name another "
            'column under its source in study.toml: columns = { time = "..." }'
        )
