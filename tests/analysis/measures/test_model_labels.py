import numpy as np
import pytest

from wordtide.analysis.measures.model_labels import Classifier, answers, judged_languages, yes_labels
from wordtide.analysis.measures.settings import Measure
from wordtide.core.errors import UserError
from wordtide.resources.text_classifier import card_languages

TONES = ["negative", "neutral", "positive"]
INFERENCES = ["contradiction", "neutral", "ENTAILMENT"]
UNNAMED = ["LABEL_0", "LABEL_1"]


def classifier(labels=TONES, is_multi_label=False, languages=None):
    return Classifier(revision="r", labels=labels, is_multi_label=is_multi_label, languages=languages)


@pytest.mark.parametrize(
    ("labels", "keys", "yes"),
    [
        (TONES, {"label": "Negative"}, ["negative"]),
        (TONES, {"label": ["positive", "neutral"]}, ["neutral", "positive"]),
        (["US", "us"], {"label": "us"}, ["us"]),
        (INFERENCES, {"hypothesis": "Masks work."}, ["ENTAILMENT"]),
        (INFERENCES, {"hypothesis": "Masks work.", "label": "contradiction"}, ["contradiction"]),
        (UNNAMED, {"hypothesis": "Masks work.", "label": "LABEL_1"}, ["LABEL_1"]),
    ],
)
def test_labels_are_spelled_as_the_model_does(labels, keys, yes):
    assert yes_labels("m", Measure(model="a/b", **keys), classifier(labels)) == yes


@pytest.mark.parametrize(
    ("labels", "keys", "message"),
    [
        (TONES, {"label": "angry"}, "no label 'angry'.* are: negative, neutral, positive"),
        (TONES, {}, "needs the label.* are: negative, neutral, positive"),
        (UNNAMED, {"label": "negative"}, "LABEL_0, LABEL_1. Its card tells"),
        (TONES, {"label": "positive", "hypothesis": "Masks work."}, "needs an NLI model"),
        (INFERENCES, {"label": "entailment"}, "as in hypothesis ="),
    ],
)
def test_a_question_that_the_model_cannot_answer_is_refused(labels, keys, message):
    with pytest.raises(UserError, match=message):
        yes_labels("m", Measure(model="a/b", **keys), classifier(labels))


def test_the_highest_label_wins_unless_several_can_apply():
    scores = np.array([[0.4, 0.3, 0.3], [0.1, 0.2, 0.7]])
    is_yes, score = answers(scores, classifier(), ["negative", "neutral"])
    assert (is_yes.tolist(), score.tolist()) == ([True, False], pytest.approx([0.7, 0.3]))
    scores = np.array([[0.4, 0.3, 0.3], [0.1, 0.6, 0.9]])
    is_yes, score = answers(scores, classifier(is_multi_label=True), ["negative", "neutral"])
    assert (is_yes.tolist(), score.tolist()) == ([False, True], [0.4, 0.6])


@pytest.mark.parametrize(
    ("listed", "codes"),
    [
        ("en", ["en"]),
        (["deu", "pt-BR", False], ["de", "no", "pt"]),
        ("multilingual", []),
        (["multilingual", "fr", "ar"], ["ar", "fr"]),
        (None, None),
        ([], None),
    ],
)
def test_a_cards_languages(listed, codes):
    assert card_languages(listed) == codes


def test_a_model_is_not_believed_in_a_language_that_its_card_lacks():
    measure, german = Measure(model="a/b"), {"de": 90, "en": 10}
    assert judged_languages("m", measure, classifier(), {"en": 6, "de": 4}) == ["en"]
    assert judged_languages("m", measure, classifier(languages=[]), german) == []
    assert judged_languages("m", Measure(model="a/b", languages=["de"]), classifier(), german) == ["de"]
    with pytest.raises(UserError, match=r"90% of the posts are in German, .* lists only English"):
        judged_languages("m", measure, classifier(languages=["en"]), german)
    with pytest.raises(UserError, match=r'lists no language.* languages = \["de"\]'):
        judged_languages("m", measure, classifier(), german)
