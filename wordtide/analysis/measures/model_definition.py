"""A model's measure in words: which posts it says yes of, and which it has not judged."""

from dataclasses import dataclass

from wordtide.analysis.measures.definition import Definition
from wordtide.core.errors import list_some
from wordtide.core.languages import language_name
from wordtide.core.sql_text import literal
from wordtide.core.wording import counted, percent


@dataclass(frozen=True)
class ModelMeasure:
    """A row of `measure_models`."""

    measure: str
    model: str
    revision: str
    hypothesis: str | None
    labels: list[str]
    yes_labels: list[str]
    is_multi_label: bool
    languages: list[str]
    are_languages_known: bool
    posts: int
    other_language: int
    without_text: int
    one_in: int
    judged: int
    texts: int
    truncated: int = 0

    def definition(self, made_from: object) -> Definition:
        rule = "a score of 0.5 or more" if self.is_multi_label else "its highest score"
        asked = f", given the hypothesis “{self.hypothesis}”" if self.hypothesis else ""
        return Definition(
            self.measure,
            "model",
            f"The posts to which the model {self.model} (revision {self.revision[:12]}) gives {rule} for the "
            f"label {' or '.join(self.yes_labels)}{asked}, read without their links",
            posts=f"FROM model_scores WHERE measure = {literal(self.measure)} AND is_yes",
            made_from=made_from,
            one_in=self.one_in if self.judged else None,
            notice=self.notice(),
        )

    def notice(self) -> str | None:
        languages = list_some(list(map(language_name, self.languages)), 6)
        sentences = {
            "The model has judged no post.": not self.judged,
            f"The model judged a random sample of one post in {self.one_in:,}: {counted(self.judged, 'post')}, "
            f"with {counted(self.texts, 'distinct text')}.": self.one_in > 1,
            "The model's card lists no language, so it is taken to know English.": not self.are_languages_known,
            f"Its shares leave out {counted(self.other_language, 'post')} "
            f"({percent(self.other_language, self.posts)}) in languages other than {languages}.": self.other_language,
            f"Its shares leave out {counted(self.without_text, 'post')} ({percent(self.without_text, self.posts)}) "
            "with no text beside links and handles.": self.without_text,
            f"It read only the beginning of {counted(self.truncated, 'long post')} "
            f"({percent(self.truncated, self.judged)} of those judged).": self.truncated,
        }
        return " ".join(sentence for sentence, holds in sentences.items() if holds) or None
