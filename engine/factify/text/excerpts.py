"""The text half of the models that 0.1.0 stored: one excerpt, read in one pass.

Their weights were fitted to these cues and word lists, which must not change.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from engine.backbones import hub
from engine.backbones.pinned import Backbone
from engine.cases import Pair
from engine.factify.halves import HalfExample, Outcome
from engine.factify.heads import Head, balanced, judgement_of, pack_heads, targets_of
from engine.factify.records import LABELS, EvidenceSpan
from engine.factify.text.entailment import WIDTH, encode_pairs
from engine.factify.text.evidence import MOST_EVIDENCE
from engine.factify.text.fitting import ADAPTING_BALANCE, ADAPTING_L2_PENALTY, in_batches
from engine.factify.text.inspection import PairInspection, Sighting
from engine.factify.text.policy import TextPolicy
from engine.factify.text.search import Search, clean_claim, fitting, search_among, split_text, stems_of
from engine.khicl.doubt import unreadable_because
from engine.records import Progress

CUES = 5
EXCERPT_SHAPES = {"read": (len(LABELS), CUES + WIDTH), "skipped": (len(LABELS), CUES)}
CHARACTERS = 600
SHORTLIST = 32
RULING_REACH = 3

RULING = re.compile(
    r"\b(?:fals(?:e|ely|ehood)|faked?|hoax(?:es)?|untrue|debunk\w*|fabricat\w+|misleading|baseless|unfounded"
    r"|bogus|myth|satir\w+|doctored|morphed|photoshopped|miscaptioned|incorrect|inaccurate|den(?:y|ie[sd])"
    r"|no (?:evidence|truth|record|such)|(?:not|n[’']t) (?:true|real|the case|happen)|never happened"
    r"|unproven|unverified|unconfirmed|(?:not|unable to)(?: \w+){0,2} (?:verif(?:y|ied)|confirm(?:ed)?))\b",
    re.IGNORECASE,
)
_CAPTION = re.compile(r"\b(?:photo(?:graph)?|picture|image|screenshot|video|footage)s?\b", re.IGNORECASE)


class _Excerpt(NamedTuple):
    search: Search
    places: list[int]
    premise: str
    head: str
    """`skipped` judges a long document with nothing near the claim, unread."""
    cues: Tensor


@dataclass(frozen=True)
class ExcerptHalf:
    heads: Mapping[str, Head]
    entailment: Backbone
    sentence: Backbone

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[Outcome]:
        return [self._outcome(*each) for each in self._encode(pairs)]

    def inspect(self, pair: Pair) -> PairInspection | None:
        [excerpt] = self._excerpts([(pair.claim, pair.document)])
        if excerpt.head != "read":
            return None

        def logits(rows: Sequence[Tensor]) -> Tensor:
            return self.heads["read"](torch.cat([excerpt.cues.expand(len(rows[0]), -1), rows[0]], dim=1))

        sighting = Sighting(excerpt.premise, excerpt.search.claim, tuple(excerpt.places))
        return PairInspection(
            pair, excerpt.search, [sighting], logits, self.entailment, hub.classifier(self.entailment)
        )

    def fit(self, examples: Sequence[HalfExample[str]], progress: Progress) -> "ExcerptHalf":
        examples = [example for example in examples if not example.dev]
        encoded = in_batches(self._encode, [example.sides for example in examples], progress)
        targets, heads = targets_of([example.label for example in examples]), dict(self.heads)
        for name, l2_penalty in (("read", ADAPTING_L2_PENALTY), ("skipped", 1.0)):
            if places := [place for place, (excerpt, _) in enumerate(encoded) if excerpt.head == name]:
                rows, own = torch.stack([encoded[place][1] for place in places]), targets[places]
                heads[name] = heads[name].fit(rows, own, l2_penalty, balanced(own, ADAPTING_BALANCE))
        return replace(self, heads=heads)

    def tensors(self) -> dict[str, Tensor]:
        return pack_heads(self.heads)

    def _encode(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[_Excerpt, Tensor]]:
        excerpts = self._excerpts(pairs)
        texts = [(each.premise, each.search.claim) for each in excerpts if each.head == "read"]
        encoded = iter(encode_pairs(texts, self.entailment))
        return [
            (each, torch.cat([each.cues, next(encoded)]) if each.head == "read" else each.cues)
            for each in excerpts
        ]

    def _excerpts(self, pairs: Sequence[tuple[str, str]]) -> list[_Excerpt]:
        split = [(clean_claim(claim), split_text(document)) for claim, document in pairs]
        shortlists = [(claim, text, text.by_shared_words(claim)[:SHORTLIST]) for claim, text in split]
        return list(map(self._excerpt, search_among(shortlists, self.sentence)))

    def _excerpt(self, search: Search) -> _Excerpt:
        document, ranked, stems = search.document, search.ranked(SHORTLIST), stems_of(search.claim)
        following = range(ranked[0] + 1, len(document.spans))
        near = [*following[:RULING_REACH], *ranked[1:], *reversed(following)]
        ruling = [at for at in near if RULING.search(document.sentences[at])][:1]
        places = fitting(document, [ranked[0], *ruling, *ranked], CHARACTERS)
        premise, similarity = document.joined(places), max(search.cosines.values())
        coverage = sum(stem in document.counts for stem in stems) / max(len(stems), 1)
        rulings = [bool(RULING.search(text)) for text in (search.claim, premise)]
        adds = coverage < 1 and bool(_CAPTION.search(search.claim))
        unrelated = len(document.text) > CHARACTERS and similarity < 0.3 and coverage < 0.5
        head = "skipped" if unrelated and "skipped" in self.heads else "read"
        return _Excerpt(search, places, premise, head, torch.tensor([similarity, coverage, *rulings, adds]))

    def _outcome(self, excerpt: _Excerpt, row: Tensor) -> Outcome:
        spans = [excerpt.search.document.spans[at] for at in excerpt.places[:MOST_EVIDENCE]]
        sides = ("Claim", excerpt.search.claim), ("Document", excerpt.premise)
        doubts = (f"{side}: {why}" for side, text in sides if (why := unreadable_because(text, "en")))
        return Outcome(
            TextPolicy().applied(judgement_of(self.heads[excerpt.head](row))),
            evidence=tuple(EvidenceSpan(**dict(span)) for span in spans),
            notes=(
                f"This model was trained by an earlier version, and reads {CHARACTERS} characters at most.",
            ),
            doubt=next(doubts, None),
        )
