"""The trainable layers on top of the two backbones (section 3.1)."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor, nn

_switching = threading.Lock()


@contextmanager
def _without_cudnn() -> Iterator[None]:
    """Switches cuDNN off for a block.

    cuDNN refuses to backpropagate through an LSTM in eval mode. Its switch is one for all threads.
    """
    with _switching, torch.backends.cudnn.flags(enabled=False):
        yield


class TextEncoder(nn.Module):
    """Eq. 1: a Bi-LSTM and a linear layer over the backbone's token vectors."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, width // 2, batch_first=True)
        self.back = nn.LSTM(inputs, width // 2, batch_first=True)
        self.project = nn.Linear(width, width)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Projects the backbone's vectors. (batch, length, inputs) to (batch, length, width)."""
        # Each text is reversed within its own length, so padding comes last in both directions and
        # reaches no real token. A packed sequence does the same several times slower on a CPU.
        place = torch.arange(tokens.shape[1], device=tokens.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - place, place)
        rows = torch.arange(len(tokens), device=tokens.device)[:, None]
        with _without_cudnn() if tokens.requires_grad and not self.training else nullcontext():
            ahead, back = self.ahead(tokens)[0], self.back(tokens[rows, mirrored])[0]
        return self.project(torch.cat([ahead, back[rows, mirrored]], -1))


class ImageEncoder(nn.Module):
    """Eq. 2: convolution, batch normalisation and ReLU over the backbone's grid."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.convolve = nn.Linear(inputs, width)  # A 1 x 1 convolution. The paper gives no size.
        self.normalise = nn.BatchNorm1d(width)

    def forward(self, patches: Tensor, present: Tensor) -> Tensor:
        """Projects the backbone's vectors.

        (batch, cells, inputs) to (batch, cells, width). Missing pictures are left at zero.
        """
        cells = patches.new_zeros(*patches.shape[:2], self.convolve.out_features)
        if present.any():
            seen = self.convolve(patches)[present]
            cells[present] = self.normalise(seen.flatten(0, 1)).relu().view_as(seen)
        return cells
