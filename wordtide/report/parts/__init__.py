"""The parts of the page, in order.

To add one, write parts/NAME.py with a `gather` and templates/NAME.html, and list it in PARTS. Its own styles go in
templates/NAME.css, and its sentences for the opening in findings/NAME.py.
"""

from collections.abc import Callable
from typing import NamedTuple

from wordtide.report.parts import (
    axes,
    barriers,
    changes,
    classifiers,
    domains,
    inputs,
    leads,
    meaning,
    methods,
    senses,
    sensitivity,
    templates,
    themes,
    timeline,
)
from wordtide.report.reading import Reader, Row


class Part(NamedTuple):
    name: str
    """Its anchor and its template."""
    title: str
    gather: Callable[[Reader], Row | None]
    """None leaves the part out, where the study did not ask for it."""


PARTS = (
    Part("timeline", "When it flared up", timeline.gather),
    Part("domains", "What it was about", domains.gather),
    Part("changes", "What changed", changes.gather),
    Part("sensitivity", "How much the settings matter", sensitivity.gather),
    Part("themes", "Its themes", themes.gather),
    Part("leads", "Who led whom", leads.gather),
    Part("meaning", "Which words changed meaning", meaning.gather),
    Part("senses", "Their senses", senses.gather),
    Part("axes", "What words mean to each side", axes.gather),
    Part("barriers", "Which barriers the news crossed", barriers.gather),
    Part("classifiers", "Whether the text tells", classifiers.gather),
    Part("templates", "What was repeated", templates.gather),
    Part("methods", "Methods, for your paper", methods.gather),
    Part("inputs", "What was read", inputs.gather),
)
