"""One slice's tree in full: its dendrogram, its themes with their typical posts, its keywords and queries."""

from typing import NamedTuple, TypedDict

from wordtide.analysis.themes.report.dendrogram_figure import Dendrogram
from wordtide.analysis.themes.report.drawn_tree import in_turns, pruned
from wordtide.analysis.themes.report.reading import (
    MOST_THEMES,
    Theme,
    Tree,
    branches_of,
    largest_themes,
    with_view,
)
from wordtide.analysis.themes.report.recutting import recutting
from wordtide.analysis.themes.settings import Themes
from wordtide.display.reading import Reader
from wordtide.display.records import Slice

_LEAVES, _FREQUENT, _KEYWORDS, _ASSOCIATIONS, _QUERIES, _NEAREST, _POSTS = 56, 24, 12, 8, 10, 12, 2


class FrequentTerm(NamedTuple):
    word: str
    uses: int


class Associate(TypedDict):
    word: str
    correlation: float
    together: int


class Keyword(NamedTuple):
    keyword: str
    words: list[Associate]


class QueryTerm(NamedTuple):
    word: str
    in_query: bool
    cosine: float | None


class _ThemePost(NamedTuple):
    theme: int
    text: str


class _QueryPost(NamedTuple):
    text: str


class Nearest(NamedTuple):
    """What lies nearest to one of the study's queries."""

    query: str
    missing: list[str]
    """Its words that the slice hardly has."""
    terms: list[QueryTerm]
    posts: list[str]


class ShownTree(NamedTuple):
    about: Slice
    tree: Tree
    themes: list[Theme]
    listed: list[Theme]
    """The largest, in the order of their numbers."""
    typical: dict[int, list[str]]
    """Posts, by their theme's number."""
    figure: Dendrogram
    leaves: int
    """The terms that the figure has room for."""
    most_k: int
    telling: int
    """The terms that keep company with other words beyond chance."""
    unthemed: int
    frequent: list[FrequentTerm]
    associations: list[Keyword]
    queries: list[Nearest]
    data: dict[str, object]
    """For dendrogram.js."""


def shown_tree(reader: Reader, about: Slice, themes: list[Theme]) -> ShownTree:
    name, settings = about.slice, reader.settings[Themes]
    tree, branches = reader.row(Tree, "FROM theme_trees WHERE slice = $1", name), branches_of(reader, name)
    terms = sorted((term for theme in themes for term in theme.words), key=lambda term: term.leaf)
    views = {term.word: reader.links.word(term.word, name) for term in terms}
    most_k = min(tree.terms, MOST_THEMES)
    listed = [
        with_view(reader, theme) for theme in sorted(largest_themes(themes), key=lambda theme: theme.number)
    ]
    leaves = in_turns([part for theme in listed for part in theme.terms_by_part.values()], _LEAVES)
    frequent = reader.rows(
        FrequentTerm,
        f"SELECT word, {'count' if settings.copies else 'texts'} AS uses FROM frequent_terms "
        f"WHERE slice = $1 ORDER BY uses DESC, word LIMIT {_FREQUENT}",
        name,
    )
    return ShownTree(
        about=about,
        tree=tree,
        themes=themes,
        listed=listed,
        typical=_typical_posts(reader, about),
        figure=Dendrogram(pruned(leaves, branches, tree.k), {theme.number: theme for theme in listed}, views),
        leaves=len(leaves),
        most_k=most_k,
        telling=sum(term.is_telling for term in terms),
        unthemed=about.posts - sum(theme.posts for theme in themes),
        frequent=frequent,
        associations=reader.rows(
            Keyword,
            "SELECT keyword, list({'word': word, 'correlation': correlation, 'together': together} "
            f"ORDER BY correlation DESC, word)[:{_ASSOCIATIONS}] AS words FROM term_associations WHERE slice = $1 "
            "GROUP BY keyword ORDER BY list_position($2::VARCHAR[], keyword) NULLS FIRST, keyword "
            f"LIMIT {_KEYWORDS}",
            name,
            [row.word for row in frequent],
        ),
        queries=[_nearest(reader, name, query) for query in settings.queries[:_QUERIES]],
        data=recutting(reader, themes, branches, leaves, views, most_k),
    )


def _typical_posts(reader: Reader, about: Slice) -> dict[int, list[str]]:
    """The most typical of each theme, passing over those that mostly repeat one already taken."""
    chosen: dict[int, list[str]] = {}
    for row in reader.quotations(
        _ThemePost,
        # The parts of a merged theme take turns, the largest first.
        "SELECT theme, text FROM (SELECT *, count(*) OVER (PARTITION BY theme, part) AS of_part, row_number() OVER "
        "(PARTITION BY theme, part ORDER BY typicality DESC, source, post_id) AS turn "
        "FROM theme_posts WHERE slice = $1 QUALIFY turn <= 30) "
        "JOIN raw_posts USING (source, post_id) WHERE day BETWEEN $2 AND $3 "
        "ORDER BY turn, of_part DESC, source, post_id",
        about.slice,
        about.first_day,
        about.last_day,
    ):
        taken, words = chosen.setdefault(row.theme, []), set(row.text.lower().split())
        if len(taken) < _POSTS and all(
            len(words & set(text.lower().split())) < 0.6 * len(words) for text in taken
        ):
            taken.append(row.text)
    return chosen


def _nearest(reader: Reader, slice_name: str, query: str) -> Nearest:
    terms = reader.rows(
        QueryTerm,
        "FROM query_terms WHERE slice = $1 AND query = $2 ORDER BY cosine DESC, word",
        slice_name,
        query,
    )
    posts = reader.quotations(
        _QueryPost,
        "SELECT text FROM query_posts JOIN raw_posts USING (source, post_id) "
        "WHERE slice = $1 AND query = $2 ORDER BY place LIMIT 3",
        slice_name,
        query,
    )
    return Nearest(
        query=query,
        missing=[row.word for row in terms if row.cosine is None],
        terms=[row for row in terms if not row.in_query][:_NEAREST],
        posts=[post.text for post in posts],
    )
