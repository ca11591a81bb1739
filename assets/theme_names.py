"""A slice's themes under the names and merges of study.toml. The stored tree is not fitted again."""

import logging

import polars as pl

from wordtide.analysis.themes.choices import named_in, spelled_entries
from wordtide.analysis.themes.names import Placed, cut_themes, lost_name, place_all
from wordtide.analysis.themes.settings import NamedTheme
from wordtide.core.sql_text import literal
from wordtide.ingest.words.filler import filler_last
from wordtide.resources.build import Build

log = logging.getLogger("wordtide")
_NAMES = pl.Schema(
    dict.fromkeys(["slice", "theme_name", "notice"], pl.String())
    | dict.fromkeys(["place", "theme", "nearest"], pl.Int64())
)


def name_themes(build: Build, name: str, part: str) -> None:
    """Write the themes of the slice `name` anew, and its rows of `theme_names` as `part`.

    Terms and posts keep the number that the cut gave them, so the result is the same whatever was merged before.
    """
    entries = named_in(build.study, name)
    has_tree = name in build.catalog.files["themes"]
    placed = _placed(build, name, entries) if has_tree else place_all([one.parts for one in entries], {})
    numbers = {part: one.parts[0] for one in placed for part in one.parts}
    rows = [
        (
            name,
            entry.name,
            one.notice,
            place,
            min(one.parts, default=None),
            numbers.get(one.nearest or 0, one.nearest),
        )
        for place, (entry, one) in enumerate(zip(entries, placed, strict=True), 1)
    ]
    if rows:
        build.write("theme_names", pl.DataFrame(rows, _NAMES, orient="row"), part)
    for _, given, notice, place, *_ in rows:
        if notice:
            log.warning("%s", lost_name(name, place, given, notice))
    if has_tree:
        _rewrite(build, name, entries, placed)


def _stored(build: Build, table: str, name: str) -> str:
    return f"({build.warehouse.select(build.catalog.files[table][name])})"


def _placed(build: Build, name: str, entries: list[NamedTheme]) -> list[Placed]:
    if not entries:
        return []
    languages = dict(
        build.query("SELECT language, count(*) FROM tokens WHERE language NOT NULL GROUP BY ALL").rows()
    )
    stored = build.query(
        f"SELECT part, list(word ORDER BY weight DESC, texts DESC, word) FROM {_stored(build, 'themes', name)} "
        "GROUP BY part ORDER BY part"
    )
    themes = {number: filler_last(terms, languages) for number, terms in stored.rows()}
    return place_all(spelled_entries(build.study, entries, themes), themes)


def _rewrite(build: Build, name: str, entries: list[NamedTheme], placed: list[Placed]) -> None:
    terms, posts, branches, tree = (
        _stored(build, table, name) for table in ("themes", "theme_posts", "theme_branches", "theme_trees")
    )
    names = {one.parts[0]: entry.name for entry, one in zip(entries, placed, strict=True) if one.parts}
    cut = cut_themes(build.query(f"FROM {terms}"), build.query(f"FROM {branches} ORDER BY branch"), placed)
    build.connection.register(
        "cut",
        cut.with_columns(theme_name=pl.Series([names.get(theme) for theme in cut["theme"]], dtype=pl.String)),
    )
    build.write("theme_shares", _shares(name, terms, posts, tree), name)
    for table, rows in {"themes": terms, "theme_posts": posts}.items():
        own = f"SELECT * EXCLUDE (theme, theme_name) FROM {rows}"
        build.write(table, f"FROM ({own}) JOIN cut USING (part)", name)


def _shares(name: str, terms: str, posts: str, tree: str) -> str:
    return f"""
        WITH held AS (SELECT part, count(*) AS terms FROM {terms} GROUP BY part),
        won AS (SELECT part, count(*) AS posts FROM {posts} GROUP BY part),
        summed AS (
            SELECT theme, theme_name, support, sum(terms) AS terms, coalesce(sum(posts), 0) AS posts
            FROM cut JOIN held USING (part) LEFT JOIN won USING (part) GROUP BY ALL
        )
        SELECT {literal(name)} AS slice, summed.*, posts / (sum(posts) OVER () + posts_without_theme) AS share
        FROM summed, {tree} AS tree
    """
