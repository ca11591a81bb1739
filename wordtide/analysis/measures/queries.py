"""The measures that are queries, as SQL on the table `tokens`."""

from wordtide.analysis.measures.settings import of_kind
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.query import query_to_sql
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms


def matched_queries(study: Study, forms: WordForms) -> str:
    """The SQL for the list of the queries that a post matches, by their names."""
    vocabulary = Vocabulary.of(study)
    names = [
        f"if({query_to_sql(str(measure.query), vocabulary, f'query of measures.{name}', forms)}, "
        f"{literal(name)}, NULL)"
        for name, measure in sorted(of_kind(study.settings, "query").items())
    ]
    return f"list_filter([{', '.join(names)}]::VARCHAR[], lambda name: name IS NOT NULL)"
