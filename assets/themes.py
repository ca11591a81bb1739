"""Each slice's dendrogram, themes and frequent terms, and the themes of two slices compared."""

import logging
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import polars as pl

from wordtide.analysis.slices.members import MEMBER_TABLES, slice_conditions
from wordtide.analysis.themes.choices import keywords_of, named_in, query_of, query_words
from wordtide.analysis.themes.settings import Themes
from wordtide.assets.slices import slice_members, study_slices
from wordtide.assets.step import step
from wordtide.assets.theme_names import name_themes
from wordtide.assets.theme_samples import sample_texts
from wordtide.core.ahead import in_parallel
from wordtide.core.errors import did_you_mean
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.counting import count_beside

if TYPE_CHECKING:
    from wordtide.analysis.shared.arrays import Floats
    from wordtide.analysis.themes.dendrograms import Dendrogram
    from wordtide.analysis.themes.tree_comparison import SliceTree

log = logging.getLogger("wordtide")
# Each holds its sample of texts.
_SIDES_HELD = 4
# So many of the commonest terms are keywords unasked.
_COMMONEST = 5
# The step `themes` has a part for each slice's tree, and one that starts so for its names, if it has any.
_NAMES_OF = "names of "


def _tree_settings(study: Study) -> object:
    return study.settings[Themes].model_dump(
        exclude={"days", "keywords", "queries", "cut", "named"}
    ), study.settings.random_seed


def _theme_settings(study: Study) -> object:
    own = study.settings[Themes]
    return _tree_settings(study), slice_conditions(study), own.cut, own.named


@step(
    "theme_trees",
    "theme_branches",
    "term_vectors",
    "theme_shares",
    "theme_posts",
    "theme_names",
    models=["theme_sample"],
    reads=["slice_texts", "word_counts", "tokens", "slices", *MEMBER_TABLES],
    settings=_theme_settings,
)
def themes(build: Build) -> None:
    settings = build.settings[Themes]
    trees = {
        name: (texts, _tree_settings(build.study), query_of(build.study, name), settings.cut.get(name))
        for name, texts in (dict.fromkeys(settings.day_slices) | study_slices(build)).items()
    }
    # Any new post can change how a term is spelled, or which words are filler.
    names = {
        _NAMES_OF + name: (
            named_in(build.study, name),
            trees.get(name),
            build.catalog.stamps["tokens"].output,
        )
        for name in {entry.slice for entry in settings.named}
    }
    dropped = {part for part in build.parts.keys() - names.keys() if part.startswith(_NAMES_OF)}
    stale = build.stale_parts(trees | names)
    for name in sorted(trees.keys() & stale):
        _fit(build, name)
    for name in sorted({part.removeprefix(_NAMES_OF) for part in (*stale, *dropped)}):
        name_themes(build, name, _NAMES_OF + name)
    for name in sorted(settings.cut.keys() - trees.keys()):
        log.warning("themes.cut: there is no slice %r.%s", name, did_you_mean(name, trees))


def _fit(build: Build, name: str) -> None:
    """Write a slice's tree, and its terms and posts by `part`. `name_themes` makes themes of those."""
    from wordtide.analysis.themes.dendrograms import TooLittleError, find_themes

    settings = build.settings[Themes]
    texts, drawn, note, searched, general, posts = sample_texts(build, name)
    try:
        found = find_themes(
            texts, settings, build.settings.random_seed, general, posts, settings.cut.get(name)
        )
    except TooLittleError as error:
        build.clear(name)
        made: dict[str, object] = {"terms": 0, "k": 0, "reason": f"{error}{note}"}
    else:
        _write_tree(build, name, found)
        made = {
            "terms": len(found.terms),
            "k": len(found.themes),
            "suggested_k": found.suggested_k,
            "method": found.method,
            "posts_without_theme": _write_posts(build, name, found),
        }
    unknown = dict.fromkeys(["suggested_k", "method", "reason", "posts_without_theme"])
    row = {"slice": name, "texts": drawn, "searched_for": searched} | unknown | made
    build.write("theme_trees", pl.DataFrame([row]), name)


def _write_tree(build: Build, name: str, found: "Dendrogram") -> None:
    terms = found.terms.join(
        build.query("SELECT word, texts FROM word_counts WHERE slice = $1", name), on="word"
    )
    for table, rows in {
        "themes": terms.with_columns(part="theme", theme_name=None),
        "theme_branches": found.branches,
        "term_vectors": found.space,
    }.items():
        build.write(table, rows.with_columns(slice=pl.lit(name)), name)


def _write_posts(build: Build, name: str, found: "Dendrogram") -> int:
    """Returns how many posts have no theme."""
    posts = build.batches(
        f"SELECT source, post_id, words FROM tokens WHERE {slice_members(build)[name].condition}"
    )
    staged = build.stage(
        in_parallel(
            lambda batch: batch.drop("words").hstack(found.model.assign(batch["words"])),
            posts,
            build.capacity.threads,
        )
    )
    assigned = f"read_parquet({literal(staged)})"
    columns = f"{literal(name)} AS slice, *, theme AS part, NULL AS theme_name"
    build.write("theme_posts", f"SELECT {columns} FROM {assigned} WHERE theme IS NOT NULL", name)
    return int(build.query(f"SELECT count(*) FROM {assigned} WHERE theme IS NULL").item())


@step(
    "theme_flows",
    "theme_changes",
    models=["theme_sample"],
    reads=[
        "slice_texts",
        "comparisons",
        "themes",
        "theme_trees",
        "term_vectors",
        "tokens",
        *MEMBER_TABLES,
    ],
    settings=lambda study: (_tree_settings(study), slice_conditions(study)),
)
def tree_agreement(build: Build) -> None:
    from wordtide.analysis.themes.comparison_tables import compare_trees

    trees, side = build.parts_of("themes"), lru_cache(_SIDES_HELD)(partial(_side, build))
    wanted = {name: (a, b) for name, a, b, _ in build.query("FROM comparisons").iter_rows()}
    merged = (
        "SELECT slice, list(DISTINCT [part, theme] ORDER BY [part, theme]) FROM themes WHERE part <> theme"
    )
    merges = dict(build.query(f"{merged} GROUP BY slice").rows())
    for name in build.stale_parts(
        {name: [(one, trees[one], merges.get(one)) for one in pair] for name, pair in wanted.items()}
    ):
        build.clear(name)
        for table, rows in compare_trees(
            [(one, side(one)) for one in wanted[name]], build.settings[Themes]
        ).items():
            build.write(table, rows.with_columns(comparison=pl.lit(name)), name)


def _side(build: Build, name: str) -> "SliceTree | None":
    from wordtide.analysis.themes.comparison_tables import side_of

    space = build.query(
        "FROM term_vectors LEFT JOIN themes USING (slice, word) WHERE slice = $1 ORDER BY place", name
    )
    if space.is_empty():
        return None
    return side_of(sample_texts(build, name).texts, space, build.settings[Themes], build.settings.random_seed)


@step("term_associations", models=["frequent_terms", "term_associations"], settings=keywords_of)
def frequent_terms(build: Build) -> None:
    keywords, copies = keywords_of(build.study)
    for name in build.stale_parts(
        {name: (texts, keywords, copies) for name, texts in study_slices(build).items()}
    ):
        frequent = build.frame("frequent_terms", slice=name, copies=copies)
        build.write("frequent_terms", frequent, name)
        wanted = sorted({*keywords, *frequent["word"].head(_COMMONEST)})
        build.connection.register(
            "beside_keywords", count_beside(build, build.path_of("slice_texts", name), wanted)
        )
        build.write("term_associations", build.model("term_associations", slice=name, copies=copies), name)


@step(
    "query_posts",
    reads=["term_vectors", "slice_texts", "tokens", *MEMBER_TABLES],
    settings=lambda study: (query_words(study), slice_conditions(study), study.settings[Themes].distance),
)
def query_terms(build: Build) -> None:
    queries = query_words(build.study)
    trees = build.parts_of("themes") if queries else {}
    for name in build.stale_parts(
        {name: (tree, queries) for name, tree in trees.items() if not name.startswith(_NAMES_OF)}
    ):
        from wordtide.analysis.themes.nearest import nearest_terms

        build.clear(name)
        if space := _space(build, name, sorted({word for words in queries.values() for word in words})):
            terms = {query: nearest_terms(words, space) for query, words in queries.items()}
            posts = {query: _nearest_posts(build, name, words, space) for query, words in queries.items()}
            for table, found in {"query_terms": terms, "query_posts": posts}.items():
                rows = pl.concat(rows.with_columns(query=pl.lit(query)) for query, rows in found.items())
                build.write(table, rows.with_columns(slice=pl.lit(name)), name)


def _space(build: Build, name: str, words: list[str]) -> dict[str, "Floats"]:
    import numpy as np

    from wordtide.analysis.themes.lsa import with_query_words

    stored = build.query("SELECT word, vector FROM term_vectors WHERE slice = $1 ORDER BY place", name)
    if stored.is_empty():
        return {}
    texts = build.query(
        "SELECT words FROM slice_texts WHERE slice = $1 AND list_has_any(words, $2) ORDER BY text_id",
        name,
        words,
    )
    space = {word: np.array(vector) for word, vector in stored.iter_rows()}
    return with_query_words(
        space, words, texts["words"], unit_length=build.settings[Themes].distance == "cosine"
    )


def _nearest_posts(build: Build, name: str, query: list[str], space: dict[str, "Floats"]) -> pl.DataFrame:
    from wordtide.analysis.themes.nearest import nearest_posts

    members = slice_members(build)[name].condition
    return nearest_posts(
        build.batches(f"SELECT source, post_id, posted_at, words FROM tokens WHERE {members}"), query, space
    )
