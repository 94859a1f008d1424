"""A kind of model, as the registry lists it. Describing one loads no model and no torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from pydantic import JsonValue

from engine.backbones.pinned import Backbone
from engine.cases import Pair, PairExample, Post, PostExample, Task
from engine.contract import Model, Trainable
from engine.predictions import Prediction


@dataclass(frozen=True)
class RecipeOptions:
    """How to train from the backbones."""

    language: str | None = None
    settings: Mapping[str, JsonValue] = field(default_factory=dict)
    """Of a model to take after."""
    fine_tune: bool = False
    backbones: Mapping[str, Backbone] = field(default_factory=dict)
    """Of the same model, by role."""


RecipeMaker: TypeAlias = Callable[
    [RecipeOptions], Trainable[Post, PostExample] | Trainable[Pair, PairExample]
]


@dataclass(frozen=True)
class Architecture:
    name: str
    """As a model's manifest and its predictions give it."""
    task: Task
    load: Callable[[Path], Model[Post] | Model[Pair]]
    prediction: type[Prediction]
    recipe: RecipeMaker | None = None
    """For `train --from-scratch` and `evaluate --by`."""
    published: Mapping[str, RecipeMaker] = field(default_factory=dict)
    """Papers' own recipes, by the name that `--model` takes."""
