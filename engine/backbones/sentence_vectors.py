"""Encodes whole texts with a Sentence-BERT backbone."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.device import fast_arithmetic
from engine.backbones.pinned import MINILM, Backbone

MAX_TOKENS = 256


def encode_sentences(texts: Sequence[str], backbone: Backbone = MINILM) -> Tensor:
    """The mean of each text's tokens, at unit length. (texts, width)"""

    def compute(uncached: list[str]) -> list[Tensor]:
        whole = hub.tokenizer(backbone)(uncached, split_special_tokens=True)["input_ids"]
        ids = [row[:-1][: MAX_TOKENS - 1] + row[-1:] for row in whole]
        vectors: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, batch in padded_batches(ids):
                states = hub.text_encoder(backbone)(*batch).last_hidden_state.float()
                sums = (states * batch.mask[..., None]).sum(1).cpu()
                vectors |= {place: row / row.norm() for place, row in zip(places, sums, strict=True)}
        return [vectors[place] for place in range(len(uncached))]

    return torch.stack(cached(f"sentence {backbone.key}", texts, compute))
