"""A seed's senses, and its cascade level by level."""

from typing import NamedTuple

from wordtide.analysis.cascade.report.reading import Level, SeedSense, senses_of
from wordtide.display.reading import Reader
from wordtide.display.records import Communities, Community, Slice
from wordtide.ingest.words.filler import leading_words

_TOP_WORDS, _MOST_COMMUNITIES, _MOST_FOLDED, _MOST_SENSES = 6, 8, 30, 6
# A sense with fewer of the seed's texts than this is taken for noise.
_SENSE_SHARE, _SENSE_TEXTS = 0.01, 5


class ShownSenses(NamedTuple):
    shown: list[SeedSense]
    texts: int
    """Of all senses."""
    hidden: int
    hidden_texts: int
    is_missed: bool
    """Whether the domain has none of the chosen sense's words."""


class _Member(NamedTuple):
    level: int
    word: str
    detected: int
    """Its community there."""


class LevelPart(NamedTuple):
    """Some of a level's words."""

    size: int
    top: list[str]
    communities: Communities
    smaller: Communities
    """The next ones, for a fold."""


class SplitLevel(NamedTuple):
    about: Level
    kept: LevelPart
    left: LevelPart


class Levels(NamedTuple):
    down_to_chosen: list[SplitLevel]
    offers: list[SplitLevel]
    """The levels below the chosen one."""
    chosen: SplitLevel
    searched: Slice
    added: int
    """The domain's words that the chosen level lacks."""


def senses(reader: Reader, seed: str, domain: set[str]) -> ShownSenses:
    rows = senses_of(reader, seed)
    texts = sum(row.texts for row in rows)
    floor = max(_SENSE_SHARE * texts, _SENSE_TEXTS)
    shown = [row for row in rows if row.chosen or (row.texts >= floor and row.sense <= _MOST_SENSES)]
    return ShownSenses(
        shown=shown,
        texts=texts,
        hidden=len(rows) - len(shown),
        hidden_texts=texts - sum(row.texts for row in shown),
        is_missed=any(row.chosen and row.words and domain.isdisjoint(row.words) for row in rows),
    )


def levels(reader: Reader, seed: str, domain: set[str]) -> Levels:
    """Each level with the words that it passed on and those that it left behind."""
    rows = reader.rows(Level, "FROM cascade_levels WHERE seed = $1 ORDER BY level", seed)
    members: dict[int, list[_Member]] = {row.level: [] for row in rows}
    for member in reader.rows(
        _Member, "FROM community_levels WHERE seed = $1 ORDER BY strength DESC, word", seed
    ):
        members[member.level].append(member)
    split = []
    for row in rows:
        own = members[row.level]
        # What the chosen level passes on is the domain, not the narrower offer below it.
        passed = domain if row.chosen else {member.word for member in members.get(row.level + 1, own)}
        kept = _part(reader, [member for member in own if member.word in passed])
        left = _part(reader, [member for member in own if member.word not in passed])
        split.append(SplitLevel(row, kept, left))
    [chosen] = [level for level in split if level.about.chosen]
    return Levels(
        down_to_chosen=split[: chosen.about.level],
        offers=split[chosen.about.level :],
        chosen=chosen,
        searched=reader.slices[chosen.about.slice],
        added=len(domain) - chosen.kept.size,
    )


def _part(reader: Reader, members: list[_Member]) -> LevelPart:
    """These words by community, the largest first."""
    found: dict[int, list[str]] = {}
    for member in members:
        found.setdefault(member.detected, []).append(member.word)
    communities = [
        Community(len(words), leading_words(words, _TOP_WORDS, reader.languages))
        for _, words in sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    top = leading_words((member.word for member in members), _TOP_WORDS, reader.languages)
    shown, smaller = communities[:_MOST_COMMUNITIES], communities[_MOST_COMMUNITIES:]
    return LevelPart(len(members), top, Communities(shown, 0, 0), Communities.first(smaller, _MOST_FOLDED))
