"""Adapts a trained KhiCL model to a desk's labels."""

import copy
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from engine.cases import PostExample
from engine.graph.graph import Graph
from engine.khicl.model import KhiclModel
from engine.khicl.training.direct import add_direct, penalties
from engine.khicl.training.fitting import require_both_labels
from engine.khicl.training.labelled import Labelled
from engine.logistic import fit_logistic
from engine.records import Progress, quietly

ADAPTING_C = {"text": 0.002, "picture": 0.001, "bias": 0.0}
"""The bias stays, since one event's share of rumors says nothing of the others'."""
VIRAL_LABELS = 100
"""With this many labels of its own for viral pictures, a desk's model stops abstaining on them."""


def as_read_by(
    model: KhiclModel, examples: Sequence[PostExample], graph: Graph, progress: Progress = quietly
) -> Labelled:
    require_both_labels(examples, 1)
    return Labelled(examples, model.extract([example.case for example in examples], graph, progress))


def adapted(start: KhiclModel, labelled: Labelled, graph: Graph) -> KhiclModel:
    """A copy of `start` whose direct terms have moved toward the labels, as little as explains them."""
    model = copy.deepcopy(start)
    model.version = "unsaved"
    still_off = tuple(block for block in start.settings.off if block not in ("text", "picture"))
    model.settings = start.settings.model_copy(update={"off": still_off})
    inputs = model.direct_inputs(labelled.features)
    add_direct(model, _shift(model, labelled, inputs, _logits(start, labelled, graph)))
    if start.look_viral(*start.direct_tensors(labelled.features)).sum() >= VIRAL_LABELS:
        model.network.viral.trusted.fill_(True)
    return model


def held_out_probabilities(start: KhiclModel, labelled: Labelled, graph: Graph) -> NDArray[np.float64]:
    """For each post, the probability of rumor after adapting to the other nine tenths of the groups."""
    inputs, logits = start.direct_inputs(labelled.features), _logits(start, labelled, graph)
    folds = np.unique([example.group for example in labelled.examples], return_inverse=True)[1] % 10
    shifted = logits.copy()
    for fold in set(folds):
        if (rest := folds != fold).any():
            shifted[~rest] += inputs[~rest] @ _shift(start, labelled.where(rest), inputs[rest], logits[rest])
    return expit(shifted)


def _logits(model: KhiclModel, labelled: Labelled, graph: Graph) -> NDArray[np.float64]:
    return np.array([analysis.logit for analysis in model.judge(labelled.features, graph)])


def _shift(
    model: KhiclModel, labelled: Labelled, inputs: NDArray[np.float32], logits: NDArray[np.float64]
) -> NDArray[np.float64]:
    return fit_logistic(
        inputs, labelled.truth, labelled.weights(balanced=True), penalties(model, **ADAPTING_C), logits
    )
