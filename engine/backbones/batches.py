"""Groups texts of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine.backbones.device import device

TOKENS = {"cpu": 320, "mps": 4096, "cuda": 16384}
"""In one batch. A processor is at full speed with few, and more would only add padding."""


class Padded(NamedTuple):
    ids: Tensor  # (texts, tokens)
    mask: Tensor


def padded(texts: Sequence[Sequence[int]]) -> Padded:
    ids = [torch.tensor(text) for text in texts]
    mask = pad_sequence([torch.ones_like(text) for text in ids], batch_first=True)
    return Padded(pad_sequence(ids, batch_first=True).to(device()), mask.to(device()))


def padded_batches(texts: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Padded]]:
    """Each batch, with its places in `texts`."""
    waiting = sorted(range(len(texts)), key=lambda place: -len(texts[place]))
    while waiting:
        count = max(1, TOKENS[device().type] // len(texts[waiting[0]]))
        places, waiting = waiting[:count], waiting[count:]
        yield places, padded([texts[place] for place in places])
