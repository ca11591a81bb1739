"""Each seed's domain: its network and its words, put together with its levels, posts, course and review."""

from typing import NamedTuple

from wordtide.analysis.cascade.report import course, levels, posts, review
from wordtide.analysis.cascade.report.course import Course
from wordtide.analysis.cascade.report.network_figure import STABLE, Edge, Network
from wordtide.analysis.cascade.report.posts import DomainPosts
from wordtide.analysis.cascade.report.reading import (
    DomainWord,
    Subtheme,
    general_languages,
    review_name,
    seed_name,
    subthemes_of,
    unusable_seeds,
)
from wordtide.analysis.cascade.report.reasons import Reasons
from wordtide.analysis.cascade.report.review import DomainReview
from wordtide.analysis.cascade.settings import Review
from wordtide.display import palette
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader

# So many of the strongest words open their posts, and so many of those the posts of their pairs.
_OPENED_WORDS, _WORDS_WITH_PAIRS, _PAIRS_A_WORD = 1000, 150, 6


class ShownDomain(NamedTuple):
    seed: str
    name: str
    has_choices: bool
    """Whether study.toml has a [domains.NAME] for it."""
    size: int
    unstable: int
    subthemes: list[Subtheme]
    views: dict[str, int | None]
    """By word."""
    reasons: Reasons
    links: int
    network: Network
    senses: levels.ShownSenses
    cascade: levels.Levels
    course: Course | None
    review: DomainReview
    posts: DomainPosts
    is_compared: bool
    """Whether there was anything to compare the seed's posts with."""
    languages: str
    """Those whose general frequencies served for that, if any."""


class DomainsContent(NamedTuple):
    domains: list[ShownDomain]
    unusable_seeds: list[str]
    stable: float
    data: dict[str, object]
    """For network.js and review.js."""


def gather(reader: Reader) -> DomainsContent | None:
    if not reader.settings.seeds:
        return None
    domains = [_domain(reader, seed) for seed in reader.seeds]
    return DomainsContent(
        domains=domains,
        unusable_seeds=unusable_seeds(reader),
        stable=STABLE,
        data={"domains": [_data(domain) for domain in domains], "saved": review.saved(reader)},
    )


def _domain(reader: Reader, seed: str) -> ShownDomain:
    subthemes = subthemes_of(reader, seed)
    words = [word for subtheme in subthemes for word in subtheme.words]
    edges = edges_of(reader, seed)
    members = {row.word for row in words}
    cascade, senses = levels.levels(reader, seed, members), levels.senses(reader, seed, members)
    reasons = Reasons(reader, seed, words, cascade)
    views = _word_views(reader, seed, words, cascade.searched.slice, reasons)
    return ShownDomain(
        seed=seed,
        name=seed_name(reader, seed),
        has_choices=review_name(reader, seed) in reader.settings.named(Review),
        size=len(words),
        unstable=sum(row.stability < STABLE for row in words),
        subthemes=subthemes,
        views=views,
        reasons=reasons,
        links=len(edges),
        network=Network.thinned(seed, words, edges, views),
        senses=senses,
        cascade=cascade,
        course=course.gather(reader, seed, subthemes[: len(palette.SUBTHEMES)]),
        review=review.gather(reader, seed, cascade.chosen.about.level, senses.shown),
        posts=posts.gather(reader, seed, [row.word for row in words]),
        is_compared=any(row.company is not None for row in words),
        languages=general_languages(reader, seed),
    )


def edges_of(reader: Reader, seed: str) -> list[Edge]:
    # Ordered pairs come in both directions, and the network has one link for the two.
    return reader.rows(
        Edge,
        "SELECT least(word_a, word_b) AS a, greatest(word_a, word_b) AS b, sum(weight) AS weight "
        "FROM domain_edges WHERE seed = $1 GROUP BY ALL ORDER BY ALL",
        seed,
    )


def _data(domain: ShownDomain) -> dict[str, object]:
    words = [
        [row.word, row.subtheme, palette.subtheme_colour(row.subtheme), domain.views[row.word]]
        for subtheme in domain.subthemes
        for row in subtheme.words
    ]
    return {"seed": domain.seed, "words": words}


def _word_views(
    reader: Reader, seed: str, words: list[DomainWord], searched: str, reasons: Reasons
) -> dict[str, int | None]:
    """Each word's view, which leads on to those of its strongest pairs."""
    pairs: dict[str, list[Edge]] = {}
    for edge in reader.rows(
        Edge,
        "SELECT word_a AS a, word_b AS b, weight FROM domain_edges WHERE seed = $1 ORDER BY weight DESC, a, b",
        seed,
    ):
        for word in (edge.a, edge.b):
            pairs.setdefault(word, []).append(edge)
    links, views = reader.links, {}
    for place, row in enumerate(sorted(words, key=lambda row: (-row.strength, row.word))):
        view = views[row.word] = reasons.word(row.word) if place < _OPENED_WORDS else None
        if view is not None and place < _WORDS_WITH_PAIRS:
            related = (links.pair(a, b, searched) for a, b, _ in pairs.get(row.word, [])[:_PAIRS_A_WORD])
            links.related.setdefault(view, [number for number in related if number is not None])
    return views


SECTION = PageSection("domains", "The words around a seed", gather)
