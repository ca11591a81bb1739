"""Explains a term where it stands, by a button that opens its meaning. The browser does that without a script."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from wordtide.analysis import ANALYSES, folder_of
from wordtide.core.wording import visible

# The terms that the findings use.
_IN_PROSE = {
    term.lower(): term
    for term in (
        *("95% interval", "codes", "correlation", "domain", "macro-F1", "measure", "precision", "preset"),
        *("recall", "significant", "template", "theme", "word pair"),
    )
}
_TERM_IN_PROSE = re.compile(rf"“[^”]*”|\b({'|'.join(_IN_PROSE)})s?\b(?!')", re.IGNORECASE)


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


def explained(sentences: str, earlier: str = "") -> Markup:
    """Text of ours, with a button after each term that is used for the first time, also in the `earlier` text.

    What stands in quotation marks is the posts' own, and no term.
    """
    seen = {term.lower() for term in _TERM_IN_PROSE.findall(earlier)}
    pieces, end = [], 0
    for found in _TERM_IN_PROSE.finditer(sentences := visible(sentences)):
        if (term := (found[1] or "").lower()) and term not in seen:
            seen.add(term)
            # After a comma or a full stop, which would otherwise stand adrift.
            place = found.end() + sentences.startswith((",", ".", ";"), found.end())
            pieces += [sentences[end:place], explain(_IN_PROSE[term])]
            end = place
    return Markup().join([*pieces, sentences[end:]])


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
