"""Chooses the few passages of a reading that a person should see."""

import math

import torch
from more_itertools import unique_everseen
from torch import Tensor

from engine.factify.records import LABELS, STANCES, EvidenceSpan
from engine.factify.text.details import discrepancies
from engine.factify.text.reading import (
    BACKGROUND,
    REFUTES,
    REPEATS,
    SUPPORTS,
    DocumentReading,
    Pass,
    Reader,
    coverage,
)
from engine.predictions import Judgement
from engine.records import Span

MOST_EVIDENCE = 3
EVIDENCE_FEATURES = 4
CLEAR = 0.55
"""A passage whose stance is less likely than this is shown as background."""
OUTRIGHT = 0.9
"""A ruling that is less likely is not shown."""
LONGEST_PAIR = 400
"""Characters, for two sentences to make one passage."""


def evidence_features(reading: DocumentReading) -> Tensor:
    """What the head `evidence` ranks the passages by. (passages, EVIDENCE_FEATURES)"""
    search, idf = reading.search, reading.search.document.idf(reading.search.claim)
    return torch.tensor(
        [
            [
                search.document.shared(at, idf),
                search.cosines[at],
                each.stances[BACKGROUND],
                math.log(len(each.premise)),
            ]
            for each in reading.passages
            for at in each.places
        ]
    )


def telling_passes(reader: Reader, reading: DocumentReading, judgement: Judgement) -> list[Pass]:
    """Best first: the ruling, if the document states the claim and rules on it, and what takes a side.

    A restatement or mere background is shown only as the first passage, and not if a label is ruled.
    """
    side, ranked = LABELS.index(judgement.label), _ranked(reader, reading)
    sided = [each for each in ranked if _stance(each) in (SUPPORTS, REFUTES)]
    agreeing = [each for each in sided if _stance(each) == side]
    # A bare statement of the claim is a quotation too, if the document goes on to reject it.
    stated = any(each.stance == REPEATS or (side, each.stance) == (REFUTES, SUPPORTS) for each in ranked)
    rulings = [
        each for each in reading.rulings if stated and side != BACKGROUND and each.stances[side] >= OUTRIGHT
    ]
    ruling = sorted(rulings, key=lambda each: float(each.stances[side]))[-1:]
    if judgement.suggestion != "unsure" and (ruling or (side == REFUTES and agreeing)):
        shown = ruling + agreeing
    else:
        shown = [ranked[0], *ruling, *agreeing, *sided]
    return list(unique_everseen(shown, key=lambda each: each.places))[:MOST_EVIDENCE]


def evidence_of(reader: Reader, reading: DocumentReading, judgement: Judgement) -> tuple[EvidenceSpan, ...]:
    document, shown = reading.search.document, telling_passes(reader, reading, judgement)
    taken = {each.places[0] for each in shown}
    found = []
    for each in shown:
        taken.update(places := [*each.places, *_completions(reading, each, taken)[:1]])
        span = Span(start=document.spans[min(places)].start, end=document.spans[max(places)].end)
        contradicts = each.head == "stance" and _stance(each) == REFUTES and judgement.label != "entailed"
        differing = discrepancies(reading.search.claim, document, span) if contradicts else ()
        found.append(EvidenceSpan(**dict(span), stance=STANCES[_stance(each)], discrepancies=differing))
    return tuple(found)


def _ranked(reader: Reader, reading: DocumentReading) -> list[Pass]:
    if "evidence" not in reader.heads:
        return reading.passages
    worth = reader.heads["evidence"](evidence_features(reading)).softmax(-1)[:, 1]
    return [reading.passages[place] for place in worth.argsort(descending=True, stable=True)]


def _stance(passage: Pass) -> int:
    unclear = passage.stance in (SUPPORTS, REFUTES) and passage.stances[passage.stance] < CLEAR
    return BACKGROUND if unclear else passage.stance


def _completions(reading: DocumentReading, passage: Pass, taken: set[int]) -> list[int]:
    """The sentences beside a passage that hold words of the claim that it lacks, and take no other side.

    A ruling or a refutation stands alone.
    """
    document, claim, [at] = reading.search.document, reading.search.claim, passage.places
    other_sides = {
        each.places[0] for each in reading.passages if _stance(each) not in (BACKGROUND, _stance(passage))
    }
    beside = {at - 1, at + 1} & reading.search.cosines.keys() - taken - other_sides
    covered = {
        other: coverage(both, claim)
        for other in sorted(beside)
        if len(both := document.joined([at, other])) <= LONGEST_PAIR
    }
    alone = (
        coverage(document.sentences[at], claim)
        if passage.head == "stance" and _stance(passage) != REFUTES
        else 1.0
    )
    return sorted((other for other in covered if covered[other] > alone), key=lambda other: -covered[other])
