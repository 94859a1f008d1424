"""Trains a KhiCL model from the backbones."""

import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
import torch
from numpy.typing import NDArray

from engine.cases import PostExample
from engine.contract import Context
from engine.errors import FactloupeError
from engine.khicl.features import encode_posts
from engine.khicl.model import KhiclModel
from engine.khicl.settings import Recipe
from engine.khicl.training.descent import descend, logits_of
from engine.khicl.training.direct import (
    add_direct,
    calibrate_wording,
    fit_viral,
    fit_wording,
    penalties,
    standardise,
)
from engine.khicl.training.labelled import Labelled
from engine.logistic import fit_logistic

FEWEST_PER_LABEL = 10


def fit_khicl(recipe: Recipe, examples: Sequence[PostExample], context: Context) -> KhiclModel:
    """Fits a new model.

    Rows marked `dev` choose the epoch and calibrate. With none, a tenth of the groups do.
    """
    examples = list(compress(examples, few_per_group(examples, recipe)))
    require_both_labels(examples, FEWEST_PER_LABEL)
    recipe = recipe.changed(graph=context.graph.base)
    posts = [example.case for example in examples]
    everything = Labelled(examples, encode_posts(posts, recipe.settings, context))
    reports = ~everything.viral
    require_both_labels(everything.where(reports).examples, FEWEST_PER_LABEL)
    torch.manual_seed(recipe.seed)
    model = KhiclModel(recipe.settings, recipe.dropout)
    marked = np.array([example.split == "dev" for example in examples])
    held_out = (
        marked if marked.any() else np.array([zlib.crc32(e.group.encode()) % 10 == 0 for e in examples])
    )
    if held_out[reports].all():
        raise FactloupeError("Every labelled row is held out for choosing the model. Mark some as `train`.")

    standardise(model, everything.where(~held_out).features)
    descend(
        model,
        everything.where(reports & ~held_out),
        everything.where(reports & held_out),
        recipe,
        context.progress,
    )
    if model.tuned is not None:
        everything = Labelled(examples, model.encode(posts, context))
    if recipe.network_share < 1:
        _add_direct_terms(model, everything, held_out, ~marked, recipe)
    return model


def _add_direct_terms(
    model: KhiclModel,
    everything: Labelled,
    held_out: NDArray[np.bool_],
    trainable: NDArray[np.bool_],
    recipe: Recipe,
) -> None:
    network, share = model.network, recipe.network_share
    for weight in (
        network.inconsistency.weight,
        network.consistency.weight,
        network.pairs.weight,
        network.bias,
    ):
        weight.mul_(share)
    tensors = model.direct_tensors(everything.features)
    inputs = tensors[0].cpu().numpy()
    blocks = logits_of(model, everything.features)

    def fit_on(rows: NDArray[np.bool_]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Fits the viral shift and the wording, and returns the direct weights and every row's logit."""
        reports = rows & ~everything.viral
        part = everything.where(reports)
        c = penalties(model, recipe.text_c / len(part), recipe.picture_c / len(part), bias=10)
        weights = part.weights(recipe.balanced, recipe.pictureless)
        direct = fit_logistic(inputs[reports], part.truth, weights, c) * (1 - share)
        direct[-1] += recipe.prior
        fit_viral(model, everything.where(rows), direct)
        shifts = network.viral(*tensors).sum(1).cpu().numpy()
        logits = inputs @ direct + shifts
        fit_wording(model, everything.where(rows), logits[rows], recipe.wording_c)
        return direct, logits + blocks

    factor, offset = 1.0, 0.0
    if held_out.any():
        factor, offset = calibrate_wording(model, everything.where(held_out), fit_on(~held_out)[1][held_out])
    add_direct(model, fit_on(trainable)[0])
    model.wording.weights *= factor
    model.wording.offset += offset


def few_per_group(examples: Sequence[PostExample], recipe: Recipe) -> list[bool]:
    """Which examples to use: of a picture posted a thousand times, only the first few."""
    counts: Counter[str] = Counter()
    kept = []
    for example in examples:
        counts[example.group] += 1
        kept.append(recipe.per_group is None or counts[example.group] <= recipe.per_group)
    return kept


def require_both_labels(examples: Sequence[PostExample], fewest: int) -> None:
    counts = Counter(example.label for example in examples)
    if min(counts["rumor"], counts["non-rumor"]) < fewest:
        raise FactloupeError(
            f"Training needs at least {fewest} of each label. There are {counts['rumor']} rumors "
            f"and {counts['non-rumor']} non-rumors."
        )
