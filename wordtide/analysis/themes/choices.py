"""The keywords, queries and names under [themes], spelled as the posts are."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from wordtide.analysis.slices.members import seed_words
from wordtide.analysis.themes.names import TermsByTheme
from wordtide.analysis.themes.settings import NamedTheme, Themes
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.ingest.words.post_words import tokenized_posts
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms


def named_keywords(study: Study) -> list[str]:
    return Vocabulary.of(study).words_of(study.settings[Themes].keywords, "themes.keywords")


def keywords_of(study: Study) -> tuple[list[str], bool]:
    """The words whose associations are asked for, and whether copies of a text count."""
    return [*named_keywords(study), *seed_words(study)], study.settings[Themes].copies


def named_in(study: Study, slice_name: str) -> list[NamedTheme]:
    return [entry for entry in study.settings[Themes].named if entry.slice == slice_name]


def spelled_entries(
    study: Study, entries: Iterable[NamedTheme], themes: TermsByTheme
) -> list[list[list[str]]]:
    """Each entry's lists of terms as a tree spells them: `Vaccines` may be `vaccine`, and was once spelled so."""
    vocabulary, forms = Vocabulary.of(study), WordForms(study)
    known = {term for terms in themes.values() for term in terms}

    def spelled(written: str) -> str:
        if written in known:
            return written
        try:
            word = vocabulary.seed_word(written)
        except (
            UserError
        ):  # What is no word is no term either, and the entry is told as any that does not fit.
            return written
        return word if word in known else forms.word_of(word)

    return [[list(map(spelled, terms)) for terms in entry.parts] for entry in entries]


def query_of(study: Study, slice_name: str) -> str:
    """The query that a slice's posts were picked by."""
    declared = study.settings.slices.get(slice_name)
    return study.settings.query if declared is None or declared.query is None else declared.query


def query_words(study: Study) -> dict[str, list[str]]:
    """Each query's words. Stop words stay, so that the report can say that they were of no use."""
    written = study.settings[Themes].queries
    if not written:
        return {}
    posts = pl.DataFrame({"fields": [[query] for query in written], "stop_list": "en"})
    texts = tokenized_posts(posts, replace(Vocabulary.of(study), stop_words=False))["texts"].list.first()
    texts = WordForms(study).as_words(texts)
    queries = {
        query: list(dict.fromkeys(words)) for query, words in zip(written, texts.to_list(), strict=True)
    }
    for query, words in queries.items():
        if not words or "*" in query:
            raise UserError(
                f"study.toml: themes.queries cannot use {query!r}. Write a few whole words that the study counts."
            )
    return queries
