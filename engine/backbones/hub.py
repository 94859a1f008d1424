"""Downloads each pretrained backbone once, at its commit, and loads it once."""

import io
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError
from tqdm import tqdm
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from engine.backbones.device import device
from engine.backbones.downloads import DOWNLOADS
from engine.backbones.pinned import Backbone
from engine.backbones.twins import twin_of
from engine.environment import environment
from engine.errors import ModelError

_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_loading = threading.RLock()

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def model(backbone: Backbone, architecture: str = "AutoModel") -> PreTrainedModel:
    """The frozen model, shared by all callers: never change it, and put no hooks on it.

    `architecture` is a class of Transformers.
    """
    with _loading:
        loaded = _model(backbone.name, backbone.commit, architecture)
    _check(backbone, loaded)
    return loaded


def classifier(backbone: Backbone) -> PreTrainedModel:
    """The model with its head for whole texts, whose logits are in the order of `backbone.labels`."""
    return model(backbone, "AutoModelForSequenceClassification")


@cache
def text_encoder(backbone: Backbone) -> PreTrainedModel:
    """The model up to the layer that is read. A classifier's encoder shares its weights with it."""
    encoder = twin_of((classifier(backbone) if backbone.labels else model(backbone)).base_model)
    if backbone.layer:
        encoder.encoder.layer = encoder.encoder.layer[: backbone.layer]
        encoder.config.num_hidden_layers = backbone.layer
    return encoder


def tokenizer(backbone: Backbone) -> PreTrainedTokenizerBase:
    with _loading:
        return _tokenizer(backbone.name, backbone.commit)


def is_here(backbone: Backbone) -> bool:
    return _folder(backbone.name, backbone.commit) is not None


def _check(backbone: Backbone, loaded: PreTrainedModel) -> None:
    """Raises unless the model has the labels and the layer that are asked for. A folder may hold anything."""
    labels = [label for _, label in sorted(loaded.config.id2label.items())]
    if backbone.labels and list(map(str.lower, labels)) != list(map(str.lower, backbone.labels)):
        fault = (
            f"has the labels {', '.join(labels)}, and must have {', '.join(backbone.labels)}, in that order"
        )
    elif backbone.layer and backbone.layer > getattr(loaded.config, "num_hidden_layers", 0):
        fault = f"has no layer {backbone.layer}"
    else:
        return
    raise ModelError(
        f"The backbone {backbone.name} in {loaded.name_or_path} {fault}. "
        "Use the files that the model was trained with, which its model.json names."
    )


@cache
def _model(name: str, commit: str | None, architecture: str) -> PreTrainedModel:
    loaded = _load(name, commit, architecture, use_safetensors=True, dtype="float32")
    return loaded.requires_grad_(False).eval().to(device())


@cache
def _tokenizer(name: str, commit: str | None) -> PreTrainedTokenizerBase:
    return _load(name, commit, "AutoTokenizer")


def _load(name: str, commit: str | None, architecture: str, **options: object) -> Any:
    try:
        return getattr(transformers, architecture).from_pretrained(
            _folder(name, commit) or _download(name, commit), trust_remote_code=False, **options
        )
    except Exception as error:  # The hub, the HTTP client and safetensors share no base class.
        raise ModelError(
            f"The model {name} cannot be loaded. Its first use needs a connection to huggingface.co. "
            f"If its download is damaged, remove it from the Hugging Face cache. The cause: {error}"
        ) from error


def _folder(name: str, commit: str | None) -> Path | None:
    """Where the backbone's files are, if they are all here."""
    local = Path(environment().backbones or "", name)
    if (local / "config.json").exists():
        return local
    try:
        cached = Path(snapshot_download(name, revision=commit, allow_patterns=_FILES, local_files_only=True))
    except (LocalEntryNotFoundError, HFValidationError):
        return None
    return cached if (cached / "model.safetensors").exists() else None


def _download(name: str, commit: str | None) -> Path:
    print(f"Downloading {name}. This happens once.", file=sys.stderr)
    shown = tqdm(total=100, miniters=0, leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}")

    class Bar(tqdm):
        """The hub's own three bars name no model, and flood a log."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO()})

        def update(self, n: float | None = 1) -> bool | None:
            if self.unit == "B" and self.total:
                DOWNLOADS[name] = min(self.n / self.total, 1.0)
                shown.update(round(100 * DOWNLOADS[name]) - shown.n)
            return super().update(n)

    DOWNLOADS[name] = 0.0
    try:
        return Path(snapshot_download(name, revision=commit, allow_patterns=_FILES, tqdm_class=Bar))
    finally:
        shown.close()
        del DOWNLOADS[name]
