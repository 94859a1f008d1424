"""From a document's reading to the logits of the three sub-labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from engine.backbones.pinned import Backbone
from engine.factify.records import LABELS, STANCES
from engine.factify.text.entailment import WIDTH, encode_pairs
from engine.factify.text.evidence import EVIDENCE_FEATURES
from engine.factify.text.joining import JOINING_FEATURES, centred, joining_features, restated
from engine.factify.text.policy import TextPolicy
from engine.factify.text.reading import CUES, DocumentReading, Reader

SENTENCE_WIDTH = 384
SHAPES = {
    "stance": (len(STANCES), CUES + WIDTH),
    "ruling": (len(STANCES), CUES + WIDTH),
    "finder": (2, SENTENCE_WIDTH),
    "evidence": (2, EVIDENCE_FEATURES),
    "join": (len(LABELS), JOINING_FEATURES),
    "second": (len(LABELS), 3 * len(LABELS)),
    "own": (len(LABELS), CUES + WIDTH),
}
SURE_ENOUGH = 0.9
"""Above this the second reader, which costs over three times the first, is not asked."""


@dataclass(frozen=True)
class Weigher(Reader):
    """A reader with the heads that judge whole documents.

    `join` weighs a reading, and `second` that result with a larger model's.
    `own` adds what a desk's labels taught.
    """

    second: Backbone | None = None
    policy: TextPolicy = field(default_factory=TextPolicy)

    def logits(self, reading: DocumentReading, opinion: Tensor | None = None) -> Tensor:
        logits = self.heads["join"](joining_features(reading))
        if opinion is not None:
            logits = self.heads["second"](second_features(logits, opinion))
        return logits + self.heads["own"](reading.excerpt.row) if "own" in self.heads else logits

    def opinions(self, readings: Sequence[DocumentReading]) -> list[Tensor | None]:
        """The second reader's logits, for the readings that leave room for doubt."""
        asked = ["second" in self.heads and self.in_doubt(each) for each in readings]
        given = iter(self.ask_second([each for each, ask in zip(readings, asked, strict=True) if ask]))
        return [next(given) if ask else None for ask in asked]

    def in_doubt(self, reading: DocumentReading) -> bool:
        """Never of a fact-check, which is decided by rulings that the second reader would not see."""
        chances = self.heads["join"](joining_features(reading)).softmax(0)
        return bool(self.second and chances.max() < SURE_ENOUGH and restated(reading) < 0.9)

    def ask_second(self, readings: Sequence[DocumentReading]) -> list[Tensor]:
        texts = [(each.excerpt.premise, each.search.claim) for each in readings]
        return [row[: len(LABELS)] for row in encode_pairs(texts, self.second)] if self.second else []


def second_features(first: Tensor, opinion: Tensor) -> Tensor:
    return torch.cat([centred(first), centred(opinion), opinion.softmax(-1)], dim=-1)
