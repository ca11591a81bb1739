"""Loads a transformers model, from the Hugging Face hub by name or from a folder. Needs the extra `neural`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.core.errors import UserError

NO_HEAD = (
    "has no trained head for classifying texts, so its labels would be random. Choose one that is fine-tuned for "
    'that, such as "distilbert/distilbert-base-uncased-finetuned-sst-2-english".'
)
_INCOMPLETE = "lacks some of its weights, or its tokenizer. Get it anew, whole."


class Loaded(NamedTuple):
    tokenizer: Any
    model: Any
    """Ready for inference, on a GPU where there is one."""


def model_identity(name: str, study_folder: Path) -> object:
    """A value that changes when a model's name or files do. It needs neither the extra nor the network."""
    folder = model_folder(name, study_folder)
    files = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    return name, [
        (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
    ]


def _require_extra(key: str) -> None:
    for library in ("torch", "transformers"):
        if not find_spec(library):
            raise UserError(
                f"{key} needs the extra `neural`, and {library} is not installed. In Wordtide's folder, run "
                '`make neural`, or: pip install ".[neural]"'
            )


def best_device(key: str) -> str:
    """torch's name for the GPU, or else for the CPU. Refuses the setting `key` if the extra is missing."""
    _require_extra(key)

    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def require_model(name: str, study_folder: Path, key: str) -> None:
    """Refuse what can be told at once: a folder that holds no model, or a missing extra."""
    folder = model_folder(name, study_folder)
    if folder and not (folder / "config.json").is_file():
        raise UserError(
            f"{key}: {folder} is no model's folder, as it has no config.json. Correct the path, or give a name "
            'on the Hugging Face hub, such as "google-bert/bert-base-cased".'
        )
    _require_extra(key)


@contextmanager
def loading(name: str, study_folder: Path, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The arguments of `from_pretrained`. Whatever goes wrong within becomes one message."""
    require_model(name, study_folder, key)
    folder = model_folder(name, study_folder)

    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # A model's own code can run anything.
        yield str(folder or name), {"trust_remote_code": False, "local_files_only": bool(folder)}
    except Exception as error:  # The hub, its HTTP client, safetensors and tokenizers each have their own.
        fix = (
            "Check its files."
            if folder
            else "Check the name and the network, or name a folder that holds it."
        )
        raise UserError(
            f"{key}: the model {name!r} could not be loaded. {fix} It must have safetensors weights, and no code "
            f"of its own. The cause: {str(error).strip().partition(chr(10))[0]}"
        ) from None


def load_model(name: str, study_folder: Path, key: str) -> Loaded:
    """An encoder without any head, and its tokenizer. `key` is the setting that names it, for messages."""
    loaded, missing = _load("AutoModel", name, "main", study_folder, key)
    if any("pooler" not in weight for weight in missing):
        raise UserError(f"{key}: the model {name!r} {_INCOMPLETE}")
    if loaded.model.config.is_encoder_decoder or loaded.tokenizer.pad_token is None:
        raise UserError(
            f"{key}: the model {name!r} is made to write text. Choose an encoder, such as BERT or XLM-R."
        )
    return loaded


def load_classifier(name: str, revision: str, study_folder: Path, key: str) -> Loaded:
    """A model with its trained head for classifying texts. A folder has only one revision."""
    loaded, missing = _load("AutoModelForSequenceClassification", name, revision, study_folder, key)
    base = f"{loaded.model.base_model_prefix}."
    head = {
        weight: values for weight, values in loaded.model.named_parameters() if not weight.startswith(base)
    }
    biases = [values for weight, values in head.items() if weight.endswith("bias")]
    # A head that was added and saved, but never trained, still has the zeros with which its biases start.
    if head.keys() & missing or (biases and not any(bias.any() for bias in biases)):
        raise UserError(f"{key}: the model {name!r} {NO_HEAD}")
    if missing:
        raise UserError(f"{key}: the model {name!r} {_INCOMPLETE}")
    return loaded


def _load(auto_class: str, name: str, revision: str, study_folder: Path, key: str) -> tuple[Loaded, set[str]]:
    """Also the weights that its files lack. transformers fills those at random, and carries on."""
    with loading(name, study_folder, key) as (where, safely):
        import torch
        import transformers

        transformers.AutoConfig.from_pretrained(where, revision=revision, **safely)
        # Pickled weights can run anything too.
        model, found = getattr(transformers, auto_class).from_pretrained(
            where,
            revision=revision,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
            **safely,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(where, revision=revision, **safely)
    # It also makes up an empty vocabulary.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"{key}: the model {name!r} {_INCOMPLETE}")
    return Loaded(tokenizer, model.to(best_device(key)).eval()), set(found["missing_keys"])


def model_folder(name: str, study_folder: Path) -> Path | None:
    """A model's folder, or None if `name` is a name on the hub. A mistyped path must not be sent to the hub."""
    path = study_folder / Path(name).expanduser()
    is_name = re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name, re.ASCII)
    return None if is_name and not path.is_dir() else path
