"""Which of a classifier's labels count as yes, and in which languages it is believed.

Stance by a hypothesis follows Yin, Hay and Roth (2019): the post is the premise of natural language inference.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from wordtide.analysis.measures.settings import Measure
from wordtide.core.errors import UserError, list_some
from wordtide.core.languages import language_name
from wordtide.core.wording import percent


class Classifier(BaseModel, frozen=True):
    """What is known of a model without its weights."""

    revision: str
    labels: list[str]
    is_multi_label: bool
    languages: list[str] | None
    """Those that its card lists: empty for `multilingual`, and None if it lists none."""


def yes_labels(name: str, measure: Measure, classifier: Classifier) -> list[str]:
    """The measure's labels, as the model spells them. Refuses a measure that the model cannot answer."""
    labels, key = classifier.labels, f"measures.{name}"
    entailment = [label for label in labels if label.lower().startswith("entail")]
    are_unnamed = all(re.fullmatch(r"LABEL_\d+", label) for label in labels)
    choices = f"The labels of {measure.model!r} are: {list_some(labels, 40)}."
    if are_unnamed:
        choices += " Its card tells what each means."
    if entailment and not measure.hypothesis:
        raise UserError(
            f"{key}: {measure.model!r} tells whether a statement follows from a text. Give it one, as in "
            'hypothesis = "People should wear masks."'
        )
    if measure.hypothesis and not (entailment or are_unnamed):
        raise UserError(f"{key}: a hypothesis needs an NLI model, which has the label entailment. {choices}")
    if not (measure.label or entailment):
        raise UserError(f'{key} needs the label that counts as yes, as in label = "{labels[-1]}". {choices}')
    chosen = set() if measure.label else set(entailment)
    for given in measure.label:
        alike = [given] if given in labels else [label for label in labels if label.lower() == given.lower()]
        if not alike:
            raise UserError(f"{key}: the model has no label {given!r}. {choices}")
        chosen.update(alike)
    return [label for label in labels if label in chosen]


def answers(
    scores: NDArray[np.float64], classifier: Classifier, yes: Sequence[str]
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """From a row of scores for each text: whether it has one of the labels `yes`, and its score for those."""
    counts = np.isin(classifier.labels, yes)
    if classifier.is_multi_label:
        best = scores[:, counts].max(axis=1)
        return best >= 0.5, best
    return counts[scores.argmax(axis=1)], scores[:, counts].sum(axis=1).clip(max=1)


def judged_languages(
    name: str, measure: Measure, classifier: Classifier, posts: Mapping[str, int]
) -> list[str]:
    """The languages whose posts are judged, or none for all. `posts` has the study's in each, the commonest first.

    A model labels any text with confidence, also one that it cannot read.
    """
    if measure.languages:
        return sorted(set(measure.languages))
    known = ["en"] if classifier.languages is None else classifier.languages
    commonest = next(iter(posts), None)
    if known and commonest and commonest not in known:
        names = list_some(list(map(language_name, known)), 6)
        card, example = (f"only {names}", known[0]) if classifier.languages else ("no language", commonest)
        raise UserError(
            f"measures.{name}: {percent(posts[commonest], sum(posts.values()))} of the posts are in "
            f"{language_name(commonest)}, and the card of {measure.model!r} lists {card}. Choose a model for that "
            f'language, or name the languages that this one is to judge, as in languages = ["{example}"].'
        )
    return known
