"""Which posts the study counts, and which belong to each slice, as SQL conditions on the table `tokens`."""

import re
from dataclasses import dataclass
from datetime import timedelta

import duckdb

from wordtide.analysis.bursts.settings import follows_seeds
from wordtide.analysis.cascade.settings import Cascade
from wordtide.analysis.templates.settings import Templates
from wordtide.analysis.themes.settings import Themes
from wordtide.analysis.variables.values import VARIABLE_TABLES, having_values
from wordtide.core.errors import UserError
from wordtide.core.seeds import SEED_SLICE, spellings_of
from wordtide.core.settings import Settings, Slice
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.community_names import in_communities
from wordtide.ingest.query import query_to_sql
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms

SIDES_OF_A_BURST = ("before", "after")
"""The kinds of the two slices that a study's only burst is compared with."""
MEMBER_TABLES = ("burst_slices", "sampled_sources", *VARIABLE_TABLES)
"""What `members_by_slice` and its conditions read, besides `tokens`."""
_SIDE, _DAY = timedelta(weeks=4), timedelta(days=1)


def query_condition(study: Study, query: str | None = None, key: str = "query") -> str:
    """The SQL condition for the counted rows of `tokens`: they match this query or the study's, and no exclusion."""
    settings, vocabulary = study.settings, Vocabulary.of(study)
    tests = [query_to_sql(settings.query if query is None else query, vocabulary, key, WordForms(study))]
    if settings.languages:
        tests.append(f"language IN {literal(settings.languages)}")
    if excluded := vocabulary.phrases_of(settings[Templates].exclude, "templates.exclude"):
        phrases = [" ".join(words) for words in WordForms(study).with_their_words(excluded)]
        tests.append(f"NOT {holding_phrase(phrases)}")
    return tests[0] if len(tests) == 1 else f"({' AND '.join(tests)})"


def holding_phrase(phrases: list[str], joined: str = "array_to_string(words, ' ')") -> str:
    """The SQL condition that a post holds one of these phrases, with or without its stop words.

    The report gives a template's phrases without their stop words, and a user would type them with.
    """
    texts = ("wording", f"' ' || {joined} || ' '")
    tests = [f"contains({text}, {literal(f' {phrase} ')})" for text in texts for phrase in phrases]
    return f"({' OR '.join(tests)})"


def seed_words(study: Study) -> list[str]:
    """The seeds as they stand in `tokens`."""
    vocabulary, written = Vocabulary.of(study), dict[str, str]()
    for seed in study.settings.seeds:
        earlier = written.setdefault(vocabulary.seed_word(seed), seed)
        if earlier != seed and len(spellings_of(earlier) + spellings_of(seed)) > 2:
            raise UserError(
                f"study.toml: seeds: {earlier!r} and {seed!r} share a spelling. Give it to one of them."
            )
    return list(written)


def holding_any(words: list[str]) -> str:
    """The SQL condition that a row of `tokens` has one of these words."""
    return f"list_has_any(words, {literal(words)})"


def holding_seed(study: Study, *seeds: str) -> str:
    """Which rows of `tokens` a search for any spelling of these finds: `ebola's`, `anti-ebola`, `@ebola`, `$tsla`.

    It reads what was written, so a seed that is a phrase takes no post from another seed.
    """
    vocabulary, every = Vocabulary.of(study), seed_words(study)
    tests = [holding_any(list(seeds))]
    for spelling in (phrase for seed in seeds for phrase in [(seed,), *vocabulary.phrases_behind(seed)]):
        written, wording = " ".join(spelling), "wording"
        # A phrase that the user replaces or drops is meant to be kept apart.
        for phrase, target in vocabulary.replacements:
            if target not in every and written in " ".join(phrase):
                wording = f"replace({wording}, {literal(' ' + ' '.join(phrase) + ' ')}, ' | ')"
        pattern = f"[ @$'-]{re.escape(written)}[ '-]"
        found = f"regexp_matches({wording}, {literal(pattern)})"
        # Few posts pass the first test, which is the quick one.
        tests.append(f"if(contains(wording, {literal(written)}), {found}, false)")
    return f"({' OR '.join(tests)})"


def followed_condition(study: Study) -> str:
    """Which rows of `tokens` make the timeline and its bursts."""
    query = query_condition(study)
    return (
        f"({query} AND {holding_seed(study, *seed_words(study))})" if follows_seeds(study.settings) else query
    )


def of_burst_sources(connection: duckdb.DuckDBPyConnection, condition: str) -> str:
    """A condition on rows with a `source`, narrowed to the sources whose posts a burst holds."""
    rows = connection.sql("SELECT source FROM sampled_sources WHERE is_left_out ORDER BY source").fetchall()
    return f"({condition} AND source NOT IN {literal([source for (source,) in rows])})" if rows else condition


@dataclass(frozen=True)
class Members:
    kind: str
    condition: str
    whatever_the_seeds: str
    """The same without asking for a seed, which a post of a domain need not hold."""


def _declared_conditions(study: Study) -> dict[str, str]:
    def condition(name: str, declared: Slice) -> str:
        tests = {
            f"day >= {literal(declared.first_day)}": declared.first_day,
            f"day <= {literal(declared.last_day)}": declared.last_day,
            f"source IN {literal(declared.sources)}": declared.sources,
            in_communities(declared.communities): declared.communities,
            having_values(study, declared.where): declared.where,
            query_condition(study, declared.query, f"query of slices.{name}"): True,
        }
        return " AND ".join(test for test, given in tests.items() if given)

    days = {
        name: f"day = {literal(day)} AND {query_condition(study)}"
        for name, day in study.settings[Themes].day_slices.items()
    }
    return days | {name: condition(name, declared) for name, declared in study.settings.slices.items()}


def slice_conditions(study: Study) -> object:
    """All that decides which posts the slices hold, for a fingerprint."""
    seeds = {seed: (name, holding_seed(study, seed)) for seed, name in _seeds_with_slices(study).items()}
    return followed_condition(study), _declared_conditions(study), seeds


def _seeds_with_slices(study: Study) -> dict[str, str]:
    """Each seed that gets a slice of its own posts, with the slice that those are taken from."""
    cascade = study.settings[Cascade]
    return dict.fromkeys(seed_words(study), cascade.slice) if cascade.scope == "seed" else {}


def members_by_slice(study: Study, connection: duckdb.DuckDBPyConnection) -> dict[str, Members]:
    """The condition on `tokens` for each slice, by its name. The connection must have `MEMBER_TABLES`."""
    query, followed = query_condition(study), followed_condition(study)
    bursts = connection.sql(
        "SELECT slice, first_day, last_day, collection_change IS NULL FROM burst_slices ORDER BY first_day"
    ).fetchall()
    periods = {name: f"day BETWEEN {literal(first)} AND {literal(last)}" for name, first, last, _ in bursts}

    def during(kind: str, period: str) -> Members:
        period = of_burst_sources(connection, period)
        return Members(kind, f"{period} AND {followed}", f"{period} AND {query}")

    members = {"all": Members("all", query, query)}
    members |= {name: during("burst", period) for name, period in periods.items()}
    if true_periods := [periods[name] for name, *_, is_true in bursts if is_true]:
        members["bursts"] = during("bursts", f"({' OR '.join(true_periods)})")
    if len(true_periods) == 1:
        [(name, first, last)] = [burst for *burst, is_true in bursts if is_true]
        quiet = f"NOT ({' OR '.join(periods.values())})"
        sides = (first - _SIDE, first - _DAY), (last + _DAY, last + _SIDE)
        for kind, (start, end) in zip(SIDES_OF_A_BURST, sides, strict=True):
            members[f"{name}-{kind}"] = during(
                kind, f"day BETWEEN {literal(start)} AND {literal(end)} AND {quiet}"
            )
    members |= {name: Members("declared", test, test) for name, test in _declared_conditions(study).items()}
    for seed, searched in _seeds_with_slices(study).items():
        test = f"{members.get(searched, members['all']).condition} AND {holding_seed(study, seed)}"
        members[SEED_SLICE + seed] = Members("seed", test, test)
    return members


def why_no_post_counts(settings: Settings, collected: int) -> str:
    """The message for a study whose `query_condition` leaves none of its posts."""
    if settings.languages:
        return (
            f"None of the {collected:,} posts is in {' or '.join(settings.languages)} and matches the query "
            f"{settings.query!r}. Widen those. The column tokens.language shows each post's language."
        )
    if settings[Templates].exclude:
        return (
            f"Each of the {collected:,} posts is excluded under [templates] or fails the query "
            f"{settings.query!r}. Exclude less, or widen the query."
        )
    return (
        f"None of the {collected:,} posts matches the query {settings.query!r}. It finds whole "
        "words: widen it with OR, or with a star as in vaccin*."
    )
