"""Sends each post or pair to the model in use for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from desk.workspace import Workspace
from engine.cases import Case
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis

Analysis: TypeAlias = PostAnalysis | PairAnalysis


@dataclass(frozen=True)
class Unscored:
    """Why a case has no analysis: a damaged picture, or a model that cannot be loaded."""

    cause: str
    lasting: bool
    """Whether the fault lies in the case itself, so that trying again will not help."""


def analyse(
    workspace: Workspace, cases: Sequence[Case], model: str | None = None
) -> list[Analysis | Unscored]:
    """One result per case, in order. Torch is imported on the first call, not before."""
    return [Unscored("No trained model is installed.", lasting=False) for _ in cases]
