"""The frozen entailment model: reads an excerpt with its claim, and gives what the head weighs."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.deberta import NLI, LayerOutput, entailment_model, run_layers
from engine.backbones.device import fast_arithmetic

MAX_TOKENS = 384
CLAIM_LAYER = 10
WIDTH = 3 + 2 * 768


def encode(premise: str, claim: str) -> Any:
    """`[CLS] premise [SEP] claim [SEP]`, with offsets into each text.

    Cut here if need be: asking the shared tokenizer to truncate would set that for other threads too.
    """
    encoding = hub.tokenizer(NLI)(premise, claim, return_offsets_mapping=True, split_special_tokens=True)
    if len(encoding["input_ids"]) <= MAX_TOKENS:
        return encoding
    length = max(len(premise), len(claim)) * 9 // 10
    return encode(premise[:length], claim[:length])


def claim_mask(encoding: Any) -> Tensor:
    return torch.tensor([side == 1 for side in encoding.sequence_ids()], dtype=torch.float)


def readings(texts: Sequence[tuple[str, str]]) -> list[Tensor]:
    """`features` for each premise and claim."""

    def compute(unread: list[tuple[str, str]]) -> list[Tensor]:
        model, encodings = entailment_model(), [encode(*each) for each in unread]
        found: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, (ids, mask) in padded_batches([each["input_ids"] for each in encodings]):
                in_claim = torch.nn.utils.rnn.pad_sequence([claim_mask(encodings[at]) for at in places], True)
                rows = features(model, run_layers(model.deberta, ids, mask), in_claim)
                found |= {place: row.clone() for place, row in zip(places, rows.cpu(), strict=True)}
        return [found[place] for place in range(len(unread))]

    return cached(f"reading {NLI} {CLAIM_LAYER}", texts, compute)


def features(model: Any, layers: Iterator[LayerOutput], in_claim: Tensor) -> Tensor:
    """The model's own three logits, its summary token, and the mean of the claim's tokens. (batch, WIDTH)"""
    states = [layer.states.float() for layer in layers]
    shares = in_claim.to(states[0].device) / in_claim.sum(-1, keepdim=True).clamp(min=1).to(states[0].device)
    claim = (states[CLAIM_LAYER] * shares[..., None]).sum(1)
    return torch.cat([model.classifier(model.pooler(states[-1])).float(), states[-1][:, 0], claim], dim=1)
