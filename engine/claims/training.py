"""Fine-tunes the adapters and the heads on labelled posts. No sentence needs a label of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import torch
from more_itertools import chunked, flatten
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.claims.encoder import frozen_states
from engine.claims.network import ClaimNetwork, pool
from engine.claims.sentences import sentences_of
from engine.claims.settings import HEADS, ClaimHead, DetectorSettings
from engine.records import Progress, Record, quietly


@dataclass(frozen=True)
class ClaimExample:
    text: str
    labels: Mapping[ClaimHead, bool]
    """A head that is not named learns nothing from this example."""
    weight: float = 1.0


class DetectorRecipe(Record):
    settings: DetectorSettings = DetectorSettings()
    epochs: int = 2
    batch: int = 48
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    warm_up: float = 0.06
    """The share of the steps over which the learning rate rises. It then falls to zero."""
    smoothing: float = 0.01
    """Each label is taken to be wrong this often."""
    seed: int = 0


def fit_network(
    examples: Sequence[ClaimExample], recipe: DetectorRecipe, progress: Progress = quietly
) -> ClaimNetwork:
    torch.manual_seed(recipe.seed)
    posts = _encoded(examples, recipe.settings, progress)
    network = ClaimNetwork(recipe.settings)
    sentences = list(flatten(states for _, states in posts))
    network.centre.copy_(torch.stack([states.float().mean(0) for states in sentences]).mean(0))

    trained = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, recipe.learning_rate, weight_decay=recipe.weight_decay)
    steps = recipe.epochs * ceil(len(posts) / recipe.batch)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (recipe.warm_up * steps), 1 - step / steps)
    )
    for _ in range(recipe.epochs):
        for places in chunked(torch.randperm(len(posts)).tolist(), recipe.batch):
            progress("Training", schedule.last_epoch / steps)
            optimiser.zero_grad()
            _loss(network, [posts[place] for place in places], recipe.smoothing).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            schedule.step()
    return network.requires_grad_(False)


def _encoded(
    examples: Sequence[ClaimExample], settings: DetectorSettings, progress: Progress
) -> list[tuple[ClaimExample, list[Tensor]]]:
    """Each example that has a sentence, with its sentences' frozen states."""
    posts: list[tuple[ClaimExample, list[Tensor]]] = []
    for chunk in chunked(examples, 1024):
        progress("Reading posts", len(posts) / len(examples))
        texts = [[sentence.text for sentence in sentences_of(example.text)] for example in chunk]
        states = iter(frozen_states(list(flatten(texts)), settings))
        posts += [(each, [next(states) for _ in own]) for each, own in zip(chunk, texts, strict=True) if own]
    return posts


def _loss(network: ClaimNetwork, posts: list[tuple[ClaimExample, list[Tensor]]], smoothing: float) -> Tensor:
    examples, states = zip(*posts, strict=True)
    by_sentence = network.heads(network.encode(list(flatten(states))))
    logits = torch.stack([pool(own) for own in by_sentence.split(list(map(len, states)))])
    truth = logits.new_tensor([[each.labels.get(head, False) for head in HEADS] for each in examples])
    weights = logits.new_tensor(
        [[each.weight * (head in each.labels) for head in HEADS] for each in examples]
    )
    return binary_cross_entropy_with_logits(logits, truth.clamp(smoothing, 1 - smoothing), weights)
