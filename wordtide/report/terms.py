"""Explains a term where it stands, by a button that opens its meaning. The browser does that without a script."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from wordtide.analysis import ANALYSES, folder_of


@cache
def meanings() -> dict[str, str]:
    """By term, from display/terms.toml and each analysis' report/terms.toml."""
    own = [folder_of(analysis) / "report" / "terms.toml" for analysis in ANALYSES]
    paths = [files("wordtide.display") / "terms.toml", *filter(lambda path: path.is_file(), own)]
    return {term: text for path in paths for term, text in tomllib.loads(path.read_text("utf-8")).items()}


def explain(term: str) -> Markup:
    """The button that follows a term. It holds no text, so a table that is copied has no question marks."""
    if term not in meanings():
        raise KeyError(f"No terms.toml explains “{term}”.")
    button = Markup('<button class="explain" popovertarget="{}" aria-label="What “{}” means"></button>')
    return button.format(_anchor(term), term)


def with_meanings(html: str) -> Markup:
    """The markup, followed by the meanings that its buttons open. On paper they are a glossary."""
    asked = set(re.findall(r'popovertarget="(term-[\w-]+)"', html))
    notes = [
        Markup('<p popover id="{}" role="note"><b>{}.</b> {}</p>\n').format(_anchor(term), term, text)
        for term, text in sorted(meanings().items(), key=lambda item: item[0].lower())
        if _anchor(term) in asked
    ]
    return Markup(html) + Markup('<aside class="meanings">\n{}</aside>\n').format(Markup().join(notes))


def _anchor(term: str) -> str:
    return "term-" + re.sub(r"\W+", "-", term.lower())
