"""Trains a mismatch model.

The entity pairs, Compare and Aggregate each learn the task alone, so that none leans on SigLIP's likeness.
Their weights in the sum are then fitted on events that they did not see.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from more_itertools import chunked
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.backbones.device import device
from engine.khicl.features import Features
from engine.khicl.network import Trace
from engine.khicl.settings import PAIR_WIDTH
from engine.khicl.training.descent import dealt, recentre
from engine.logistic import fit_logistic
from engine.mismatch.examples import SHARES, MismatchExample
from engine.mismatch.features import Encoded
from engine.mismatch.model import MismatchModel
from engine.mismatch.settings import MismatchRecipe

PARTS = ("inconsistency", "consistency", "pairs")


@dataclass(frozen=True)
class Trained:
    model: MismatchModel
    held_out: list[MismatchExample]
    parts: NDArray[np.float64]
    """For those, by networks that saw neither their text's event nor their picture's. (examples, `PARTS`)"""
    logits: NDArray[np.float64]


def fit_mismatch(
    recipe: MismatchRecipe, examples: Sequence[MismatchExample], encoded: Sequence[Encoded]
) -> Trained:
    """`encoded` are the examples' posts, under the recipe's settings."""
    rows: list[int] = []
    parts = []
    for fold in range(recipe.folds):
        others = [at for at, example in enumerate(examples) if fold not in example.folds]
        model = _descend(recipe, [examples[at] for at in others], [encoded[at].features for at in others])
        own = [at for at, example in enumerate(examples) if example.folds == (fold, fold)]
        rows += own
        parts += [_parts(model.trace([encoded[at].features for at in chunk])) for chunk in chunked(own, 64)]
    model = _descend(recipe, examples, [each.features for each in encoded])
    held_out, alone = [examples[at] for at in rows], torch.cat(parts).cpu().double().numpy()
    logits = _join(model, held_out, [encoded[at] for at in rows], alone)
    fitting = logits[[example.kind == "own" for example in held_out]]
    warn_from = float(expit(np.quantile(fitting, 1 - recipe.false_warnings)))
    model.settings = recipe.settings.model_copy(update={"warn_from": warn_from})
    return Trained(model, held_out, alone, logits)


def _targets(examples: Sequence[MismatchExample]) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Which are mismatches, and weights with a mean of 1."""
    counts = Counter(example.kind for example in examples)
    weights = np.array([SHARES[example.kind] / counts[example.kind] for example in examples])
    return np.array([example.kind != "own" for example in examples]), weights / weights.mean()


def _parts(trace: Trace) -> Tensor:
    return torch.stack(
        [trace.terms["inconsistency"], trace.terms["consistency"], trace.pair_terms.sum((1, 2, 3))], 1
    )


def _descend(
    recipe: MismatchRecipe, examples: Sequence[MismatchExample], posts: Sequence[Features]
) -> MismatchModel:
    torch.manual_seed(recipe.seed)
    model = MismatchModel(recipe.settings, recipe.dropout)
    _standardise(model, posts)
    network, offsets = model.network, torch.zeros(len(PARTS), device=device(), requires_grad=True)
    own_rates = {
        network.signed_attention.query.bias: recipe.query_learning_rate,
        network.pairs.weight: recipe.pair_learning_rate,
        offsets: recipe.pair_learning_rate,
    }
    groups = [{"params": [each], "lr": rate, "weight_decay": 0} for each, rate in own_rates.items()]
    groups.append({"params": [each for each in network.parameters() if each not in own_rates]})
    optimiser = torch.optim.AdamW(groups, recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True)
    random = np.random.default_rng(recipe.seed)
    batches = [rows for _ in range(recipe.epochs) for rows in dealt(posts, recipe.batch, random)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    truth, weights = (offsets.new_tensor(values)[:, None] for values in _targets(examples))
    model.train()
    for rows in batches:
        logits = _parts(model.trace([posts[row] for row in rows])) + offsets
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(logits, truth[rows].expand_as(logits), weights[rows]).backward()
        optimiser.step()
        schedule.step()
    model.eval().requires_grad_(False)
    sample = random.choice(len(posts), min(len(posts), 1024), p=_targets(examples)[1] / len(posts))
    recentre(network, (model.batch([posts[row] for row in rows]) for rows in chunked(sample, 64)))
    return model


@torch.no_grad()
def _standardise(model: MismatchModel, posts: Sequence[Features]) -> None:
    """Each fact of a key gets a variance of 1, and so do its path's numbers together."""
    keys = torch.from_numpy(
        np.stack([pair.vector for post in posts for pair in post.selection.pairs.values()])
    )
    model.key_centre.copy_(keys.mean(0))
    model.key_spread.copy_(keys.std(0).clamp(min=0.01))
    model.key_spread[:PAIR_WIDTH] *= PAIR_WIDTH**0.5
    tokens = torch.cat([post.vectors for post in posts[:: max(len(posts) // 512, 1)]]).float()
    model.network.text.centre.copy_(tokens.mean(0))
    model.network.text_spread.copy_(tokens.std(0).clamp(min=1e-3))


@torch.no_grad()
def _join(
    model: MismatchModel,
    examples: Sequence[MismatchExample],
    encoded: Sequence[Encoded],
    parts: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Weighs the parts and the likeness, and returns the logits. A part that counts backwards is dropped."""
    truth, weights = _targets(examples)
    likeness = torch.stack([each.likeness for each in encoded]).double().numpy()
    centre, spread = np.average(likeness, 0, weights), likeness.std(0) + 1e-6
    inputs = np.column_stack([parts, (likeness - centre) / spread, np.ones(len(truth))])
    c = np.ones(inputs.shape[1])
    while (
        backwards := np.flatnonzero((found := fit_logistic(inputs, truth, weights, c))[: len(PARTS)] < 0)
    ).size:
        c[backwards] = 0
    for name, factor in zip(PARTS, found, strict=False):
        getattr(model.network, name).weight.mul_(factor)
    model.likeness.centre.copy_(torch.from_numpy(centre))
    model.likeness.weight.copy_(torch.from_numpy(found[len(PARTS) : -1] / spread))
    model.network.bias.fill_(found[-1])
    return inputs @ found
