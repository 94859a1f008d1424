"""Sends each post or pair to the model in use for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from more_itertools import divide, map_reduce

from desk.scoring.catalogue import folder_named, in_use, load, role_for, role_of
from desk.workspace import Workspace
from engine.cases import Case
from engine.errors import FactloupeError, ModelError, PictureError
from engine.factify.records import PairAnalysis
from engine.khicl.records import PostAnalysis

Analysis: TypeAlias = PostAnalysis | PairAnalysis
Judge: TypeAlias = Callable[[Sequence[Any]], Sequence[Analysis]]

OUT_OF_MEMORY = 'The GPU is out of memory. Free some, or set CUDA_VISIBLE_DEVICES="" to use the CPU.'


@dataclass(frozen=True)
class Unscored:
    """Why a case has no analysis: a damaged picture, or a model that cannot be loaded."""

    cause: str
    lasting: bool
    """Whether the fault lies in the case itself, so that trying again will not help."""


def predict(
    workspace: Workspace, cases: Sequence[Case], model: str | None = None
) -> list[Analysis | Unscored]:
    """One result per case, in order. A named `model` judges the cases that it is for.

    Torch is imported on the first call, not before.
    """
    named = folder_named(workspace, model) if model else None
    results: dict[int, Analysis | Unscored] = {}
    for role, positions in map_reduce(range(len(cases)), lambda at: role_for(cases[at])).items():
        try:
            folder = named if named and role_of(named) == role else in_use(workspace, role)
            judged = _isolating_faults(judge_with(workspace, load(folder)), [cases[at] for at in positions])
        except FactloupeError as error:
            judged = [Unscored(str(error), lasting=False)] * len(positions)
        results |= zip(positions, judged, strict=True)
    return [results[at] for at in range(len(cases))]


def predict_one(workspace: Workspace, case: Case) -> Analysis:
    """Raises `ModelError` where `predict` would give an `Unscored`."""
    (result,) = predict(workspace, [case])
    if isinstance(result, Unscored):
        raise ModelError(result.cause)
    return result


def stop_unless_models_ran(results: Sequence[Analysis | Unscored]) -> None:
    """Raises `ModelError` for a failure that is no fault of its case."""
    for result in results:
        if isinstance(result, Unscored) and not result.lasting:
            raise ModelError(result.cause)


def judge_with(workspace: Workspace, model: Any) -> Judge:
    """Either engine's model as one kind of function."""
    from engine.graph.graph import open_graph
    from engine.khicl.model import KhiclModel

    if isinstance(model, KhiclModel):
        return partial(model.predict, graph=open_graph(workspace.graphs))
    return model.predict


def _isolating_faults(judge: Judge, cases: Sequence[Case]) -> list[Analysis | Unscored]:
    """Halves a batch that fails, so that one damaged picture or a small GPU does not stop the rest."""
    import torch

    try:
        return list(judge(cases))
    except PictureError as error:
        failure = Unscored(str(error), lasting=True)
    except torch.OutOfMemoryError:
        failure = Unscored(OUT_OF_MEMORY, lasting=False)
    if len(cases) == 1:
        return [failure]
    return [result for half in divide(2, cases) for result in _isolating_faults(judge, list(half))]
