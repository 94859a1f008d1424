"""Loads a model that is made of KhiCL's blocks."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from torch import nn

from engine.errors import ModelError
from engine.folders import read_manifest, read_weights
from engine.khicl.settings import KhiclSettings

Settings = TypeVar("Settings", bound=KhiclSettings)
Loaded = TypeVar("Loaded", bound=nn.Module)


def load_frozen(build: Callable[[Settings], Loaded], settings: type[Settings], folder: Path) -> Loaded:
    manifest = read_manifest(folder)
    if missing := settings().backbones.keys() - manifest.backbones.keys():
        raise ModelError(f"The model in {folder} names no backbone for {', '.join(sorted(missing))}.")
    try:
        model = build(settings.of(manifest.settings, manifest.backbones))
        model.load_state_dict(read_weights(folder))
    except (ValidationError, RuntimeError) as error:
        raise ModelError(f"The files in {folder} do not make a KhiCL model: {error}") from error
    return model.requires_grad_(False)
