"""The text backbone: a vector for each token of a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from more_itertools import chunked
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine import hub
from engine.cache import remembered
from engine.device import batch_size, fast_arithmetic
from engine.khicl.text import read
from engine.twins import twin_of

MAX_TOKENS = 128


@dataclass(frozen=True)
class Tokens:
    ids: tuple[int, ...]
    """With the backbone's opening and closing token."""
    offsets: tuple[tuple[int, int], ...]
    """Of each token between those two, in the text as the user gave it."""
    cut_short: bool


def tokenise(text: str, name: str) -> Tokens:
    reading = read(text)
    # Cut here, not by the tokenizer: its truncation setting is shared between threads.
    encoded = hub.tokenizer(name)(reading.text, return_offsets_mapping=True, split_special_tokens=True)
    opening, *ids, closing = encoded["input_ids"]
    offsets = encoded["offset_mapping"][1:-1][:MAX_TOKENS]
    return Tokens(
        ids=(opening, *ids[:MAX_TOKENS], closing),
        offsets=tuple(reading.origin(start, end) for start, end in offsets),
        cut_short=len(ids) > MAX_TOKENS,
    )


@cache
def text_backbone(name: str, layers: int) -> Any:
    """Its first `layers` layers. The middle of an encoder carries over to new events better than its top."""
    # An entailment model is loaded as FACTIFY loads it, so that both engines share one copy.
    shared = hub.backbone(name, "AutoModelForSequenceClassification") if "nli" in name else hub.backbone(name)
    encoder = twin_of(shared.base_model)
    encoder.encoder.layer = encoder.encoder.layer[:layers]
    encoder.config.num_hidden_layers = len(encoder.encoder.layer)
    return encoder


def encode_tokens(encoder: Any, texts: Sequence[Tokens]) -> list[Tensor]:
    """(tokens, width) for each text. The opening and closing tokens are left out: they are no word's."""
    ids = pad_sequence([torch.tensor(text.ids) for text in texts], batch_first=True)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(text.ids) for text in texts])[:, None]
    states = encoder(input_ids=ids.to(encoder.device), attention_mask=mask.to(encoder.device).long())[0]
    return [state[1 : len(text.ids) - 1] for state, text in zip(states, texts, strict=True)]


def frozen_vectors(texts: Sequence[Tokens], name: str, layers: int) -> list[Tensor]:
    by_key = {str(text.ids): text for text in texts}

    def compute(keys: list[str]) -> list[Tensor]:
        vectors: dict[str, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for batch in chunked(sorted(keys, key=lambda key: len(by_key[key].ids)), batch_size(32)):
                states = encode_tokens(text_backbone(name, layers), [by_key[key] for key in batch])
                vectors |= {key: state.half().cpu() for key, state in zip(batch, states, strict=True)}
        return [vectors[key] for key in keys]

    return remembered(f"tokens {name} {layers}", [str(text.ids) for text in texts], compute)
