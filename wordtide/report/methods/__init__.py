"""A methods section for a paper, written from the settings and the tables of one run.

It goes into shared reports too, so it names no author, community or file. Nor does it name a source or a slice,
which users often call after a community.
"""

from typing import NamedTuple

from wordtide.report.methods import (
    corpus,
    domains,
    leads,
    meaning,
    networks,
    news,
    sensitivity,
    software,
    themes,
)
from wordtide.report.methods.references import cited_in
from wordtide.report.reading import Reader
from wordtide.report.wording import visible

_TOPICS = (
    ("Data", corpus.data),
    ("Text", corpus.text),
    ("Bursts and slices", corpus.bursts_and_slices),
    ("Word pairs", networks.pairs),
    ("Semantic domains", domains.domains),
    ("Change between slices", networks.changes),
    ("Sensitivity", sensitivity.sensitivity),
    ("Themes", themes.themes),
    ("Leads and lags", leads.leads),
    ("Change of meaning", meaning.ranking),
    ("Word senses", meaning.senses),
    ("Semantic axes and maps", meaning.axes_and_maps),
    ("News barriers", news.barriers),
    ("Barrier classifiers", news.classifiers),
    ("Software", software.software),
)


class Methods(NamedTuple):
    paragraphs: dict[str, str]
    """By heading, for the analyses that ran."""
    references: list[str]


def write_methods(reader: Reader) -> Methods:
    paragraphs = {heading: visible(text) for heading, tell in _TOPICS if (text := " ".join(tell(reader)))}
    return Methods(paragraphs, cited_in(" ".join(paragraphs.values())))


def methods_text(reader: Reader) -> str:
    """As plain text, with an empty line between paragraphs."""
    paragraphs, references = write_methods(reader)
    blocks = ["Methods", *(f"{heading}. {text}" for heading, text in paragraphs.items())]
    return "\n\n".join([*blocks, *["References"] * bool(references), *references]) + "\n"
