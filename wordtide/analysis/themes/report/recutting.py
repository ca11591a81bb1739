"""What dendrogram.js needs to cut a tree into any number of themes, each of which opens posts."""

from collections.abc import Mapping, Sequence

from wordtide.analysis.themes.report.reading import HOLDS, Branch, Term, Theme
from wordtide.core.wording import visible
from wordtide.display.reading import Reader
from wordtide.ingest.words.filler import filler_last


def recutting(
    reader: Reader,
    themes: Sequence[Theme],
    branches: Sequence[Branch],
    drawn: Sequence[Term],
    views: Mapping[str, int | None],
    most_k: int,
) -> dict[str, object]:
    """`drawn` has the terms of the figure, and `views` opens each word's posts."""
    about = reader.slices[themes[0].slice]
    terms = sorted(
        (term for theme in themes for term in theme.words), key=lambda term: (-term.texts, term.leaf)
    )
    ranks = {
        word: rank for rank, word in enumerate(filler_last([term.word for term in terms], reader.languages))
    }
    # A forgotten term leaves its leaf empty.
    under: dict[int, list[str]] = {leaf: [] for leaf in range(len(branches) + 1)}
    under |= {term.leaf: [term.word] for term in terms}
    for row in branches:
        under[row.branch] = sorted(under[row.left_node] + under[row.right_node], key=ranks.__getitem__)
    undone = branches[len(branches) + 1 - most_k :]
    nodes = [len(under) - 1, *(node for row in undone for node in (row.left_node, row.right_node))]
    return {
        "slice": about.slice,
        "title": visible(about.label),
        "posts": about.posts,
        "holds": HOLDS,
        "terms": [[term.leaf, visible(term.word), ranks[term.word], views[term.word]] for term in terms],
        "shown": [term.leaf for term in drawn],
        "branches": [[row.left_node, row.right_node, round(row.height, 5), row.support] for row in branches],
        "opened": {
            node: reader.links.branch(about.slice, node, _title(under[node]), under[node])
            for node in nodes
            if under[node]
        },
        "themes": [
            {
                "number": theme.number,
                "name": theme.given,
                "parts": [[part, [term.leaf for term in own]] for part, own in theme.terms_by_part.items()],
            }
            for theme in themes
        ],
    }


def _title(words: Sequence[str]) -> str:
    first, rest = ", ".join(words[:3]), len(words) - 3
    if rest > 0:
        return f"Any of {len(words)} terms: {first}, …"
    return f"Any of the terms {first}" if words[1:] else f"The term {first}"
