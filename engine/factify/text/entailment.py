"""The frozen entailment model: reads an excerpt with its claim, and gives what the head weighs."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from transformers import BatchEncoding, PreTrainedModel

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.deberta import LayerOutput, run_layers
from engine.backbones.device import fast_arithmetic
from engine.backbones.pinned import NLI, Backbone

MAX_TOKENS = 384
ENTAILMENT = NLI.at_layer(11)
"""The layer is the one from which the claim's tokens are read."""
WIDTH = 3 + 2 * 768


def tokenise(premise: str, claim: str, backbone: Backbone) -> BatchEncoding:
    """`[CLS] premise [SEP] claim [SEP]`, with offsets into each text.

    Cut here if need be: asking the shared tokenizer to truncate would set that for other threads too.
    """
    encoding = hub.tokenizer(backbone)(premise, claim, return_offsets_mapping=True, split_special_tokens=True)
    if len(encoding["input_ids"]) <= MAX_TOKENS:
        return encoding
    length = max(len(premise), len(claim)) * 9 // 10
    return tokenise(premise[:length], claim[:length], backbone)


def claim_mask(encoding: BatchEncoding) -> Tensor:
    return torch.tensor([side == 1 for side in encoding.sequence_ids()], dtype=torch.float)


def encode_pairs(texts: Sequence[tuple[str, str]], backbone: Backbone) -> list[Tensor]:
    """`features` for each premise and claim."""

    def compute(uncached: list[tuple[str, str]]) -> list[Tensor]:
        model, encodings = hub.classifier(backbone), [tokenise(*each, backbone) for each in uncached]
        found: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, (ids, mask) in padded_batches([each["input_ids"] for each in encodings]):
                in_claim = torch.nn.utils.rnn.pad_sequence([claim_mask(encodings[at]) for at in places], True)
                rows = features(model, run_layers(model.deberta, ids, mask), in_claim, backbone.layer)
                found |= {place: row.clone() for place, row in zip(places, rows.cpu(), strict=True)}
        return [found[place] for place in range(len(uncached))]

    return cached(f"pair {backbone.key}", texts, compute)


def features(
    model: PreTrainedModel, layers: Iterator[LayerOutput], in_claim: Tensor, claim_layer: int | None
) -> Tensor:
    """The model's own three logits, its summary token, and the mean of the claim's tokens. (batch, WIDTH)"""
    states = [layer.states.float() for layer in layers]
    shares = in_claim.to(states[0].device) / in_claim.sum(-1, keepdim=True).clamp(min=1).to(states[0].device)
    claim = (states[(claim_layer or len(states)) - 1] * shares[..., None]).sum(1)
    return torch.cat([model.classifier(model.pooler(states[-1])).float(), states[-1][:, 0], claim], dim=1)
