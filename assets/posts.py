"""The posts and their tokens, partitioned by day and source."""

from functools import partial

import polars as pl

from wordtide.assets.step import step
from wordtide.core.fingerprint import fingerprint
from wordtide.core.study import Study
from wordtide.ingest.lexicon import Lexicon
from wordtide.ingest.words.negation import negators
from wordtide.ingest.words.post_words import ARROW
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.resources.build import Build, Partition, by_month
from wordtide.resources.path_values import patterns_with_variables, values_by_file
from wordtide.resources.tasks.tokenizing import Month, Recipe, tokenize_months

THIN_YEAR_POSTS = 20_000
_POSTS_A_TASK = 20_000


@step(
    models=["raw_posts", "partition_digests", "variable_digests"],
    # The ledger's checks must pass first.
    reads=["import_ledger"],
    settings=lambda study: (study.settings.timezone, patterns_with_variables(study)),
    partitioned=True,
)
def raw_posts(build: Build) -> None:
    from_paths = values_by_file(build.study, build.catalog.inputs)
    build.connection.register("path_values", from_paths)
    has_kept = not build.query(
        "SELECT true FROM imported_rows WHERE variables IS NOT NULL LIMIT 1"
    ).is_empty()
    has_variables = has_kept or not from_paths.is_empty()
    days = build.frame("partition_digests")
    digests = {Partition(day, source): digest for source, day, digest, _ in days.iter_rows()}
    for source, day, digest in (
        build.frame("variable_digests", has_variables=True).rows() if has_variables else ()
    ):
        digests[Partition(day, source)] += f" {digest}"
    stale = build.stale_partitions(digests)
    years = days.group_by("source", pl.col("day").dt.year()).agg(pl.col("posts").sum())
    thin = frozenset(
        f"{source} {year}" for source, year, posts in years.iter_rows() if posts <= THIN_YEAR_POSTS
    )
    build.write_partitions(
        "raw_posts", build.model("raw_posts", partitions=stale, has_variables=has_variables), thin
    )


def _token_settings(study: Study) -> object:
    return Vocabulary.of(study), study.settings.identified_sources(), study.settings.text.find_phrases


def _lexicon_digest(build: Build) -> str:
    """Of its content, so that one that is learned anew and comes out the same changes nothing."""
    return str(build.query("SELECT sum(hash(hash(language, written, word)))::VARCHAR FROM lexicon").item())


def token_recipe(build: Build) -> str:
    """A fingerprint of all that turns a post's wording into its words."""
    return fingerprint(
        _token_settings(build.study),
        build.query("FROM source_languages ORDER BY source").rows(),
        _lexicon_digest(build),
    )


@step(
    "word_forms",
    "phrases",
    models=["word_forms", "phrases"],
    reads=["raw_posts", "source_languages", "lexicon"],
    settings=_token_settings,
    partitioned=True,
    follows={"word_forms": "tokens", "phrases": "word_forms"},
)
def tokens(build: Build) -> None:
    languages = dict(build.query("FROM source_languages").iter_rows())
    vocabulary, identified = Vocabulary.of(build.study), build.settings.identified_sources()
    lexicons, read_by = {}, (vocabulary, build.settings.text.find_phrases, _lexicon_digest(build))
    if vocabulary.forms or build.settings.text.find_phrases:
        lexicons = {code: Lexicon(code) for code in languages.values()} | Lexicon.by_language(
            build.query("FROM lexicon")
        )
    recipe = {name: fingerprint(read_by, code, name in identified) for name, code in languages.items()}
    posts = build.partitions_of("raw_posts")
    build.stale_partitions({key: (digest, recipe.get(key.source)) for key, digest in posts.items()})
    thin = build.thin_years_of("raw_posts")
    bundles = _bundles(build, by_month(posts, thin), by_month(map(Partition.parse, build.rebuilt), thin))
    shared = Recipe(vocabulary, languages, identified, lexicons), build.scratch, thin
    # Where one month has most of the posts, its task must fill the machine alone.
    threaded = 2 * max((rows for _, rows in bundles), default=0) > sum(rows for _, rows in bundles)
    threads = build.capacity.threads if threaded else 1
    drafts = build.run(
        [partial(tokenize_months, months, *shared, threads) for months, _ in bundles], threaded=threaded
    )
    build.adopt_partitions(
        "tokens", {month: draft for found in drafts for month, draft in found.items()}, thin
    )
    build.catalog.create_views(build.connection, build.warehouse.folder, ["tokens"])
    codes = build.query("SELECT DISTINCT language FROM tokens")["language"]
    negating = sorted({ARROW.join(pair) for code in ("en", *codes) for pair in negators(code).items()})
    build.write("word_forms", build.model("word_forms", negators=negating))
    build.catalog.create_views(build.connection, build.warehouse.folder, ["word_forms"])
    build.write("phrases", build.model("phrases"))


def _bundles(
    build: Build, held: dict[str, list[Partition]], stale: dict[str, list[Partition]]
) -> list[tuple[list[Month], int]]:
    """The months of each task, and their posts. A month is a task of its own, unless it is small."""
    bundles: list[tuple[list[Month], int]] = []
    for name, keys in sorted(stale.items()):
        days = None if len(keys) == len(held[name]) else [key.day for key in keys]
        months, rows = bundles.pop() if bundles and bundles[-1][1] < _POSTS_A_TASK else ([], 0)
        months.append(Month(build.path_of("raw_posts", name), days))
        bundles.append((months, rows + build.catalog.files["raw_posts"][name].rows))
    return bundles
