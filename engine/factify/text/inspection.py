"""One pair inside the entailment model: its tokens, its attention, and the words that moved its score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import BatchEncoding, PreTrainedModel

from engine.attribution.gradients import integrate, word_weights
from engine.attribution.records import Completeness, WordWeight
from engine.backbones.deberta import LayerOutput, run_layers
from engine.backbones.device import device
from engine.backbones.pinned import Backbone
from engine.cases import Pair, SubLabel
from engine.factify.heads import log_odds
from engine.factify.text import entailment
from engine.factify.text.search import Search

STEPS = (12, 36)
HIDDEN = 1e-3
"""What is left of the attention to a word that is out of view."""


class Sighting(NamedTuple):
    """What the entailment model is shown in one pass."""

    premise: str
    hypothesis: str
    places: tuple[int, ...]
    """Those of the document's sentences that the premise holds."""


class _Token(NamedTuple):
    in_claim: bool
    end: int
    """In the claim or in the document."""


@dataclass(frozen=True)
class PairInspection:
    pair: Pair
    search: Search
    sightings: Sequence[Sighting]
    """The first is the one whose attention is shown."""
    logits: Callable[[Sequence[Tensor]], Tensor]
    """The pair's, from a batch of the entailment model's features for each sighting."""
    backbone: Backbone
    network: PreTrainedModel

    @cached_property
    def encodings(self) -> list[BatchEncoding]:
        return [entailment.tokenise(each.premise, each.hypothesis, self.backbone) for each in self.sightings]

    @cached_property
    def origins(self) -> list[_Token | None]:
        """For each token of all the sightings in turn. None for one that is not the user's."""
        return [
            token
            for each in zip(self.sightings, self.encodings, strict=True)
            for token in self._origins(*each)
        ]

    def tokens(self) -> list[str]:
        return [token.removeprefix("▁") or "␣" for token in self.encodings[0].tokens()]

    def attention(self) -> Tensor:
        """The entailment model's attention weights: (layers, heads, from, to)."""
        visible = torch.ones(1, len(self.tokens()), device=device())
        with torch.no_grad():
            return torch.cat([layer.attention for layer in self._layers(self.encodings[0], visible)]).cpu()

    def attributions(
        self, label: SubLabel, steps: tuple[int, ...] = STEPS
    ) -> tuple[list[float], Completeness]:
        """For each of `origins`: integrated gradients as the words come into view, with all else held still.

        The usual path, from the padding token's embedding, runs through inputs that DeBERTa reads
        erratically. Fading the attention that a word receives is smooth, and is nearer to deleting it.
        """
        is_word = torch.tensor([origin is not None for origin in self.origins], device=device())
        lengths = [len(each["input_ids"]) for each in self.encodings]

        def score(presence: Tensor) -> Tensor:
            masks = (HIDDEN ** ((1 - presence) * is_word)).split(lengths, dim=1)
            return log_odds(self.logits(list(map(self._features, self.encodings, masks))), label)

        present = torch.ones(1, len(is_word), device=device())
        (weights,), completeness = integrate(score, (present,), (present * 0,), steps)
        return weights[0].tolist(), completeness

    def words(self, weights: Sequence[float]) -> tuple[tuple[WordWeight, ...], tuple[WordWeight, ...]]:
        """Tokens' weights as those of whole words in the claim, and in the document."""

        def of(text: str, in_claim: bool) -> tuple[WordWeight, ...]:
            own = [
                ((token.end - 1, token.end), weight)
                for token, weight in zip(self.origins, weights, strict=True)
                if token and token.in_claim == in_claim
            ]
            return word_weights(text, [offsets for offsets, _ in own], [weight for _, weight in own])

        return of(self.pair.claim, True), of(self.pair.document, False)

    def _origins(self, sighting: Sighting, encoding: BatchEncoding) -> Iterator[_Token | None]:
        document, ends, position = self.search.document, dict[int, int](), len(sighting.premise)
        for at in sorted(sighting.places, reverse=True):
            position = sighting.premise.rindex(document.sentences[at], 0, position)
            ends |= {
                position + n: document.spans[at].start + n for n in range(1, len(document.sentences[at]) + 1)
            }
        for side, (_, end) in zip(encoding.sequence_ids(), encoding["offset_mapping"], strict=True):
            if side == 1 and sighting.hypothesis == self.search.claim:
                yield _Token(True, end)
            else:
                yield _Token(False, ends[end]) if side == 0 and end in ends else None

    def _features(self, encoding: BatchEncoding, mask: Tensor) -> Tensor:
        layers, in_claim = self._layers(encoding, mask), entailment.claim_mask(encoding)
        return entailment.features(self.network, layers, in_claim, self.backbone.layer).cpu()

    def _layers(self, encoding: BatchEncoding, mask: Tensor) -> Iterator[LayerOutput]:
        ids = torch.tensor(encoding["input_ids"], device=device()).expand(len(mask), -1)
        return run_layers(self.network.deberta, ids, mask)
