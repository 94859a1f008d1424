"""The frozen lower layers of the backbone: a vector for each token of a sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from engine.backbones import hub
from engine.backbones.batches import padded_batches
from engine.backbones.cache import cached
from engine.backbones.device import fast_arithmetic
from engine.backbones.pinned import Backbone
from engine.claims.sentences import Sentence
from engine.claims.settings import DetectorSettings

MAX_TOKENS = 512


def token_ids(texts: Sequence[str], backbone: Backbone) -> list[list[int]]:
    whole = hub.tokenizer(backbone)(list(texts), split_special_tokens=True)["input_ids"]
    return [row[:-1][: MAX_TOKENS - 1] + row[-1:] for row in whole]


def token_spans(sentence: Sentence, backbone: Backbone) -> list[tuple[int, int]]:
    """Where each token is in the user's text. The opening and the closing token are empty."""
    encoded = hub.tokenizer(backbone)(sentence.text, return_offsets_mapping=True, split_special_tokens=True)
    return [
        (sentence.origins[start][0], sentence.origins[end - 1][1]) if end > start else (0, 0)
        for start, end in encoded["offset_mapping"][:MAX_TOKENS]
    ]


def apply_layers(layers: Sequence[nn.Module], states: Tensor, mask: Tensor) -> Tensor:
    """Passes (sentences, tokens, width) through BERT layers. `mask` is false at the padding."""
    hidden = torch.where(mask.bool(), 0.0, -torch.inf)[:, None, None]
    for layer in layers:
        states = layer(states, hidden)
    return states


def frozen_states(texts: Sequence[str], settings: DetectorSettings) -> list[Tensor]:
    """(tokens, width) for each text, in half precision. Training and scoring both start from these."""

    def compute(unseen: list[str]) -> list[Tensor]:
        model, ids = hub.model(settings.backbone), token_ids(unseen, settings.backbone)
        layers = model.encoder.layer[: settings.frozen_layers]
        states: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, batch in padded_batches(ids):
                rows = apply_layers(layers, model.embeddings(batch.ids), batch.mask).half().cpu()
                states |= {at: row[: len(ids[at])].clone() for at, row in zip(places, rows, strict=True)}
        return [states[place] for place in range(len(unseen))]

    return cached(f"states {settings.backbone.at_layer(settings.frozen_layers).key}", texts, compute)
