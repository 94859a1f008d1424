"""Captum's integrated gradients, and the step from a model's tokens to a reader's words."""

from collections.abc import Callable, Sequence

import regex
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from engine.attribution.records import Completeness, WordWeight

# Chinese is written without spaces, so each of its characters stands alone.
_WORD = regex.compile(r"\p{Han}|[#@]?[\w--\p{Han}]+(?:['’.,-][\w--\p{Han}]+)*|[^\w\s]+", regex.VERSION1)


def integrate(
    score: Callable[..., Tensor],
    inputs: tuple[Tensor, ...],
    baselines: tuple[Tensor, ...],
    steps: Sequence[int] = (8, 24),
) -> tuple[tuple[Tensor, ...], Completeness]:
    """Attributions shaped like `inputs`, with the first number of `steps` that is accurate enough.

    Each input has a batch of one, and `score` gives one number per row of a batch. The inputs are
    embeddings, passed as arguments: a hook on a shared model would change other users' scores.
    """
    with torch.no_grad():
        difference = float(score(*inputs) - score(*baselines))
    method = IntegratedGradients(score)
    for count in steps:
        attributions = method.attribute(inputs, baselines, n_steps=count, internal_batch_size=16)
        total = sum(float(part.detach().sum()) for part in attributions)
        completeness = Completeness(difference=difference, missed=total - difference)
        if completeness.acceptable:
            break
    return tuple(part.detach().float().cpu() for part in attributions), completeness


def word_weights(
    text: str, offsets: Sequence[Sequence[int]], weights: Sequence[float]
) -> tuple[WordWeight, ...]:
    """Adds up tokens' weights by the whole word that each ends in. Unread words are left out."""
    read = text[: max((end for _, end in offsets), default=0) + 100]
    word_at = {at: word.span() for word in _WORD.finditer(read) for at in range(*word.span())}
    totals: dict[tuple[int, int], float] = {}
    for (start, end), weight in zip(offsets, weights, strict=True):
        if end > start and (word := word_at.get(end - 1)):
            totals[word] = totals.get(word, 0.0) + weight
    return tuple(
        WordWeight(start=start, end=end, weight=total) for (start, end), total in sorted(totals.items())
    )
