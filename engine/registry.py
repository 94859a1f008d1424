"""The architectures that a model's folder may name: those that ship, and those that packages add."""

import threading
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TypeVar, cast

from pydantic import JsonValue

from engine.architecture import Architecture
from engine.cases import Case
from engine.contract import Model
from engine.errors import ModelError
from engine.factify.architecture import FACTIFY, UOFA
from engine.folders import MANIFEST, read_manifest
from engine.predictions import PairPrediction, PostPrediction, Prediction
from engine.triage.architecture import KHICL

ENTRY_POINTS = "factloupe.models"

Loaded = TypeVar("Loaded")

_loading = threading.RLock()


@cache
def architectures() -> dict[str, Architecture]:
    added = (entry.load() for entry in entry_points(group=ENTRY_POINTS))
    return {each.name: each for each in (KHICL, FACTIFY, UOFA, *added)}


def architecture_of(folder: Path) -> Architecture:
    if (name := read_manifest(folder).architecture) not in architectures():
        raise ModelError(f"The model {folder.name} needs the architecture {name}, which is not installed.")
    return architectures()[name]


def load_model(folder: Path) -> Model[Case]:
    """Loaded once and shared. Give it only cases of its own task."""
    return cast(Model[Case], load_with(architecture_of(folder).load, folder))


def load_with(load: Callable[[Path], Loaded], folder: Path) -> Loaded:
    """The same shared model, for code that is about one architecture and needs its type."""
    with _loading:
        return cast(Loaded, _load(load, folder, (folder / MANIFEST).stat().st_mtime_ns))


@lru_cache(maxsize=8)
def _load(load: Callable[[Path], object], folder: Path, modified: int) -> object:
    return load(folder)


def read_prediction(stored: Mapping[str, JsonValue]) -> Prediction:
    """As the class that its architecture returns. Version 0.1.0 had one for each task, and named none."""
    plain, first = (PairPrediction, FACTIFY) if stored.get("kind") == "pair" else (PostPrediction, KHICL)
    named = architectures().get(str(stored.get("architecture", first.name)))
    return (named.prediction if named else plain).model_validate(stored)
