"""DeBERTa's forward pass over Transformers' own modules, without the work that never changes.

Transformers projects all 512 relative positions in every layer on every call, and scores each token
against all of them. For one short pair that is most of the time. A test holds the two passes equal.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedModel


class LayerOutput(NamedTuple):
    states: Tensor  # (batch, tokens, width)
    attention: Tensor  # (batch, heads, tokens, tokens)


def run_layers(model: PreTrainedModel, ids: Tensor, mask: Tensor) -> Iterator[LayerOutput]:
    """What each layer of a `DebertaV2Model` makes of the tokens. Gradients flow through it.

    The attention that a token receives is scaled by `mask`: 0 for padding, and between 0 and 1 to fade it.
    """
    states = model.embeddings(input_ids=ids, mask=mask > 0)
    heads = model.config.num_attention_heads
    rows = model.encoder.get_rel_pos(states)[0] + model.config.position_buckets  # (tokens, tokens)
    rows = rows.clamp(0, 2 * model.config.position_buckets - 1)
    used = slice(int(rows.min()), int(rows.max()) + 1)
    index = (rows - used.start).expand(len(states), heads, -1, -1)
    fading = mask.float().log()[:, None, None]

    for layer, (position_queries, position_keys) in zip(model.encoder.layer, _positions(model), strict=True):
        own = layer.attention.self
        queries, keys, values = (
            _by_head(project(states), heads) for project in (own.query_proj, own.key_proj, own.value_proj)
        )
        scores = (
            queries @ keys.mT
            + (queries @ position_keys[:, used].mT).gather(-1, index)
            + (keys @ position_queries[:, used].mT).gather(-1, index.mT).mT
        )
        attention = (scores.float() / (3 * keys.shape[-1]) ** 0.5 + fading).softmax(-1)
        mixed = layer.attention.output((attention @ values).transpose(1, 2).flatten(2), states)
        states = layer.output(layer.intermediate(mixed), mixed)
        yield LayerOutput(states, attention)


@lru_cache(maxsize=4)
def _positions(model: PreTrainedModel) -> list[tuple[Tensor, Tensor]]:
    """Each layer's queries and keys for the relative positions: (heads, positions, head width)."""
    heads = model.config.num_attention_heads
    # Kept for later calls, in whatever precision they run.
    with torch.autocast(model.device.type, enabled=False):
        table = model.encoder.get_rel_embedding()
        return [
            (_by_head(own.query_proj(table), heads), _by_head(own.key_proj(table), heads))
            for own in (layer.attention.self for layer in model.encoder.layer)
        ]


def _by_head(vectors: Tensor, heads: int) -> Tensor:
    return vectors.unflatten(-1, (heads, -1)).transpose(-3, -2)
