"""The default model's text half: find the evidence, encode it with the claim, and weigh the features."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import torch
from more_itertools import chunked
from torch import Tensor

from engine.backbones import hub
from engine.backbones.device import batch_size
from engine.backbones.pinned import MINILM, Backbone
from engine.cases import Pair, SubLabel
from engine.factify.halves import UNTRAINED_TEXT, HalfExample, Outcome
from engine.factify.heads import Head, judgement_of, pack_heads
from engine.factify.records import LABELS
from engine.factify.text import reader
from engine.factify.text.passages import (
    CLAIM_CHARACTERS,
    READ_CHARACTERS,
    RULING,
    Excerpt,
    find_excerpts,
    has_words,
)
from engine.khicl.doubt import unreadable_because
from engine.links import without_urls
from engine.records import Progress

if TYPE_CHECKING:
    from engine.factify.text.inspection import PairInspection

CUES = 5
WARNING_CUES = slice(3, 5)
OWN_LOGITS = slice(CUES, CUES + len(LABELS))
TEXT_WIDTHS = {"read": CUES + reader.WIDTH, "skipped": CUES}

L2_PENALTY = 1200.0
CUE_FREEDOM = 10.0
ADAPTING_L2_PENALTY = 400.0
ADAPTING_BALANCE = 0.7
TRUST = 0.04
CAUTION = 0.25
WARINESS = torch.tensor([1.0, 1.8])
"""For each of `WARNING_CUES`."""
FEWEST_SKIPPED = 30

_CAPTION = re.compile(r"\b(?:photo(?:graph)?|picture|image|screenshot|video|footage)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class TextHalf:
    heads: Mapping[str, Head] = field(default_factory=dict)
    """`read` weighs an encoded pair. `skipped`, if there is one, judges unrelated documents unread."""
    entailment: Backbone = reader.ENTAILMENT
    sentence: Backbone = MINILM

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[Outcome]:
        if "read" not in self.heads or not pairs:
            return [UNTRAINED_TEXT] * len(pairs)
        excerpts = find_excerpts(pairs, self.sentence)
        skipped = [
            self.skips(excerpt, document) for excerpt, (_, document) in zip(excerpts, pairs, strict=True)
        ]
        return [
            Outcome(
                judgement_of(self.heads["skipped" if skip else "read"](row)),
                evidence=excerpt.passages,
                notes=_notes(claim, excerpt, skip),
                doubt=_doubt(excerpt),
            )
            for (claim, _), excerpt, skip, row in zip(
                pairs, excerpts, skipped, _features(excerpts, skipped, self.entailment), strict=True
            )
        ]

    def inspect(self, pair: Pair) -> "PairInspection | None":
        from engine.factify.text.inspection import PairInspection

        if "read" not in self.heads or not (has_words(pair.claim) and has_words(pair.document)):
            return None
        [excerpt] = find_excerpts([(pair.claim, pair.document)], self.sentence)
        if self.skips(excerpt, pair.document):
            return None
        network = hub.classifier(self.entailment)
        return PairInspection(pair, excerpt, cues(excerpt), self.heads["read"], self.entailment, network)

    def skips(self, excerpt: Excerpt, document: str) -> bool:
        return "skipped" in self.heads and _unrelated(excerpt, document)

    def fit(self, examples: Sequence[HalfExample[str]], progress: Progress) -> "TextHalf":
        examples = [example for example in examples if not example.dev]
        excerpts: list[Excerpt] = []
        size = batch_size(8)  # About a second's work, after which others may take their turn.
        for batch in chunked(examples, size):
            progress("Finding the evidence", len(excerpts) / len(examples))
            excerpts += find_excerpts([example.sides for example in batch], self.sentence)
        skipped = [
            _unrelated(excerpt, example.sides[1]) for excerpt, example in zip(excerpts, examples, strict=True)
        ]
        if not ("skipped" in self.heads if self.heads else FEWEST_SKIPPED <= sum(skipped) < len(skipped)):
            skipped = [False] * len(examples)
        rows: list[Tensor] = []
        for start in range(0, len(examples), size):
            progress("Reading the pairs", start / len(examples))
            rows += _features(excerpts[start : start + size], skipped[start : start + size], self.entailment)

        progress("Fitting the weights", 0.0)
        heads = dict(self.heads)
        for name, wanted in (("read", False), ("skipped", True)):
            if places := [place for place, skip in enumerate(skipped) if skip == wanted]:
                features = torch.stack([rows[place] for place in places])
                heads[name] = self._fit_head(name, features, [examples[place].label for place in places])
        return replace(self, heads=heads)

    def tensors(self) -> dict[str, Tensor]:
        return pack_heads(self.heads)

    def _fit_head(self, name: str, features: Tensor, labels: Sequence[SubLabel]) -> Head:
        if name == "skipped":
            return (self.heads.get(name) or Head.blank(features)).fit(features, labels, l2_penalty=1.0)
        if name in self.heads:
            return self.heads[name].fit(features, labels, ADAPTING_L2_PENALTY, ADAPTING_BALANCE)
        freedom = torch.ones(features.shape[1])
        freedom[: OWN_LOGITS.stop] = CUE_FREEDOM
        return _tempered(Head.blank(features, freedom).fit(features, labels, L2_PENALTY, balance=1.0))


def _tempered(head: Head) -> Head:
    """Adds back some of the entailment model's own logits, and a lean toward "not entailed".

    Both help on a set that the head has never seen. Support also needs more where the evidence calls
    something false or unverified, since the entailment model takes a quoted claim for support whatever
    follows it; and where the claim is a caption, since a false caption gets most of the picture right.
    """
    weight, bias = head.weight.clone(), head.bias + TRUST * head.centre[OWN_LOGITS]
    weight[:, OWN_LOGITS] += TRUST * head.scale[OWN_LOGITS].diag()
    bias[LABELS.index("not_entailed")] += CAUTION
    weight[LABELS.index("entailed"), WARNING_CUES] -= WARINESS * head.scale[WARNING_CUES]
    bias[LABELS.index("entailed")] -= WARINESS @ head.centre[WARNING_CUES]
    return replace(head, weight=weight, bias=bias)


def cues(excerpt: Excerpt) -> Tensor:
    """How near the texts are, whether either holds a ruling, and whether a caption adds words of its own."""
    rulings = [bool(RULING.search(text)) for text in (excerpt.claim, excerpt.premise)]
    adds = excerpt.coverage < 1 and bool(_CAPTION.search(excerpt.claim))
    return torch.tensor([excerpt.similarity, excerpt.coverage, *rulings, adds])


def _unrelated(excerpt: Excerpt, document: str) -> bool:
    """Whether a document is too far from the claim to be worth encoding.

    A short document is always read: a false caption may share no word with the true one.
    """
    return len(document) > READ_CHARACTERS and excerpt.similarity < 0.3 and excerpt.coverage < 0.5


def _features(excerpts: Sequence[Excerpt], skipped: Sequence[bool], backbone: Backbone) -> list[Tensor]:
    pairs = list(zip(excerpts, skipped, strict=True))
    encoded = iter(
        reader.encode_pairs(
            [(excerpt.premise, excerpt.claim) for excerpt, skip in pairs if not skip], backbone
        )
    )
    return [cues(excerpt) if skip else torch.cat([cues(excerpt), next(encoded)]) for excerpt, skip in pairs]


def _notes(claim: str, excerpt: Excerpt, skipped: bool) -> tuple[str, ...]:
    notes = []
    if len(without_urls(claim).strip()) > CLAIM_CHARACTERS:
        notes.append(f"Only the first {CLAIM_CHARACTERS} characters of the claim were read.")
    if skipped:
        notes.append("No sentence of the document is near the claim, so none was read closely.")
    elif len(excerpt.evidence) < excerpt.sentences:
        notes.append(f"The model searched all {excerpt.sentences:,} sentences, and read only those marked.")
    return tuple(notes)


def _doubt(excerpt: Excerpt) -> str | None:
    for side, text in (("Claim", excerpt.claim), ("Document", excerpt.premise)):
        if reason := unreadable_because(text, "en"):
            return f"{side}: {reason}"
    return None
