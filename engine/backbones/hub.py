"""Downloads each pretrained backbone once, and loads it once."""

import io
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tqdm import tqdm

from engine.backbones.device import device
from engine.backbones.downloads import DOWNLOADS
from engine.environment import environment
from engine.errors import ModelError

_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_loading = threading.RLock()

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def backbone(name: str, architecture: str = "AutoModel") -> Any:
    """The frozen model, shared by all callers: never change it, and put no hooks on it.

    `name` is a name on the model hub or a folder; `architecture` is a class of Transformers.
    """
    with _loading:
        return _backbone(name, architecture)


def tokenizer(name: str) -> Any:
    with _loading:
        return _tokenizer(name)


@cache
def _backbone(name: str, architecture: str) -> Any:
    model = _load(name, architecture, use_safetensors=True, dtype="float32")
    return model.requires_grad_(False).eval().to(device())


@cache
def _tokenizer(name: str) -> Any:
    return _load(name, "AutoTokenizer")


def _load(name: str, architecture: str, **options: object) -> Any:
    try:
        return getattr(transformers, architecture).from_pretrained(
            folder_of(name), trust_remote_code=False, **options
        )
    except Exception as error:  # The hub, the HTTP client and safetensors share no base class.
        raise ModelError(
            f"The model {name} cannot be loaded. Its first use needs a connection to huggingface.co. "
            f"If its download is damaged, remove it from the Hugging Face cache. The cause: {error}"
        ) from error


def folder_of(name: str) -> Path:
    """Where the backbone's files are. The network is asked only if some are not there yet."""
    local = Path(environment().backbones or "", name)
    if (local / "config.json").exists():
        return local
    try:
        cached = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except LocalEntryNotFoundError:
        return _download(name)
    return cached if (cached / "model.safetensors").exists() else _download(name)


def _download(name: str) -> Path:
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
        return Path(snapshot_download(name, allow_patterns=_FILES, tqdm_class=Bar))
    finally:
        shown.close()
        del DOWNLOADS[name]
