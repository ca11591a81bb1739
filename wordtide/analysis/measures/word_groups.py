"""The measures that are groups of words which the study found: domains, subthemes and themes.

A refresh numbers such groups anew, so a measure names one by a word of it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from wordtide.analysis.measures.definition import DOMAIN_MEASURE, THEME_MEASURE, Definition
from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.slices.members import seed_words
from wordtide.analysis.themes.choices import named_in
from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.sql_text import literal
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.ingest.words.filler import leading_words
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms

MAIN_THEMES = 5
_LEADING_WORDS = 5


def named_seeds(study: Study) -> dict[str, str]:
    """The seed of each declared domain and subtheme, as a word of `tokens`. Refuses one that is no seed."""
    named = {}
    for name, measure in of_kind(study.settings, "domain", "subtheme").items():
        seeds = seed_words(study)
        named[name] = Vocabulary.of(study).seed_word(str(measure.domain), f"measures.{name}.domain")
        if named[name] not in seeds:
            raise UserError(
                f"{SETTINGS_FILE}: measures.{name}: {measure.domain!r} is no seed, so it has no domain."
                f"{did_you_mean(named[name], seeds) or ' Add it to `seeds`.'}"
            )
    return named


def theme_names(study: Study) -> dict[str, str]:
    """The declared themes that are asked for by a name of `themes.named`, each with that name."""
    given = {entry.name.casefold(): entry.name for entry in named_in(study, "all") if entry.name}
    asked = {name: " ".join(str(one.theme).split()) for name, one in of_kind(study.settings, "theme").items()}
    return {name: given[theme.casefold()] for name, theme in asked.items() if theme.casefold() in given}


def named_words(study: Study) -> dict[str, str]:
    """The word by which each other declared theme and subtheme is named, as the study's tables spell it."""
    by_name = theme_names(study)
    return {
        name: WordForms(study).word_of(
            Vocabulary.of(study).seed_word(str(measure.theme or measure.subtheme), f"measures.{name}")
        )
        for name, measure in of_kind(study.settings, "theme", "subtheme").items()
        if name not in by_name
    }


def domain_definitions(
    study: Study, words: pl.DataFrame, languages: Mapping[str, int], made_from: Mapping[str, str]
) -> Iterator[Definition]:
    """The declared domains and subthemes, and the domain of each other seed that has one.

    `words` has the seed, word and subtheme of `domain_words`, the strongest first. `made_from` is by seed.
    """
    seeds, named = named_seeds(study), named_words(study)
    subthemes = of_kind(study.settings, "subtheme")
    declared = {seed for name, seed in seeds.items() if name not in subthemes}
    unasked = {DOMAIN_MEASURE + seed: seed for seed in seed_words(study) if seed not in declared}
    for name, seed in (seeds | unasked).items():
        own, domain = words.filter(seed=seed), f"the domain of “{seed}”"
        found = Definition(name, "domain", f"The posts of {domain}", is_declared=name in seeds)
        posts, why_none = f"FROM domain_posts WHERE seed = {literal(seed)}", f"“{seed}” has no domain."
        if name in subthemes:
            written = str(subthemes[name].subtheme)
            found = Definition(
                name, "subtheme", f"The posts of the subtheme that holds “{written}”, in {domain}"
            )
            why_none = why_none if own.is_empty() else _no_such_word(written, domain)
            number = own.filter(word=named[name])["subtheme"].first()
            own = own.filter(pl.col("subtheme").eq_missing(number))
            posts += f" AND list_contains(subthemes, {literal(number)})"
        if not own.is_empty():
            leading = leading_words(own["word"], _LEADING_WORDS, languages)
            yield replace(found, posts=posts, made_from=made_from[seed], words=leading)
        elif found.is_declared:
            yield replace(found, one_in=None, notice=why_none)


def theme_definitions(
    study: Study, terms: pl.DataFrame, languages: Mapping[str, int], made_from: str | None
) -> Iterator[Definition]:
    """The declared themes, and the named and the `MAIN_THEMES` largest that are not among them.

    `terms` has the word, theme, part and theme_name of the slice `all`: the largest theme first, and in it the word
    that marks it most.
    """

    def of_theme(found: Definition, number: int) -> Definition:
        posts = f"FROM theme_posts WHERE slice = 'all' AND theme = {number}"
        own = terms.filter(theme=number)
        cut = made_from, sorted(set(own["part"]))
        return replace(
            found, posts=posts, made_from=cut, words=leading(number), theme_name=own["theme_name"][0]
        )

    def leading(number: int) -> list[str]:
        return leading_words(terms.filter(theme=number)["word"], _LEADING_WORDS, languages)

    numbers, named = dict(terms["word", "theme"].iter_rows()), named_words(study)
    called, by_name = dict(terms["theme_name", "theme"].drop_nulls().iter_rows()), theme_names(study)
    unasked = dict.fromkeys([*terms["theme"].unique(maintain_order=True).head(MAIN_THEMES), *called.values()])
    for name, measure in of_kind(study.settings, "theme").items():
        if name in by_name:
            number, which = called.get(by_name[name]), f"is named “{by_name[name]}”"
            why_none = f"The name “{by_name[name]}” fits no theme."
        else:
            number, which = numbers.get(named[name]), f"holds “{measure.theme}”"
            why_none = _no_such_word(str(measure.theme), "any theme")
        found = Definition(name, "theme", f"The posts of the theme that {which}")
        if number:
            unasked.pop(number, None)
            yield of_theme(found, number)
        else:
            yield replace(found, one_in=None, notice=why_none if numbers else "The study has no themes.")
    for number in unasked:
        # One word alone would be read as a search for it.
        name = THEME_MEASURE + "+".join(leading(number)[:3])
        told = f"The posts of theme {number}, among the themes of all posts"
        yield of_theme(Definition(name, "theme", told, is_declared=False), number)


def _no_such_word(word: str, group: str) -> str:
    return (
        f"“{word}” is no word of {group}. Name one that the report lists there, or make the measure a query."
    )
