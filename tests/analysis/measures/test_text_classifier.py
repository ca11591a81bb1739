"""Real networks, against transformers' own pipeline. All but one are tiny, and have random weights."""

import json
import shutil
from string import ascii_letters

import numpy as np
import pytest
from helpers.studies import make, neural, rows, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.resources import text_classifier
from wordtide.resources.text_classifier import Scorer, describe

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = ["We are fine", "We are FINE", "no", "so it is", "long " * 30]
PIECES = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *ascii_letters, *(f"##{a}" for a in ascii_letters)]


def tiny_model(folder, kind="BertForSequenceClassification", is_trained=True, **settings):
    """It has 32 positions, and a tokenizer that knows only letters and no limit."""
    import torch
    import transformers

    torch.manual_seed(1)
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    network = getattr(transformers, kind)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    usual = {
        "vocab_size": len(PIECES),
        "max_position_embeddings": 32,
        "pad_token_id": 1,
        "initializer_range": 0.5,
    }
    model = network(network.config_class(**sizes | usual | settings))
    for name, weights in model.named_parameters():
        if is_trained and name.endswith("bias"):
            torch.nn.init.normal_(weights, std=0.1)
    model.save_pretrained(folder)
    return folder


def read(folder, texts=TEXTS, hypothesis=None):
    classifier = describe(str(folder), None, folder, "key")
    scorer = Scorer(str(folder), classifier, hypothesis, folder, "key")
    readings = {reading.digest: reading for reading in scorer.read({text: text for text in texts})}
    return classifier, [readings[text] for text in texts]


@neural
@pytest.mark.parametrize(
    ("settings", "hypothesis", "most_tokens"),
    [
        ({"num_labels": 3}, None, 32),
        ({"num_labels": 3}, "It is", 32),
        ({"num_labels": 3, "problem_type": "multi_label_classification"}, None, 32),
        ({"num_labels": 1}, None, 32),
        ({"kind": "RobertaForSequenceClassification"}, None, 30),
    ],
)
def test_scores_are_those_of_the_pipeline(tmp_path, settings, hypothesis, most_tokens):
    from transformers import pipeline

    classifier, readings = read(tiny_model(tmp_path, **settings), hypothesis=hypothesis)
    classify = pipeline("text-classification", str(tmp_path), top_k=None)
    inputs = [{"text": text, "text_pair": hypothesis} for text in TEXTS]
    for reading, theirs in zip(
        readings, classify(inputs, truncation=True, max_length=most_tokens), strict=True
    ):
        expected = {one["label"]: one["score"] for one in theirs}
        assert dict(zip(classifier.labels, reading.scores, strict=True)) == pytest.approx(expected, abs=1e-6)
    assert len({reading.scores[0] for reading in readings}) == len(TEXTS)
    assert [reading.is_truncated for reading in readings] == [False] * 4 + [True]


@neural
def test_a_texts_scores_do_not_depend_on_the_others(tmp_path):
    texts = ["a" * 30, "b" * 30, "a" * 31, *TEXTS]
    _, together = read(tiny_model(tmp_path), texts)
    assert [reading.is_truncated for reading in together[:3]] == [False, False, True]
    assert np.array_equal(together[1].scores, read(tmp_path, texts[1:2])[1][0].scores)


@neural
def test_batches_as_on_a_gpu_give_each_text_its_own_scores(tmp_path, monkeypatch):
    texts = [*(letter * 6 for letter in "abcdefg"), *TEXTS]
    _, singly = read(tiny_model(tmp_path), texts)
    monkeypatch.setitem(text_classifier._TOKENS_A_BATCH, "cpu", 32)
    _, batched = read(tmp_path, texts)
    assert np.allclose([one.scores for one in batched], [one.scores for one in singly], atol=1e-6)
    assert [one.is_truncated for one in batched] == [one.is_truncated for one in singly]


def with_settings(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    return folder


@neural
@pytest.mark.parametrize(
    ("made", "settings", "message"),
    [
        ({"kind": "BertModel"}, {}, "is a BertModel, and has no trained head"),
        ({"kind": "BertModel"}, {"architectures": None}, "has no trained head"),
        ({"kind": "BertForTokenClassification"}, {}, "has no trained head"),
        ({"is_trained": False}, {}, "has no trained head"),
        ({"num_labels": 1, "problem_type": "regression"}, {}, "gives a number"),
        ({}, {"num_hidden_layers": 2}, "lacks some of its weights"),
        ({}, {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "no code of its own"),
    ],
)
def test_a_model_whose_labels_would_be_random_is_refused(tmp_path, made, settings, message):
    with pytest.raises(UserError, match=message):
        read(with_settings(tiny_model(tmp_path, **made), **settings))


@neural
def test_pickled_weights_are_refused(tmp_path):
    import torch
    from safetensors.torch import load_file

    weights = tiny_model(tmp_path) / "model.safetensors"
    torch.save(load_file(weights), tmp_path / "pytorch_model.bin")
    weights.unlink()
    with pytest.raises(UserError, match="must have safetensors weights"):
        read(tmp_path)


@neural
def test_a_changed_folder_is_read_anew_and_a_copied_one_is_not(tmp_path, caplog):
    def run(folder):
        caplog.clear()
        make(folder, "model_scores")
        query = "SELECT any_value(revision), list(score ORDER BY post_id) FROM measure_models, model_scores"
        return *rows(wordtide.open(folder), query)[0], "the model reads" in caplog.text

    caplog.set_level("INFO", "wordtide")
    folder = write_study(tmp_path / "a", TEXTS, measures={"m": {"model": "tiny", "label": "LABEL_1"}})
    tiny_model(folder / "tiny")
    revision, scores, has_read = run(folder)
    assert has_read
    assert "card lists no language" in caplog.text
    copy = shutil.copytree(folder, tmp_path / "b", copy_function=shutil.copy)
    (copy / "tiny" / "README.md").write_text("---\nlanguage: [en, no]\n---\n")
    assert run(copy) == (revision, scores, False)
    assert rows(wordtide.open(copy), "SELECT languages FROM measure_models") == [(["en", "no"],)]
    tiny_model(copy / "tiny", initializer_range=0.4)
    new_revision, new_scores, has_read = run(copy)
    assert (new_revision != revision, new_scores != scores, has_read) == (True, True, True)


@neural
def test_a_model_of_the_hub_labels_a_study(tmp_path):
    from transformers import pipeline

    texts = ["What a shameful, cruel vote.", "Proud of our wonderful nurses!", "This plan is a disaster."]
    make(
        write_study(tmp_path, texts, measures={"angry": {"model": SENTIMENT, "label": "negative"}}),
        "measures",
    )
    results = wordtide.open(tmp_path)
    [(revision, languages)] = rows(results, "SELECT revision, languages FROM measure_models")
    assert (len(revision), languages) == (40, ["en"])
    theirs = pipeline("text-classification", SENTIMENT, revision=revision)(texts)
    ours = rows(results, "SELECT list_max(scores) FROM model_scores ORDER BY post_id")
    assert [score for (score,) in ours] == pytest.approx([one["score"] for one in theirs], abs=1e-6)
    assert rows(results, "SELECT post_id FROM measure_posts WHERE measure = 'angry' ORDER BY 1") == [
        ("0",),
        ("2",),
    ]
