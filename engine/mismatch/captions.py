"""The text half of SigLIP, whose vectors lie in one space with those of its pictures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from more_itertools import chunked
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones import hub
from engine.backbones.cache import cached
from engine.backbones.device import batch_size, device, fast_arithmetic
from engine.backbones.pinned import Backbone
from engine.entities.prose import to_prose

LENGTH = 64
"""SigLIP was trained on texts padded to this length, and reads the last position."""


class Caption(NamedTuple):
    tokens: Tensor  # (tokens, width), without the padding
    pooled: Tensor  # (width,), of unit length


def as_caption(text: str) -> str:
    """A post's words as SigLIP met them: in lower case, without links or handles, hashtags spelled out."""
    return " ".join(re.sub(r"[^\w\s]|_", " ", re.sub(r"['’]", "", to_prose(text).text.lower())).split())


def token_ids(caption: str, backbone: Backbone) -> list[int]:
    """Cut to what SigLIP reads, and closed by its end token."""
    *ids, closing = hub.tokenizer(backbone)(caption)["input_ids"]
    return [*ids[: LENGTH - 1], closing]


def encode_captions(captions: Sequence[str], backbone: Backbone) -> list[Caption]:
    def compute(unread: list[str]) -> list[tuple[Tensor, Tensor]]:
        encoder, found = hub.model(backbone, "SiglipTextModel"), []
        for chunk in chunked(unread, batch_size(8)):
            rows = [token_ids(caption, backbone) for caption in chunk]
            ids = torch.tensor([row + row[-1:] * (LENGTH - len(row)) for row in rows], device=device())
            with torch.no_grad(), fast_arithmetic():
                output = encoder(input_ids=ids)
            states, pooled = (
                output.last_hidden_state.half().cpu(),
                normalize(output.pooler_output.float()).cpu(),
            )
            found += [(states[at, : len(row)].clone(), pooled[at].clone()) for at, row in enumerate(rows)]
        return found

    return [Caption(*each) for each in cached(f"caption {backbone.key}", captions, compute)]
