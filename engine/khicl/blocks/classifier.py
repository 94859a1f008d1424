"""The linear classifier of Eq. 16, one block at a time, so that its logit splits exactly."""

import torch
from torch import Tensor, nn


class Term(nn.Module):
    """A block's part of the logit, measured from the block's mean over the training posts.

    Without that centre a block that gave every post the same value would look as if it mattered.
    """

    centre: Tensor

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(shape))
        self.register_buffer("centre", torch.zeros(shape))

    def forward(self, block: Tensor) -> Tensor:
        return ((block - self.centre) * self.weight).sum(-1)

    @torch.no_grad()
    def recentre(self, mean: Tensor) -> Tensor:
        """Moves the centre to `mean`, and returns what the bias must gain to make up for it."""
        moved = self(mean).sum()
        self.centre.copy_(mean)
        return moved
