"""Trains the paper's blocks by gradient descent."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from more_itertools import chunked
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from engine.backbones.device import device
from engine.khicl.features import Features, PostBatch, collate
from engine.khicl.model import KhiclModel
from engine.khicl.network import Network
from engine.khicl.settings import DIRECT_BLOCKS, Recipe
from engine.khicl.tokens import encode_tokens
from engine.khicl.training.labelled import Labelled
from engine.records import Progress


def descend(model: KhiclModel, train: Labelled, dev: Labelled, recipe: Recipe, progress: Progress) -> None:
    """Leaves `model` with the weights of the epoch that ranks the dev posts best."""
    network = model.network
    recentre(network, _in_batches(model, train.features[:: max(len(train) // 256, 1)]))
    groups = [{"params": list(network.parameters()), "lr": recipe.learning_rate}]
    if model.tuned is not None:
        groups.append(
            {"params": list(model.tuned.requires_grad_().parameters()), "lr": recipe.backbone_learning_rate}
        )
    optimiser = torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(recipe.averaging))
    truth, weights = (
        torch.tensor(values, dtype=torch.float, device=device())
        for values in (train.truth, train.weights(recipe.balanced, recipe.pictureless))
    )
    random = np.random.default_rng(recipe.seed)
    best, kept = -1.0, model.state_dict()
    for epoch in range(recipe.epochs):
        model.train()
        batches = dealt(train.features, recipe.batch, random)
        for step, rows in enumerate(batches):
            progress("Training", (epoch + step / len(batches)) / recipe.epochs)
            batch = _drop_modalities(
                _batch(model, [train.features[row] for row in rows]), recipe.modality_dropout
            )
            logits = network(batch, (*model.settings.off, *DIRECT_BLOCKS)).logit
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(logits, truth[rows], weights[rows]).backward()
            optimiser.step()
            average.update_parameters(network)
        model.eval()
        model.network = average.module.eval()  # type: ignore[assignment]
        ranking = (
            roc_auc_score(dev.truth, logits_of(model, dev.features)) if len(set(dev.truth)) == 2 else epoch
        )
        if ranking > best:
            best, kept = ranking, copy.deepcopy(model.state_dict())
        model.network = network
    model.load_state_dict(kept)
    model.eval().requires_grad_(False)
    recentre(network, _in_batches(model, train.features))


@torch.no_grad()
def logits_of(model: KhiclModel, posts: Sequence[Features]) -> np.ndarray:
    """The posts' logits without the wording term."""
    parts = [model.network(batch, model.settings.off).logit for batch in _in_batches(model, posts)]
    return torch.cat(parts).cpu().numpy()


@torch.no_grad()
def recentre(network: Network, batches: Iterable[PostBatch]) -> None:
    """Centres each of the paper's blocks on its mean over the posts, and folds that into the bias."""
    inconsistency, consistency, pairs, present = [], [], [], []
    for batch in batches:
        trace = network(batch)
        inconsistency.append(trace.blocks["inconsistency"])
        consistency.append(trace.blocks["consistency"])
        pairs.append((trace.attention.shares[..., None] * batch.pairs).sum(3, keepdim=True))
        present.append(batch.pair_mask.any(3, keepdim=True)[..., None])
    network.bias.add_(network.inconsistency.recentre(torch.cat(inconsistency).mean(0)))
    network.bias.add_(network.consistency.recentre(torch.cat(consistency).mean(0)))
    network.bias.add_(
        network.pairs.recentre(torch.cat(pairs).sum(0) / torch.cat(present).sum(0).clamp(min=1))
    )


def _in_batches(model: KhiclModel, posts: Sequence[Features]) -> Iterator[PostBatch]:
    return (_batch(model, chunk) for chunk in chunked(posts, 64))


def _batch(model: KhiclModel, posts: Sequence[Features]) -> PostBatch:
    if model.tuned is not None:
        vectors = encode_tokens(model.tuned, [post.tokens for post in posts])
        posts = [
            replace(post, vectors=torch.cat([own, post.vectors[:, own.shape[1] :].to(own)], 1))
            for post, own in zip(posts, vectors, strict=True)
        ]
    return collate(posts, model.settings)


def dealt(posts: Sequence[Features], size: int, random: np.random.Generator) -> list[list[int]]:
    """Deals the posts into batches.

    In random order, each of texts about as long, so that little is spent on padding.
    """
    lengths = np.array([len(post.vectors) for post in posts]) * random.uniform(0.6, 1.4, len(posts))
    batches = list(chunked(np.argsort(lengths).tolist(), size))
    return [batches[number] for number in random.permutation(len(batches))]


def _drop_modalities(batch: PostBatch, chance: float) -> PostBatch:
    """Hides some posts' picture and fewer posts' text, with the entity pairs that depend on them."""
    draw: Tensor = torch.rand(len(batch.tokens), device=batch.tokens.device)
    picture, text = draw >= chance, draw <= 1 - chance / 3
    sets = torch.stack([text, text & picture, picture], 1)
    return batch._replace(
        token_mask=batch.token_mask & text[:, None],
        has_picture=batch.has_picture & picture,
        pair_mask=batch.pair_mask & sets[..., None, None],
    )
