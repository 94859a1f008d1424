"""One pair inside the entailment model: its tokens, its attention, and the words that moved its score."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from transformers import BatchEncoding, PreTrainedModel

from engine.attribution.gradients import integrate, word_weights
from engine.attribution.records import Completeness, WordWeight
from engine.backbones.deberta import LayerOutput, run_layers
from engine.backbones.device import device
from engine.backbones.pinned import Backbone
from engine.cases import Pair, SubLabel
from engine.factify.heads import Head, log_odds
from engine.factify.text import reader
from engine.factify.text.passages import Excerpt

STEPS = (16, 40)
HIDDEN = 1e-3
"""What is left of the attention to a word that is out of view."""


@dataclass(frozen=True)
class PairInspection:
    pair: Pair
    excerpt: Excerpt
    cues: Tensor
    head: Head
    backbone: Backbone
    network: PreTrainedModel

    @cached_property
    def encoding(self) -> BatchEncoding:
        return reader.tokenise(self.excerpt.premise, self.excerpt.claim, self.backbone)

    def tokens(self) -> list[str]:
        return [token.removeprefix("▁") or "␣" for token in self.encoding.tokens()]

    def attention(self) -> Tensor:
        """The entailment model's attention weights: (layers, heads, from, to)."""
        with torch.no_grad():
            return torch.cat([layer.attention for layer in self._layers(self._all_visible())]).cpu()

    def attributions(
        self, label: SubLabel, steps: tuple[int, ...] = STEPS
    ) -> tuple[list[float], Completeness]:
        """For each token: integrated gradients as the words come into view, with the cues held still.

        The usual path, from the padding token's embedding, runs through inputs that DeBERTa reads
        erratically. Fading the attention that a word receives is smooth, and is nearer to deleting it.
        """
        fixed, in_claim = self.cues.to(device()), reader.claim_mask(self.encoding)
        is_word = torch.tensor([side is not None for side in self.encoding.sequence_ids()], device=device())

        def score(presence: Tensor) -> Tensor:
            layers = self._layers(HIDDEN ** ((1 - presence) * is_word))
            rows = reader.features(self.network, layers, in_claim, self.backbone.layer)
            return log_odds(self.head(torch.cat([fixed.expand(len(rows), -1), rows], dim=1)), label)

        present = self._all_visible()
        (weights,), completeness = integrate(score, (present,), (present * 0,), steps)
        return weights[0].tolist(), completeness

    def words(self, weights: list[float]) -> tuple[tuple[WordWeight, ...], tuple[WordWeight, ...]]:
        """Tokens' weights as those of whole words in the claim, and in the document."""
        sides: list[list[int]] = [
            [place for place, side in enumerate(self.encoding.sequence_ids()) if side == wanted]
            for wanted in (1, 0)
        ]
        offsets = self.encoding["offset_mapping"]
        ends = [self.excerpt.in_document(offsets[place][1]) for place in sides[1]]
        return (
            word_weights(self.pair.claim, [offsets[at] for at in sides[0]], [weights[at] for at in sides[0]]),
            word_weights(
                self.pair.document, [(end - 1, end) for end in ends], [weights[at] for at in sides[1]]
            ),
        )

    def _all_visible(self) -> Tensor:
        return torch.ones(1, len(self.encoding["input_ids"]), device=device())

    def _layers(self, mask: Tensor) -> Iterator[LayerOutput]:
        ids = torch.tensor(self.encoding["input_ids"], device=device()).expand(len(mask), -1)
        return run_layers(self.network.deberta, ids, mask)
