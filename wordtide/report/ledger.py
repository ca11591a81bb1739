"""What was read and what was left out, in all, and the finding that tells it."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from wordtide.analysis.templates.settings import Templates
from wordtide.core.wording import counted, period
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader

# The ledger's columns for the rows that were left out, and what to call such a row.
LEFT_OUT = {
    "duplicate": "duplicate",
    "placeholder": "placeholder",
    "no_text": "no text",
    "bad_time": "bad time",
    "malformed": "malformed",
    "forgotten": "forgotten",
    "not_a_post": "not a post",
    "filtered": "filtered",
}


class Totals(NamedTuple):
    files: int
    sources: int
    rows_read: int
    kept: int
    left_out: dict[str, int]
    """By the keys of `LEFT_OUT`."""
    garbled: int
    posts: int
    """Those of the kept that the study counts."""
    first_day: date | None
    last_day: date | None

    @property
    def period(self) -> str:
        """Empty if no post was kept."""
        return period(self.first_day, self.last_day) if self.first_day and self.last_day else ""

    @property
    def rows_left_out(self) -> str:
        return left_out_in_words(self.left_out)


def left_out_in_words(left_out: dict[str, int]) -> str:
    """`5 rows (duplicate: 3, bad time: 2)`, from counts by the keys of `LEFT_OUT`. Empty if there is none."""
    reasons = [f"{LEFT_OUT[name]}: {rows:,}" for name, rows in left_out.items() if rows]
    return f"{counted(sum(left_out.values()), 'row')} ({', '.join(reasons)})" if reasons else ""


def totals_of(reader: Reader) -> Totals:
    left_out = ", ".join(f"{name} := coalesce(sum({name}), 0)" for name in LEFT_OUT)
    return reader.row(
        Totals,
        "FROM (SELECT count(*) AS files, count(DISTINCT source) AS sources, "
        "coalesce(sum(rows_read), 0) AS rows_read, coalesce(sum(kept), 0) AS kept, "
        f"struct_pack({left_out}) AS left_out FROM import_ledger), "
        "(SELECT coalesce(sum(posts), 0) AS garbled FROM garbled_files), "
        "(SELECT coalesce(sum(posts), 0) AS posts, min(day) AS first_day, max(day) AS last_day FROM daily_counts)",
    )


def tell(reader: Reader) -> Iterator[Finding]:
    yield Finding("Posts", "inputs", _what_was_read(reader), kind="opening")


def _what_was_read(reader: Reader) -> str:
    totals = totals_of(reader)
    text = f"Read {counted(totals.kept, 'post')} from {counted(totals.files, 'file')}"
    text += f", {totals.period}." if totals.period else "."
    text += f" Left out {totals.rows_left_out}." if totals.rows_left_out else " No row was left out."
    if totals.garbled:
        text += f" Garbled text, from a wrong encoding, was kept in {counted(totals.garbled, 'post')}."
    matching, languages = counted(totals.posts, "post"), " or ".join(reader.settings.languages)
    if query := " ".join(reader.settings.query.split()):
        text += f" The query “{query}” matches {matching}{f' in {languages}' if languages else ''}."
        text += " It finds a hashtag's word with or without the #." if "#" in query else ""
    elif languages:
        text += f" Counted are the {matching} in {languages}."
    elif reader.settings[Templates].exclude:
        text += f" Counted are the {matching} that hold none of the excluded phrases."
    return text
