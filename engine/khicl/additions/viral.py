"""A second set of weights for posts that pass on a striking picture.

What marks an unverified report, the tone of breaking news, marks a real photo among such posts. So the
more a post looks like one, the more the direct terms give way to weights that judge the picture alone.
"""

import torch
from torch import Tensor, nn

STEEPNESS = 2.0
HALFWAY = 1.0
"""The likeness at which both sets of weights count alike. Above zero, as a mistake costs most on news."""


class Viral(nn.Module):
    """Both vectors weigh `Network.direct_inputs`."""

    gate: Tensor
    shift: Tensor
    """What is added to the direct weights for a post that surely is viral."""
    trusted: Tensor
    """Whether a desk's own labels have shown how to judge such posts."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("gate", torch.zeros(width))
        self.register_buffer("shift", torch.zeros(width))
        self.register_buffer("trusted", torch.tensor(False))

    def likeness(self, inputs: Tensor, has_picture: Tensor) -> Tensor:
        """Log-odds that each post is of the viral kind."""
        return torch.where(has_picture, inputs @ self.gate, -torch.inf)

    def forward(self, inputs: Tensor, has_picture: Tensor) -> Tensor:
        """What each of the inputs adds to the logit."""
        share = torch.sigmoid(STEEPNESS * (self.likeness(inputs, has_picture) - HALFWAY))
        return share[:, None] * self.shift * inputs
