"""Each seed's domain as the findings, the methods text and the section all read it."""

from typing import NamedTuple

from babel import Locale

from wordtide.analysis.cascade.settings import Cascade, Review
from wordtide.core.seeds import spellings_of, with_similar_words
from wordtide.core.wording import listed
from wordtide.display.naming import distinct
from wordtide.display.reading import Reader
from wordtide.ingest.words.filler import is_filler, leading_words


class Level(NamedTuple):
    seed: str
    level: int
    slice: str
    words: int
    communities: int
    modularity: float | None
    chosen: bool
    reason: str | None


class SeedSense(NamedTuple):
    sense: int
    texts: int
    words: list[str]
    chosen: bool


class DomainWord(NamedTuple):
    word: str
    subtheme: int
    stability: float
    strength: float
    company: float | None
    added: bool


class Subtheme(NamedTuple):
    number: int
    words: list[DomainWord]
    """The strongest first, and filler last."""
    naming_words: list[str]
    """The first few that are neither the seed nor filler."""

    @property
    def name(self) -> str:
        return ", ".join(self.naming_words[:3])


class ReviewedWord(NamedTuple):
    word: str
    status: str
    chosen_in: str | None


class PostCounts(NamedTuple):
    """The counted posts of a domain. A count is None where no day has it, as in some frozen results."""

    posts: int | None
    without_seed: int | None
    paired_posts: int | None
    """By the paper's rule."""


class _UnusableSeed(NamedTuple):
    reason: str
    similar_words: list[str]


def general_languages(reader: Reader, seed: str) -> str:
    """The languages with whose general frequencies a seed's posts were compared, by name. Empty if with none."""
    codes = reader.names("SELECT unnest(languages) FROM domain_references WHERE seed = $1", seed)
    return listed([Locale("en").languages.get(code, code) for code in codes])


def unusable_seeds(reader: Reader) -> list[str]:
    """For each seed without a domain, why."""
    return [
        with_similar_words(seed.reason, seed.similar_words)
        for seed in reader.rows(_UnusableSeed, "FROM unusable_seeds ORDER BY seed")
    ]


def senses_of(reader: Reader, seed: str) -> list[SeedSense]:
    """The commonest first."""
    return [
        sense._replace(words=leading_words(sense.words, len(sense.words), reader.languages))
        for sense in reader.rows(SeedSense, "FROM seed_senses WHERE seed = $1 ORDER BY sense", seed)
    ]


def post_counts(reader: Reader, seed: str) -> PostCounts:
    return reader.row(
        PostCounts,
        "SELECT sum(domain_posts) AS posts, sum(without_seed) AS without_seed, sum(paired_posts) AS paired_posts "
        "FROM domain_daily WHERE seed = $1",
        seed,
    )


def seed_name(reader: Reader, seed: str) -> str:
    """What a reader calls it: a phrase as it was typed, and not as the one word that it became."""
    return spellings_of(reader.as_written(seed))[0].strip('"') if "_" in seed else seed


def subthemes_of(reader: Reader, seed: str) -> list[Subtheme]:
    """In the order of their numbers."""
    first = "word <> seed, keyness DESC, " if reader.settings[Cascade].scope == "seed" else ""
    rows = reader.rows(
        DomainWord, f"FROM domain_words WHERE seed = $1 ORDER BY {first}strength DESC, word", seed
    )
    members: dict[int, list[DomainWord]] = {}
    for word in sorted(
        rows, key=lambda row: (row.subtheme, row.word != seed and is_filler(row.word, reader.languages))
    ):
        members.setdefault(word.subtheme, []).append(word)
    return [
        Subtheme(number, words, _naming_words(reader, seed, [row.word for row in words]))
        for number, words in members.items()
    ]


def reviewed_words(reader: Reader, seed: str) -> dict[str, ReviewedWord]:
    """The rows of `domain_review`, by word."""
    rows = reader.rows(ReviewedWord, "FROM domain_review WHERE seed = $1 ORDER BY word", seed)
    return {row.word: row for row in rows}


def review_name(reader: Reader, seed: str) -> str:
    """The NAME of a seed's [domains.NAME]: as study.toml has it there, or else in `seeds`."""
    return reader.as_written(seed, among=reader.settings.named(Review))


def _naming_words(reader: Reader, seed: str, words: list[str]) -> list[str]:
    """A subtheme's first few, passing over those that repeat the seed or one that is named."""
    return distinct(leading_words(words, 20, reader.languages), besides=[seed])[:4] or [seed]
