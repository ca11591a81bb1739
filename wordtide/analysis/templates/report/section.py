"""The wordings that were repeated most, each with the lines that keep or exclude it."""

import json
from typing import NamedTuple

from wordtide.analysis.slices.members import holding_phrase
from wordtide.analysis.templates.report.reading import TemplateTotals, template_totals
from wordtide.analysis.templates.settings import Templates
from wordtide.display.excerpts import Excerpt
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader

_MOST_TEMPLATES = 15
_KINDS = {"label": "A label", "passage": "A passage", "copy": "Exact copies"}


class Template(NamedTuple):
    kind: str
    phrases: list[str]
    texts: int
    uses: int
    example: str

    @property
    def title(self) -> str:
        return _KINDS[self.kind]

    @property
    def setting(self) -> str:
        """Its phrases as study.toml takes them."""
        return json.dumps(self.phrases, ensure_ascii=False)


class _Excluded(NamedTuple):
    posts: list[int]


class ShownTemplate(NamedTuple):
    about: Template
    excerpt: Excerpt
    excluded: int
    """The posts that excluding its phrases would leave out."""


class TemplatesContent(NamedTuple):
    largest: list[ShownTemplate]
    size: TemplateTotals


def gather(reader: Reader) -> TemplatesContent | None:
    largest = reader.quotations(
        Template,
        "SELECT templates.*, fields[field] AS example FROM (FROM templates ORDER BY place "
        f"LIMIT {_MOST_TEMPLATES}) AS templates JOIN raw_posts USING (source, post_id) ORDER BY place",
    )
    shown = [
        ShownTemplate(row, reader.excerpt(row.example, " ".join(row.phrases).split(), 160), posts)
        for row, posts in zip(largest, _posts_with(reader, [row.phrases for row in largest]), strict=True)
    ]
    totals = template_totals(reader)
    has_news = shown or totals.templates or reader.settings[Templates].exclude
    return TemplatesContent(shown, totals) if has_news else None


def _posts_with(reader: Reader, phrase_lists: list[list[str]]) -> list[int]:
    """How many posts each line would exclude. A phrase can stand outside its template too."""
    if not phrase_lists:
        return []
    counts = ", ".join(f"count(*) FILTER ({holding_phrase(phrases, 'joined')})" for phrases in phrase_lists)
    posts = "SELECT wording, array_to_string(words, ' ') AS joined FROM tokens"
    return reader.row(_Excluded, f"SELECT [{counts}] AS posts FROM ({posts})").posts


SECTION = PageSection("templates", "What was repeated", gather)
