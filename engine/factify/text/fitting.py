"""Fits a reader's heads: on passages and rulings, on whole documents, and on a desk's own labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import torch
from more_itertools import chunked
from torch import Tensor

from engine.backbones.device import batch_size
from engine.backbones.sentence_vectors import encode_sentences
from engine.factify.heads import Head, balanced
from engine.factify.records import STANCES, Stance, StanceExample
from engine.factify.text.evidence import evidence_features
from engine.factify.text.joining import JOINING_FEATURES, TONE, joining_features
from engine.factify.text.reading import BACKGROUND, OWN_LOGITS, UPHELD, DocumentReading
from engine.factify.text.weighing import Weigher, second_features
from engine.records import Progress, Span

Input = TypeVar("Input")
Result = TypeVar("Result")

# Chosen on `dev` rows. A feature's freedom widens the prior on its weight.
STANCE_L2_PENALTY, CUE_FREEDOM = 600.0, 10.0
RULING_L2_PENALTY = 100.0
FINDER_L2_PENALTY = 60.0
JOINING_L2_PENALTY, TONE_FREEDOM = 30.0, 12.0
SECOND_L2_PENALTY = 2.0
ADAPTING_L2_PENALTY = 400.0
ADAPTING_BALANCE = 0.7


def in_batches(
    work: Callable[[Sequence[Input]], Sequence[Result]], inputs: Sequence[Input], progress: Progress
) -> list[Result]:
    """A few at a time, after which others may take their turn."""
    results: list[Result] = []
    for batch in chunked(inputs, batch_size(4)):
        progress("Reading the pairs", len(results) / len(inputs))
        results += work(batch)
    return results


def fit_stances(weigher: Weigher, examples: Sequence[StanceExample]) -> Weigher:
    rows = torch.stack(weigher.rows([(each.passage, each.claim) for each in examples]))
    targets = _targets([each.stance for each in examples])
    head = Head.blank(rows, _cues_freer(rows), len(STANCES))
    return _with(weigher, stance=head.fit(rows, targets, STANCE_L2_PENALTY, balanced(targets)))


def fit_rulings(weigher: Weigher, examples: Sequence[tuple[str, Stance]]) -> Weigher:
    """The head that finds likely rulings by their sentence vectors, and the one that reads them."""
    texts, targets = [text for text, _ in examples], _targets([stance for _, stance in examples])
    rows, vectors = (
        torch.stack(weigher.rows([(text, UPHELD) for text in texts])),
        encode_sentences(texts, weigher.sentence),
    )
    rules = (targets != BACKGROUND).long()
    return _with(
        weigher,
        ruling=Head.blank(rows, classes=len(STANCES)).fit(
            rows, targets, RULING_L2_PENALTY, balanced(targets)
        ),
        finder=Head.blank(vectors, classes=2).fit(vectors, rules, FINDER_L2_PENALTY, balanced(rules)),
    )


def fit_evidence(
    weigher: Weigher, readings: Sequence[DocumentReading], gold: Sequence[Sequence[Span]]
) -> Weigher:
    """Learns which passages people mark, from the spans that they marked in each document."""
    spans = [[each.search.document.spans[read.places[0]] for read in each.passages] for each in readings]
    marked = [
        any(span.start < other.end and other.start < span.end for other in others)
        for own, others in zip(spans, gold, strict=True)
        for span in own
    ]
    rows = torch.cat(list(map(evidence_features, readings)))
    return _with(weigher, evidence=Head.blank(rows, classes=2).fit(rows, torch.tensor(marked).long(), 1.0))


def fit_join(
    weigher: Weigher, readings: Sequence[DocumentReading], targets: Tensor, shares: Tensor
) -> Weigher:
    """Give it documents that the stances were not learned from, or it trusts them too much."""
    rows, freedom = torch.stack(list(map(joining_features, readings))), torch.ones(JOINING_FEATURES)
    freedom[TONE] = TONE_FREEDOM
    return _with(weigher, join=Head.blank(rows, freedom).fit(rows, targets, JOINING_L2_PENALTY, shares))


def fit_second(
    weigher: Weigher, readings: Sequence[DocumentReading], targets: Tensor, shares: Tensor
) -> Weigher:
    places = [place for place, each in enumerate(readings) if weigher.in_doubt(each)]
    if not (doubted := [readings[place] for place in places]):
        return weigher
    first = torch.stack(list(map(weigher.logits, doubted)))
    rows = second_features(first, torch.stack(weigher.ask_second(doubted)))
    return _with(
        weigher, second=Head.blank(rows).fit(rows, targets[places], SECOND_L2_PENALTY, shares[places])
    )


def adapt(weigher: Weigher, pairs: Sequence[tuple[str, str]], targets: Tensor, progress: Progress) -> Weigher:
    """Learns from whole pairs. A reader that was never trained first gets a joining head."""

    def read(batch: Sequence[tuple[str, str]]) -> list[tuple[DocumentReading, Tensor | None]]:
        readings = weigher.read(batch)
        return list(zip(readings, weigher.opinions(readings), strict=True))

    read_pairs, shares = in_batches(read, pairs, progress), balanced(targets, ADAPTING_BALANCE)
    progress("Fitting the weights", 0.0)
    readings = [reading for reading, _ in read_pairs]
    start = weigher if "join" in weigher.heads else fit_join(weigher, readings, targets, shares)
    rows = torch.stack([reading.excerpt.row for reading in readings])
    # The stances' scale is that of many pairs, where a desk's few may hardly differ.
    like = start.heads.get("stance") or Head.blank(rows, _cues_freer(rows))
    own = start.heads.get("own") or replace(Head.blank(rows), centre=like.centre, scale=like.scale)
    others = torch.stack([_with(start, own=own).logits(*each) for each in read_pairs]) - own(rows)
    return _with(start, own=own.fit(rows, targets, ADAPTING_L2_PENALTY, shares, others))


def _with(weigher: Weigher, **heads: Head) -> Weigher:
    return replace(weigher, heads={**weigher.heads, **heads})


def _targets(stances: Sequence[Stance]) -> Tensor:
    return torch.tensor([STANCES.index(stance) for stance in stances])


def _cues_freer(rows: Tensor) -> Tensor:
    freedom = torch.ones(rows.shape[1])
    freedom[: OWN_LOGITS.stop] = CUE_FREEDOM
    return freedom
