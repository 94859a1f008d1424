"""A model on disk: `model.json`, `weights.safetensors` and a card. Loading one runs no code from it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from engine.atomic import atomic_file, atomic_folder
from engine.errors import ModelError
from engine.manifest import Manifest, upgraded

if TYPE_CHECKING:
    from torch import Tensor

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"

_RELEASED = {"f35c5c4a": "3bd39589", "0888eb5c": "e0f54a71"}
"""The rumor models' digests in 0.1.0, before their manifests named commits. Stored analyses name these."""
_RELEASED |= {"b26a52c5": "666e4160", "c329b63e": "ffcc5bb0"}  # Checked out with CRLF.


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"The model {folder.name} is missing from {folder.parent}.")
    try:
        return upgraded(Manifest.model_validate_json((folder / MANIFEST).read_bytes()))
    except (OSError, ValidationError) as error:
        raise ModelError(f"{folder} is not a model that this version can load: {error}") from error


def read_weights(folder: Path) -> "dict[str, Tensor]":
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    try:
        return load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"The weights in {folder} cannot be read: {error}") from error


def version_of(folder: Path) -> str:
    """The name that analyses and verdicts record. It changes whenever the weights or the backbones do."""
    try:
        content = (folder / MANIFEST).read_bytes() + (folder / WEIGHTS).read_bytes()
    except OSError as error:
        raise ModelError(f"The model in {folder} is incomplete: {error}") from error
    digest = hashlib.sha256(content).hexdigest()[:8]
    return f"{folder.name}@{_RELEASED.get(digest, digest)}"


def write_model(folder: Path, manifest: Manifest, weights: "Mapping[str, Tensor]", card: str) -> None:
    """Writes a new model whole or not at all."""
    from safetensors.torch import save

    if folder.exists():
        raise ModelError(f"A model named {folder.name} exists already. Choose another name.")
    with atomic_folder(folder) as draft:
        draft.mkdir()
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        tensors = {name: tensor.cpu().contiguous() for name, tensor in weights.items()}
        (draft / WEIGHTS).write_bytes(save(tensors))
        (draft / CARD).write_text(card, encoding="utf-8")


def replace_file(path: Path, content: bytes) -> None:
    """Writes a file so that a reader finds the old content or the new, never a part."""
    with atomic_file(path) as file:
        file.write(content)
