"""The cross-modal fusion layer (section 3.2)."""

import torch
from torch import Tensor, nn


class Pool(nn.Module):
    """Eq. 4: the average of a sequence through a linear layer. A missing modality gives zeros."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, width)

    def forward(self, sequence: Tensor, mask: Tensor) -> Tensor:
        return self.project(masked_mean(sequence, mask)) * mask.any(1, keepdim=True)


def masked_mean(sequence: Tensor, mask: Tensor) -> Tensor:
    """Averages over the positions that the mask keeps: (batch, length, width) to (batch, width)."""
    shares = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return (shares[:, None] @ sequence)[:, 0]


def compare(text: Tensor, text_aligned: Tensor, image: Tensor, image_aligned: Tensor) -> Tensor:
    """Eq. 5 and 6: the inconsistency, from what is particular to each modality."""
    text_own, image_own = text - text_aligned, image - image_aligned
    return torch.cat([text_own, text_own - image_own, image_own], -1)


def aggregate(text_aligned: Tensor, image_aligned: Tensor) -> Tensor:
    """Eq. 7: the consistency, from what the modalities share."""
    return torch.cat([text_aligned, text_aligned * image_aligned, image_aligned], -1)
