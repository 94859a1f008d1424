"""Sends each post or pair to the model in use for it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import divide, map_reduce

from desk.scoring.catalogue import folder_named, in_use, slot_for, slot_of
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post, Task
from engine.contract import Context, Model
from engine.errors import FactloupeError, ModelError, PictureError
from engine.predictions import Prediction
from engine.records import Progress, quietly
from engine.registry import load_model

OUT_OF_MEMORY = "The GPU is out of memory. Free some, or set FACTLOUPE_DEVICE=cpu."

_PLAIN_CASES: dict[Task, Case] = {
    "post": Post("The bridge is open."),
    "pair": Pair("The bridge is open.", "The bridge is open."),
}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Unscored:
    """Why a case has no prediction, such as a damaged picture or a model that cannot be loaded."""

    cause: str
    lasting: bool
    """Whether the fault lies in the case itself, so that trying again will not help."""


def predict(
    workspace: Workspace, cases: Sequence[Case], model: str | None = None, progress: Progress = quietly
) -> list[Prediction | Unscored]:
    """One result for each case, in order. A named `model` takes the cases that it is for."""
    named, context = folder_named(workspace, model) if model else None, Context(workspace.graphs, progress)
    results: dict[int, Prediction | Unscored] = {}
    for slot, positions in map_reduce(range(len(cases)), lambda at: slot_for(cases[at])).items():
        try:
            folder = named if named and slot_of(named) == slot else in_use(workspace, slot)
            found = _isolating_faults(load_model(folder), [cases[at] for at in positions], context)
        except FactloupeError as error:
            found = [Unscored(str(error), lasting=False)] * len(positions)
        except RuntimeError as error:  # The model itself may not fit.
            if not _is_out_of_memory(error):
                raise
            found = [Unscored(OUT_OF_MEMORY, lasting=False)] * len(positions)
        results |= zip(positions, found, strict=True)
    return [results[at] for at in range(len(cases))]


def predict_one(workspace: Workspace, case: Case, model: str | None = None) -> Prediction:
    """Raises `ModelError` where `predict` would give an `Unscored`."""
    (result,) = predict(workspace, [case], model)
    if isinstance(result, Unscored):
        raise ModelError(result.cause)
    return result


def stop_unless_models_ran(results: Sequence[Prediction | Unscored]) -> None:
    """Raises `ModelError` for a failure that is no fault of its case."""
    for result in results:
        if isinstance(result, Unscored) and not result.lasting:
            raise ModelError(result.cause)


def _isolating_faults(
    model: Model[Case], cases: Sequence[Case], context: Context
) -> list[Prediction | Unscored]:
    """Halves a batch that fails, so that one bad case or a small GPU does not stop the rest."""
    try:
        return list(model.predict(cases, context))
    except Exception as error:
        if isinstance(error, FactloupeError) and not isinstance(error, PictureError):
            raise
        if len(cases) == 1:
            return [_failure(model, error, context)]
    return [result for half in divide(2, cases) for result in _isolating_faults(model, list(half), context)]


def _failure(model: Model[Case], error: Exception, context: Context) -> Unscored:
    """Explains the failure of one case. An unforeseen one is the model's if a plain case fails too."""
    if isinstance(error, PictureError):
        return Unscored(str(error), lasting=True)
    if _is_out_of_memory(error):
        return Unscored(OUT_OF_MEMORY, lasting=False)
    _log.error("%s failed on a %s", model.version, model.task, exc_info=error)
    name = type(error).__name__
    try:
        model.predict([_PLAIN_CASES[model.task]], context)
    except Exception as again:
        raise ModelError(f"The model {model.version} cannot run ({name}). The log has more.") from again
    return Unscored(f"The model failed on this item ({name}). The log has more.", lasting=True)


def _is_out_of_memory(error: Exception) -> bool:
    from engine.backbones.device import is_out_of_memory  # It imports torch.

    return is_out_of_memory(error)
