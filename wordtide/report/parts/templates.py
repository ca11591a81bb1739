"""The wordings that were repeated most, each with the lines that keep or exclude it."""

import json

from wordtide.report.reading import Reader, Row

_MOST_TEMPLATES = 15
_KINDS = {"label": "A label", "passage": "A passage", "copy": "Exact copies"}


def gather(reader: Reader) -> Row:
    largest = reader.quotations(
        "SELECT templates.*, fields[field] AS example FROM (FROM templates ORDER BY place "
        f"LIMIT {_MOST_TEMPLATES}) AS templates JOIN raw_posts USING (source, post_id) ORDER BY place"
    )
    for row in largest:
        row.title, row.setting = _KINDS[row.kind], json.dumps(row.phrases, ensure_ascii=False)
        row.excerpt = reader.excerpt(row.example, " ".join(row.phrases).split(), 160)
    return Row(largest=largest, size=reader.templates)
