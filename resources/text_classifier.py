"""A Hugging Face model for text classification: what it is, and its scores for texts. Needs the extra `neural`."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from wordtide.analysis.measures.model_labels import Classifier
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.languages import language_code
from wordtide.resources.neural import NO_HEAD, load_classifier, loading, model_folder
from wordtide.resources.readings import Reading

# Weights, settings and vocabularies. A folder's card and the leftovers of training change no score.
_SHAPE_SCORES = {".safetensors", ".json", ".txt", ".model", ".codes", ".spm", ".tiktoken"}
_CARD = "README.md"
# By device. On a CPU it is one text, since more are hardly quicker.
_TOKENS_A_BATCH = {"cuda": 2048, "mps": 2048}
_TEXTS_AT_ONCE = 4096


def describe(name: str, revision: str | None, study_folder: Path, key: str) -> Classifier:
    """From its settings and its card, so that a wrong choice is refused before the weights are fetched."""
    folder = model_folder(name, study_folder)
    if folder and revision:
        raise UserError(f"{key}: {name!r} is a folder, which has no `revision`. Take that key out.")
    with loading(name, study_folder, key) as (where, safely):
        import huggingface_hub
        import transformers

        if folder:
            revision, card = _digest_of(folder), folder / _CARD
        else:
            snapshot = Path(huggingface_hub.hf_hub_download(name, "config.json", revision=revision)).parent
            revision, card, safely["revision"] = snapshot.name, snapshot / _CARD, snapshot.name
            # A card that cannot be fetched is an error, and only one that the hub lacks is none.
            with suppress(huggingface_hub.errors.RemoteEntryNotFoundError):
                huggingface_hub.hf_hub_download(name, _CARD, revision=revision)
        config = transformers.AutoConfig.from_pretrained(where, **safely)
        listed = (huggingface_hub.metadata_load(card) or {}).get("language") if card.is_file() else None
    if not any(
        "SequenceClassification" in kind for kind in config.architectures or ["SequenceClassification"]
    ):
        raise UserError(f"{key}: the model {name!r} is a {config.architectures[0]}, and {NO_HEAD}")
    if config.problem_type == "regression":
        raise UserError(f"{key}: the model {name!r} gives a number, and no label. Choose a classifier.")
    return Classifier(
        revision=revision,
        labels=[str(config.id2label[place]) for place in range(config.num_labels)],
        is_multi_label=config.problem_type == "multi_label_classification" or config.num_labels == 1,
        languages=card_languages(listed),
    )


def _digest_of(folder: Path) -> str:
    """Of the files' content, so that a folder that is moved or copied is the same model."""
    digests = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix in _SHAPE_SCORES:
            with path.open("rb") as file:
                digests[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return fingerprint(digests)


def card_languages(listed: object) -> list[str] | None:
    """The codes in a card's `language`: empty for any language, and None if it names none."""
    # YAML reads Norwegian's code as false.
    tags = [
        "no" if tag is False else str(tag)
        for tag in (listed if isinstance(listed, list) else [listed])
        if tag is not None
    ]
    codes = sorted({code for tag in tags if (code := language_code(tag))})
    return [] if "multilingual" in tags and len(codes) < 2 else codes or None


class Scorer:
    """A loaded classifier.

    A text's scores do not depend on which texts are read with it, so a refresh equals a fresh run to the last bit.
    Padding and a batch's size both change the rounding. So a batch has texts of one length, and always as many.
    """

    def __init__(
        self, name: str, classifier: Classifier, hypothesis: str | None, study_folder: Path, key: str
    ) -> None:
        self._tokenizer, self._model = load_classifier(name, classifier.revision, study_folder, key)
        self._is_multi_label, self._hypothesis, self._key = classifier.is_multi_label, hypothesis, key
        self._tokenizer.truncation_side = "right"
        # Many tokenizers do not know their model's limit. RoBERTa's positions start after that of its padding.
        padding = getattr(getattr(self._model.base_model, "embeddings", None), "padding_idx", None)
        positions = getattr(self._model.config, "max_position_embeddings", 0)
        positions = positions - (0 if padding is None else padding + 1) if positions > 0 else 512
        self._most_tokens = min(self._tokenizer.model_max_length, positions)
        if hypothesis and 2 * len(self._tokenizer.tokenize(hypothesis)) > self._most_tokens:
            raise UserError(f"{key}: the hypothesis leaves the model little room for a post. Shorten it.")

    def read(self, texts: Mapping[str, str]) -> Iterator[Reading]:
        """The scores of texts that are given by their digests, in any order."""
        digests = list(texts)
        for start in range(0, len(digests), _TEXTS_AT_ONCE):
            by_length: dict[int, list[tuple[str, Any, bool]]] = defaultdict(list)
            for digest in digests[start : start + _TEXTS_AT_ONCE]:
                tokens = self._tokens(texts[digest], self._most_tokens + 1)
                if is_truncated := len(tokens["input_ids"]) > self._most_tokens:
                    tokens = self._tokens(texts[digest], self._most_tokens)
                by_length[len(tokens["input_ids"])].append((digest, tokens, is_truncated))
            for length, alike in by_length.items():
                # A model without a padding token refuses a batch.
                room = _TOKENS_A_BATCH.get(self._model.device.type, 0)
                size = 1 if self._model.config.pad_token_id is None else max(room // length, 1)
                for first in range(0, len(alike), size):
                    names, rows, cut = zip(*alike[first : first + size], strict=True)
                    yield from map(Reading, names, self._scores([*rows, *rows[:1] * (size - len(rows))]), cut)

    def _tokens(self, text: str, most: int) -> Any:
        # A post's own "</s>" or "[SEP]" is text.
        return self._tokenizer(
            text, self._hypothesis, truncation="only_first", max_length=most, split_special_tokens=True
        )

    def _scores(self, rows: list[Any]) -> Any:
        import torch

        batch = {
            name: torch.tensor([row[name] for row in rows], device=self._model.device) for name in rows[0]
        }
        with torch.inference_mode():
            logits = self._model(**batch).logits
        if not logits.isfinite().all():
            raise UserError(f"{self._key}: the model's scores are no numbers, so its weights are damaged.")
        return (logits.sigmoid() if self._is_multi_label else logits.softmax(-1)).cpu().numpy()
