"""A generated study of an invented town's flood, and the truth that was planted in it."""

import re
from collections.abc import Iterable
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from wordtide.core.study import SETTINGS_FILE
from wordtide.demo.exports import write_barrier_tables, write_exports, write_series, write_wards
from wordtide.demo.generator import generate_posts, radio_minutes
from wordtide.demo.plot import EPISODES
from wordtide.demo.script import ATTRIBUTIONS, CLOSERS, OPENERS, SLOTS, TOPICS

if TYPE_CHECKING:
    import polars as pl

BURSTS = [
    (episode.first_day, episode.first_day + timedelta(len(episode.extra_posts) - 1)) for episode in EPISODES
]
"""The first and last day of each planted burst."""


def write_demo(folder: Path) -> None:
    """Write study.toml, the exports and the other tables into an empty folder, with the same bytes on every machine."""
    posts = generate_posts()
    write_exports(posts, folder / "exports")
    write_series(radio_minutes(posts), folder / "series")
    write_wards(folder / "town")
    write_barrier_tables(folder / "barriers")
    # Read as text, since a checkout on Windows may have changed the line ends.
    settings = files(__name__).joinpath(SETTINGS_FILE).read_text(encoding="utf-8")
    (folder / SETTINGS_FILE).write_bytes(settings.encode())


def example_posts() -> "pl.DataFrame":
    """The demo's posts as one frame, to try `wordtide.Corpus` on.

    Returns:
        A Polars frame with each post's `time`, `platform`, `author`, `ward`, `community` and `text`.

    Example:
        >>> wordtide.demo.example_posts()["platform"].unique().sort().to_list()
        ['forum', 'microblog', 'news']
    """
    import polars as pl  # `wordtide demo` writes its files without it.

    rows = [
        (
            post.posted_at,
            post.source,
            post.author,
            post.ward or None,
            post.community or None,
            f"{post.title} {post.text}".strip(),
        )
        for post in generate_posts()
    ]
    return pl.DataFrame(rows, ["time", "platform", "author", "ward", "community", "text"], orient="row")


def vocabulary(name: str) -> set[str]:
    """The words that only this topic or this sense of `bank` uses, in lower case, with any stop words.

    The senses are `river`, `money` and `food`. The river's topics are `breach`, `rescue` and `inquiry`.
    """
    inside: list[str] = []
    outside = [*OPENERS, *CLOSERS, *ATTRIBUTIONS, *(line for lines in SLOTS.values() for line in lines)]
    for topic_name, topic in TOPICS.items():
        (inside if name in (topic_name, topic.sense) else outside).extend(topic.headlines + topic.sentences)
    if not inside:
        raise KeyError(f"The demo has no topic or sense {name!r}.")
    return _words(inside) - _words(outside)


def _words(templates: Iterable[str]) -> set[str]:
    return set(re.findall(r"[a-z']+", re.sub(r"<\w+>", " ", " ".join(templates)).lower()))
