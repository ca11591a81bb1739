"""The measures that are queries, as SQL on the table `tokens`."""

from collections.abc import Collection

import polars as pl

from wordtide.analysis.measures.settings import of_kind
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.query import query_to_sql
from wordtide.ingest.query.accents import accent_pattern
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms

# With more, the search for them costs about as much as the queries do.
_MOST_FORMS = 200


def matched_queries(study: Study, forms: WordForms) -> str:
    """The SQL for the list of the queries that a post matches, by their names."""
    vocabulary = Vocabulary.of(study)
    names = [
        f"if({query_to_sql(str(measure.query), vocabulary, f'query of measures.{name}', forms)}, "
        f"{literal(name)}, NULL)"
        for name, measure in sorted(of_kind(study.settings, "query").items())
    ]
    return f"list_filter([{', '.join(names)}]::VARCHAR[], lambda name: name IS NOT NULL)"


def searched_forms(study: Study) -> pl.DataFrame:
    """The rows of `query_forms`: each form that a word of the study's query, or of a measure's, stands for."""
    forms = WordForms(study)
    query_to_sql(study.settings.query, Vocabulary.of(study), "query", forms)
    matched_queries(study, forms)
    rows = [(term, form) for term, own in forms.looked_up.items() for form in own]
    return pl.DataFrame(rows, {"term": pl.String, "form": pl.String}, orient="row")


def changed_forms(earlier: pl.DataFrame, now: pl.DataFrame) -> list[str]:
    """The forms that the words of today's queries have gained or lost."""
    differing = pl.concat([earlier.join(now, on="term", how="semi"), now]).unique(keep="none")
    return differing["form"].unique().sort().to_list()


def may_hold(forms: Collection[str]) -> str:
    """A SQL condition that holds at least for each post in which a query would find one of these forms."""
    if len(forms) > _MOST_FORMS:
        return "true"
    spellings = "|".join(accent_pattern(form, frozenset()) for form in forms)
    pattern = f"[ $](?:{spellings})[ ':·]"
    return f"regexp_matches(wording, {literal(pattern)})"
