"""Attention over the nearest and the farthest entity pairs (section 3.3)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

# Eq. 14 divides by the distance, which is zero when text and picture name the same entity.
SMALLEST_DISTANCE = 0.05


class Attention(NamedTuple):
    """All are (batch, pair sets, nearest and farthest, k), and zero where there is no pair."""

    scores: Tensor
    """What the softmax is taken of."""
    signed: Tensor
    """Lambda: positive for the nearest pairs, negative for the farthest."""
    shares: Tensor
    """Each pair's part in its block once distance is weighed in. A block's shares sum to 1."""


class SignedAttention(nn.Module):
    """Eq. 14 and 15, with a learned projection from the post's features to the width of a pair's."""

    def __init__(self, inputs: int, pair_width: int, bias: bool = False) -> None:
        super().__init__()
        self.query = nn.Linear(inputs, pair_width, bias=bias)

    def forward(self, post: Tensor, pairs: Tensor, distances: Tensor, mask: Tensor) -> Attention:
        """Attends from the post to its entity pairs.

        `post` is (batch, inputs); `pairs` is (batch, pair sets, 2, k, pair width).
        """
        sign = post.new_tensor([[1.0], [-1.0]])
        scores = sign * torch.einsum("bw,bsekw->bsek", self.query(post), pairs) / pairs.shape[-1] ** 0.5
        strength = scores.masked_fill(~mask, -1e9).softmax(-1) * mask
        weighed = strength * distances.clamp(min=SMALLEST_DISTANCE) ** -sign
        return Attention(
            scores * mask, sign * strength, weighed / weighed.sum(-1, keepdim=True).clamp(min=1e-12)
        )
