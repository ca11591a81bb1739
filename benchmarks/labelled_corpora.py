"""Real posts with an outside answer to "which are about this?" or "which belong together?", for the scorecard."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl
import zstandard
from helpers.studies import CORPORA

SUBJECTS = tomllib.loads((Path(__file__).parent / "subjects.toml").read_text("utf-8"))
# The newspaper's own series, written down by reading them and not by Wordtide.
_SERIES = (
    r"(?i)your \w+( evening)? briefing|here.s what you need to know.*|(new york|california) today:|dealbook briefing"
    r"|morning agenda|what.s on tv \w+|quotation of the day|listen to .the daily.|word \+ quiz|teaching activities for"
    r"|corrections appearing in print|in nyc this week|our guide to"
)


class Corpus(NamedTuple):
    name: str
    posts: pl.DataFrame
    """As a user would export them."""
    fields: list[str]
    subjects: dict[str, set[str]]
    """Each seed, with the ids of the posts that are labelled as about it."""
    judged: set[str]
    """The posts of which the labels say anything."""
    templates: str | None
    """A pattern for fixed wording."""
    tags: frozenset[str] = frozenset()
    """The names of all subjects, people and places that the labels know."""

    def search(self, seed: str) -> pl.DataFrame:
        """What a platform's search for a word or phrase would export."""
        return self.posts.filter(pl.any_horizontal(pl.col(self.fields).str.contains(rf"(?i)\b{seed}\b")))


class Sorted(NamedTuple):
    """Posts that someone else has sorted into groups."""

    name: str
    posts: pl.DataFrame
    """As a user would export them, and each one's `label`."""
    fields: list[str]
    labels: str
    """What the groups are."""


def tagged_corpora(*, develop: bool) -> Iterator[Corpus]:
    """The earlier year of each corpus, or the later."""
    yield headlines(2017 if develop else 2018)
    yield congress(2019 if develop else 2020)


def headlines(year: int, *, with_common: bool = False, kept: Sequence[str] = ()) -> Corpus:
    """Labelled by the subject tags of the newspaper's staff. The posts also have the columns `kept`."""
    posts = _read(f"nyt-headlines/{year}.csv.zst")
    labelled = posts.select("id", labels=pl.col("tags").str.to_lowercase().str.split("|"))
    return Corpus(
        f"Headlines {year}",
        posts.select("id", "date", "headline", "abstract", *kept),
        ["headline", "abstract"],
        _subjects("headlines", labelled) | (_subjects("common", labelled) if with_common else {}),
        set(posts["id"]),
        _SERIES,
        frozenset(labelled["labels"].explode().drop_nulls()),
    )


def congress(year: int) -> Corpus:
    """Labelled by their authors' hashtags, which Wordtide does not get to see. A tweet without any is not judged."""
    posts = _read(f"congress-tweets/{year}.csv.zst")
    labels = pl.col("text").str.to_lowercase().str.extract_all(r"#\w+").list.eval(pl.element().str.slice(1))
    labelled = posts.select("id", labels=labels).filter(pl.col("labels").list.len() > 0)
    return Corpus(
        f"Congress {year}",
        posts.with_columns(pl.col("text").str.replace_all(r"#\w+", " ")),
        ["text"],
        _subjects("congress", labelled),
        set(labelled["id"]),
        None,
    )


def sorted_corpora(*, develop: bool) -> Iterator[Sorted]:
    """The earlier year of each corpus, or the later."""
    yield _by_section(2017 if develop else 2018)
    yield _by_hashtag(2019 if develop else 2020)
    yield _by_subreddit(2013 if develop else 2022)
    yield _by_category(2020 if develop else 2022)


def _by_section(year: int) -> Sorted:
    posts = _read(f"nyt-headlines/{year}.csv.zst").select(
        "id", "date", "headline", "abstract", label="section"
    )
    return Sorted(f"Headlines {year}", _of_commonest(posts, 20), ["headline", "abstract"], "sections")


def _by_hashtag(year: int) -> Sorted:
    """Tweets with a single hashtag, which is taken out of the text."""
    hashtags = pl.col("text").str.to_lowercase().str.extract_all(r"#\w+").list.unique()
    posts = _read(f"congress-tweets/{year}.csv.zst").filter(hashtags.list.len() == 1)
    posts = posts.with_columns(pl.col("text").str.replace_all(r"#\w+", " "), label=hashtags.list.first())
    return Sorted(f"Congress {year}", _of_commonest(posts, 50), ["text"], "hashtags")


def _by_subreddit(year: int) -> Sorted:
    """Bots and other languages are left in."""
    comments = _read(f"reddit-comments/{year}.csv.zst", ["label", "subreddit_id", "text", "time"])
    # All get one date, as docs/scorecard.md says. Its figures for LDA rest on the number of themes that this gives.
    posts = comments.select("text", "label", time=pl.first("time"), id=pl.row_index().cast(pl.String))
    return Sorted(f"Reddit {year}", _of_commonest(posts, 50), ["text"], "subreddits")


def _by_category(first_year: int) -> Sorted:
    """Two years of Wikipedia's Current events, as its editors filed them."""
    events = pl.read_csv(CORPORA.parent / "news" / "current-events-2020-2023.csv.gz", infer_schema=False)
    posts = (
        events.unique("event_id", keep="first", maintain_order=True)
        .filter(pl.col("date").is_between(pl.lit(str(first_year)), pl.lit(str(first_year + 2))))
        .select("date", id="event_id", text="summary", label="category")
    )
    return Sorted(f"Events {first_year}-{first_year + 1}", _of_commonest(posts, 10), ["text"], "categories")


def _of_commonest(posts: pl.DataFrame, labels: int) -> pl.DataFrame:
    counts = posts["label"].drop_nulls().value_counts().sort("count", "label", descending=True)
    return posts.filter(pl.col("label").is_in(counts["label"].head(labels).implode()))


def _read(name: str, columns: list[str] | None = None) -> pl.DataFrame:
    """`columns` names those of a file without a header."""
    with zstandard.open(CORPORA / name) as file:
        return pl.read_csv(file.read(), infer_schema=False, has_header=not columns, new_columns=columns)


def _subjects(corpus: str, labelled: pl.DataFrame) -> dict[str, set[str]]:
    each = labelled.explode("labels")
    return {
        seed: set(each.filter(pl.col("labels").is_in([label.lower() for label in labels]))["id"])
        for seed, labels in SUBJECTS[corpus].items()
    }
