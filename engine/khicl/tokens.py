"""The text backbone: a vector for each token of a post."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from more_itertools import last
from torch import Tensor
from transformers import PreTrainedModel

from engine.backbones import hub
from engine.backbones.batches import padded, padded_batches
from engine.backbones.cache import cached
from engine.backbones.deberta import run_layers
from engine.backbones.device import fast_arithmetic
from engine.backbones.pinned import NLI, Backbone
from engine.khicl.text import clean_text

MAX_TOKENS = 128


@dataclass(frozen=True)
class Tokens:
    ids: tuple[int, ...]
    """With the backbone's opening and closing token."""
    offsets: tuple[tuple[int, int], ...]
    """Of each token between those two, in the text as the user gave it."""
    cut_short: bool


def tokenise(text: str, backbone: Backbone) -> Tokens:
    cleaned = clean_text(text)
    # Cut here, not by the tokenizer: its truncation setting is shared between threads.
    encoded = hub.tokenizer(backbone)(cleaned.text, return_offsets_mapping=True, split_special_tokens=True)
    opening, *ids, closing = encoded["input_ids"]
    offsets = encoded["offset_mapping"][1:-1][:MAX_TOKENS]
    return Tokens(
        ids=(opening, *ids[:MAX_TOKENS], closing),
        offsets=tuple(cleaned.origin(start, end) for start, end in offsets),
        cut_short=len(ids) > MAX_TOKENS,
    )


def encode_tokens(encoder: PreTrainedModel, texts: Sequence[Tokens]) -> list[Tensor]:
    """Runs the encoder, and returns (tokens, width) for each text."""
    return list(map(_of_words, encoder(*padded([text.ids for text in texts]))[0], texts))


def _of_words(states: Tensor, text: Tokens) -> Tensor:
    """The states without the padding, and the opening and closing tokens, which are no word's."""
    return states[1 : len(text.ids) - 1]


def frozen_vectors(texts: Sequence[Tokens], backbone: Backbone) -> list[Tensor]:
    by_key = {str(text.ids): text for text in texts}

    def compute(keys: list[str]) -> list[Tensor]:
        encoder, uncached = hub.text_encoder(backbone), [by_key[key] for key in keys]
        vectors: dict[int, Tensor] = {}
        with torch.no_grad(), fast_arithmetic():
            for places, (ids, mask) in padded_batches([text.ids for text in uncached]):
                states = (
                    last(run_layers(encoder, ids, mask)).states
                    if backbone.name == NLI.name
                    else encoder(ids, mask)[0]
                )
                for place, row in zip(places, states.half().cpu(), strict=True):
                    vectors[place] = _of_words(row, uncached[place]).clone()
        return [vectors[place] for place in range(len(keys))]

    return cached(f"tokens {backbone.key}", [str(text.ids) for text in texts], compute)


def aligned_vectors(texts: Sequence[str], tokens: Sequence[Tokens], backbone: Backbone) -> list[Tensor]:
    """For each of `tokens`, the mean of another backbone's vectors for the same characters."""
    others = [tokenise(text, backbone) for text in texts]
    aligned = []
    for own, other, vectors in zip(tokens, others, frozen_vectors(others, backbone), strict=True):
        mine, theirs = torch.tensor(own.offsets).view(-1, 1, 2), torch.tensor(other.offsets).view(1, -1, 2)
        overlap = (mine[..., 0] < theirs[..., 1]) & (theirs[..., 0] < mine[..., 1])
        aligned.append((overlap / overlap.sum(1, keepdim=True).clamp(min=1) @ vectors.float()).half())
    return aligned
