"""Adapts a trained KhiCL model to a desk's labels."""

import copy
from collections.abc import Sequence

import numpy as np

from engine.cases import PostExample
from engine.contract import Context
from engine.khicl.model import KhiclModel
from engine.khicl.training.direct import add_direct, penalties
from engine.khicl.training.fitting import require_both_labels
from engine.khicl.training.labelled import Labelled
from engine.logistic import fit_logistic

ADAPTING_C = {"text": 0.002, "picture": 0.001, "bias": 0.0}
"""The bias stays, since one event's share of rumors says nothing of the others'."""
VIRAL_LABELS = 100
"""With this many labels of its own for viral pictures, a desk's model stops abstaining on them."""


def adapt(start: KhiclModel, examples: Sequence[PostExample], context: Context) -> KhiclModel:
    """A copy of `start` whose direct terms have moved toward the labels, as little as explains them."""
    require_both_labels(examples, 1)
    labelled = Labelled(examples, start.encode([example.case for example in examples], context))
    model = copy.deepcopy(start)
    model.version = "unsaved"
    still_off = tuple(block for block in start.settings.off if block not in ("text", "picture"))
    model.settings = start.settings.model_copy(update={"off": still_off})
    logits = np.array([each.logit for each in start.predict_features(labelled.features, context.graph)])
    shift = fit_logistic(
        model.direct_inputs(labelled.features),
        labelled.truth,
        labelled.weights(balanced=True),
        penalties(model, **ADAPTING_C),
        logits,
    )
    add_direct(model, shift)
    if start.look_viral(*start.direct_tensors(labelled.features)).sum() >= VIRAL_LABELS:
        model.network.viral.trusted.fill_(True)
    return model
