"""Does a GPU give what the CPU gives? Needs the extra `neural` and a GPU, but no network and no data.

The classifier is a BERT with random weights, and the texts are the sentences of the manual.
"""

import re
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import torch
import transformers

from wordtide.analysis.classifiers.examples import Examples
from wordtide.analysis.classifiers.neural import Bert, Lstm
from wordtide.analysis.events.encoding import sentence_vectors
from wordtide.analysis.senses.word_uses import embed_uses, find_use
from wordtide.resources import neural
from wordtide.resources.text_classifier import Scorer, describe

DOCS = Path(__file__).parents[1] / "docs"


def random_classifier(folder: Path, texts: list[str], layers: int) -> None:
    tokenizer = transformers.BertTokenizer().train_new_from_iterator(texts, 3000)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(1)
    config = transformers.BertConfig(vocab_size=len(tokenizer), num_hidden_layers=layers, num_labels=3)
    model = transformers.BertForSequenceClassification(config).eval()
    # Centred, so that every label is given, and many texts are close calls.
    with torch.no_grad():
        model.classifier.bias -= model(
            **tokenizer(texts[:32], padding=True, return_tensors="pt")
        ).logits.mean(0)
    model.save_pretrained(folder)


def scores_of(scorer: Scorer, texts: list[str]) -> np.ndarray:
    found = {reading.digest: reading.scores for reading in scorer.read({text: text for text in texts})}
    return np.array([found[text] for text in texts])


def results_on(device: str, folder: Path, texts: list[str]) -> dict[str, np.ndarray]:
    with patch.object(neural, "best_device", lambda key: device):
        scorer = Scorer(str(folder), describe(str(folder), None, folder, "model"), None, folder, "model")
        encoder = neural.load_model(str(folder), folder, "model")
    start = time.perf_counter()
    scores = scores_of(scorer, texts)
    speed = len(texts) / (time.perf_counter() - start)
    same = (scores_of(scorer, texts[::-7]) == scores[::-7]).all(axis=1)
    print(
        f"{device}: {speed:,.0f} texts a second; {same.sum()} of {len(same)} the same to the bit in other company"
    )
    uses = [use for text in texts if (use := find_use(text, [["word"]], 1))]
    rows = np.array([text.lower().split()[:30] for text in texts[:400]], object)
    labels = np.array(["the" in words for words in rows], int)
    examples = Examples(rows, labels, np.ones(len(rows)), np.arange(len(rows)), 2)
    is_held_out = examples.groups % 4 == 0
    train, test = examples.take(~is_held_out), examples.take(is_held_out)
    for network in (Lstm(10, True, True, 1, device), Bert(1, True, True, 1, device, *encoder)):
        auc = test.auc(network.scores(network.fit(train, test), test.rows))
        print(f"{device}: {type(network).__name__} learns a planted word with an AUC of {auc:.2f}")
    return {
        "scores": scores,
        "senses' vectors": np.stack(embed_uses(uses, *encoder)),
        "events' vectors": sentence_vectors(*encoder, texts[:500]),
    }


def main(count: int = 3000, layers: int = 6) -> None:
    pages = [path.read_text("utf-8") for path in sorted(DOCS.glob("*.md"))]
    sentences = sorted({" ".join(part.split()) for page in pages for part in re.split(r"\.\s", page)} - {""})
    texts = Random(1).sample(sentences, min(count, len(sentences)))
    with tempfile.TemporaryDirectory() as name:
        random_classifier(Path(name), texts, layers)
        gpu, cpu = (results_on(device, Path(name), texts) for device in (neural.best_device("This"), "cpu"))
    labels = cpu["scores"].argmax(axis=1)
    print(
        f"Labels {np.bincount(labels)}: {np.sum(gpu['scores'].argmax(axis=1) == labels)} of {len(texts)} agree"
    )
    for what in cpu:
        print(f"The {what} differ by at most {np.nanmax(np.abs(gpu[what] - cpu[what])):.1g}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
