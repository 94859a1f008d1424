"""Reads a document against a claim: passage by passage, then its own words together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import torch
from more_itertools import split_into
from torch import Tensor

from engine.backbones.pinned import Backbone
from engine.factify.heads import Head
from engine.factify.records import LABELS, STANCES
from engine.factify.text.entailment import encode_pairs
from engine.factify.text.search import Search, fitting, search, stems_of
from engine.factify.text.voices import excerpt_of, quoted_share

PASSAGES = 6
RULINGS = 16
LEAST_LIKE_A_RULING = 0.15
EXCERPT_CHARACTERS = 900
UPHELD = "The claim is true."
"""What a ruling is read against. It seldom has a word of the claim itself."""
CUES = 2
OWN_LOGITS = slice(CUES, CUES + len(LABELS))
SUPPORTS, BACKGROUND, REFUTES, REPEATS = range(len(STANCES))


class Pass(NamedTuple):
    """One run of the entailment model."""

    head: str
    """`stance` for one against the claim, and `ruling` for one against `UPHELD`."""
    places: tuple[int, ...]
    premise: str
    row: Tensor
    """The cues, and what the model made of the premise."""
    stances: Tensor
    """Probabilities, in the order of `STANCES`."""

    @property
    def stance(self) -> int:
        return int(self.stances.argmax())


@dataclass(frozen=True)
class DocumentReading:
    search: Search
    passages: list[Pass]
    """The sentences nearest to the claim, best first."""
    rulings: list[Pass]
    """Those likeliest to rule on a claim, in the document's order."""
    excerpt: Pass
    """The passages together, without those that only repeat the claim."""


@dataclass(frozen=True)
class Reader:
    entailment: Backbone
    sentence: Backbone
    heads: Mapping[str, Head] = field(default_factory=dict)

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[DocumentReading]:
        searches = search(pairs, self.sentence)
        passages = self.passes(
            "stance", searches, [[(at,) for at in each.ranked(PASSAGES)] for each in searches]
        )
        rulings = self.passes(
            "ruling", searches, [[(at,) for at in self._ruling_places(each)] for each in searches]
        )
        excerpts = self.passes(
            "stance", searches, [[each] for each in map(excerpt_places, searches, passages)]
        )
        return list(map(DocumentReading, searches, passages, rulings, chain(*excerpts)))

    def passes(
        self, head: str, searches: Sequence[Search], places: Sequence[Sequence[tuple[int, ...]]]
    ) -> list[list[Pass]]:
        """For each search, a pass over each of its groups of places."""
        wanted = [
            (group, excerpt_of(each.document, group), UPHELD if head == "ruling" else each.claim)
            for each, groups in zip(searches, places, strict=True)
            for group in groups
        ]
        rows = self.rows([(premise, claim) for _, premise, claim in wanted])
        found = (
            Pass(head, group, premise, row, self.stances(head, row))
            for (group, premise, _), row in zip(wanted, rows, strict=True)
        )
        return list(split_into(found, map(len, places)))

    def rows(self, texts: Sequence[tuple[str, str]]) -> list[Tensor]:
        """What the heads `stance` and `ruling` weigh, for each premise and claim."""
        return [
            torch.cat([torch.tensor([coverage(*each), quoted_share(*each)]), encoded])
            for each, encoded in zip(texts, encode_pairs(texts, self.entailment), strict=True)
        ]

    def stances(self, head: str, rows: Tensor) -> Tensor:
        """Where the head was never trained, the entailment model's own reading stands in."""
        if head in self.heads:
            return self.heads[head](rows).softmax(-1)
        return torch.nn.functional.pad(rows[..., OWN_LOGITS].softmax(-1), (0, 1))

    def _ruling_places(self, search: Search) -> list[int]:
        if "finder" not in self.heads:
            return []
        logits = self.heads["finder"](torch.stack(list(search.vectors.values())))
        chances = dict(zip(search.vectors, logits.softmax(-1)[:, 1].tolist(), strict=True))
        return sorted(
            at
            for at in sorted(chances, key=chances.__getitem__)[-RULINGS:]
            if chances[at] > LEAST_LIKE_A_RULING
        )


def coverage(premise: str, claim: str) -> float:
    """The share of the claim's words that the premise has."""
    stems = stems_of(claim)
    return len(stems & stems_of(premise)) / max(len(stems), 1)


def excerpt_places(search: Search, passages: Sequence[Pass] = ()) -> tuple[int, ...]:
    """The best sentences that fit one pass, without those of `passages` that only repeat the claim."""
    repeats = {each.places[0] for each in passages if each.stance == REPEATS}
    ranked = search.ranked(PASSAGES + 2)
    return tuple(
        fitting(search.document, [at for at in ranked if at not in repeats] or ranked, EXCERPT_CHARACTERS)
    )
