"""Trains the shipped text readers. Set FACTLOUPE_FEATURE_CACHE to a folder, to read each row once."""

import zlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from more_itertools import chunked
from torch import Tensor

from benchmarks.pairs import stances
from benchmarks.pairs.data import as_examples, class_sample, shuffled_rows, wice
from benchmarks.pairs.written import SHORT_KINDS, written_cases
from engine.cases import PairExample
from engine.factify.heads import balanced, targets_of
from engine.factify.records import LABELS, STANCES, StanceExample
from engine.factify.text.fitting import fit_evidence, fit_join, fit_rulings, fit_second, fit_stances
from engine.factify.text.half import TEXT_BACKBONES, TextHalf, TextSettings
from engine.factify.text.joining import restated
from engine.factify.text.languages import ReaderName
from engine.factify.text.policy import TextPolicy
from engine.factify.text.reading import DocumentReading, excerpt_places
from engine.factify.text.search import search
from engine.factify.text.weighing import Weigher
from engine.records import Span

PASSAGES_A_CLASS = {
    "climate-fever": 700,
    "healthver": 600,
    "factcheck-bench": 400,
    "scifact": 300,
    "covidfact": 350,
}
DOCUMENTS_A_CLASS = dict.fromkeys([*PASSAGES_A_CLASS, "articles", "articles-no-ruling"], 130)
SAMPLE: dict[ReaderName, float] = {"english": 1.0, "multilingual": 0.35}
"""The multilingual reader learns from English too, and from fewer of the rows."""
WRITTEN_WEIGHT = 4
HALF_WEIGHT = ("wice", "fnc1")
"""Their labels mean something slightly different."""
BALANCE = 0.5
"""Halfway between a set's own rates of the labels, and equal ones."""
FALSE_TO_TRUE = 3.5
"""Among the claims that Snopes rated. The articles are weighed to match."""
SUGGESTED_ON = ("scifact", "covidfact", "factcheck-bench", "articles-no-ruling")
ACCURACY = 0.9
FALSE_SUPPORT = 0.04
FOLDS = 5


@dataclass(frozen=True)
class Documents:
    """Pairs that the stances were not learned from, as a reader found them."""

    sets: list[str]
    readings: list[DocumentReading]
    targets: Tensor
    shares: Tensor
    folds: Tensor

    def among(self, *names: str) -> Tensor:
        return torch.tensor([name in names for name in self.sets])


def trained_half(data: Path) -> tuple[TextHalf, TextSettings]:
    readers = {name: trained_reader(data, name) for name in SAMPLE}
    return TextHalf(readers), TextSettings(**{str(name): reader.policy for name, reader in readers.items()})


def trained_reader(data: Path, name: ReaderName, without: str = "") -> Weigher:
    """`without` names a set of which no row trains a head or chooses a threshold."""
    reader, documents = reader_and_documents(data, name, without)
    policy = _policy(documents, cross_validated(reader, documents))
    pages = _chosen(documents, documents.among("wice"))
    gold = [[Span(start=start, end=end) for start, end in row["gold_spans"]] for row in wice(data, "dev")]
    reader = fit_evidence(_joined(reader, documents, documents.folds >= 0), pages, gold[: len(pages)])
    return replace(reader, policy=policy)


def reader_and_documents(data: Path, name: ReaderName, without: str = "") -> tuple[Weigher, Documents]:
    reader = TextHalf.of(TEXT_BACKBONES, TextSettings(), {}).readers[name]
    reader = fit_stances(reader, _passages(data, reader, SAMPLE[name], without))
    reader = fit_rulings(reader, stances.rulings(data, without))
    sets = {name_: examples for name_, examples in _documents(data, SAMPLE[name]).items() if name_ != without}
    examples = [example for each in sets.values() for example in each]
    pairs = [(example.case.claim, example.case.document) for example in examples]
    return reader, Documents(
        sets=[set_name for set_name, each in sets.items() for _ in each],
        readings=[reading for batch in chunked(pairs, 16) for reading in reader.read(batch)],
        targets=_targets(examples),
        shares=torch.cat([_shares(data, set_name, _targets(each)) for set_name, each in sets.items()]),
        folds=torch.tensor([zlib.crc32(str(example.group).encode()) % FOLDS for example in examples]),
    )


def cross_validated(reader: Weigher, documents: Documents) -> Tensor:
    """Each document's probabilities, from joining heads that did not learn its group."""
    chances = torch.zeros(len(documents.readings), len(LABELS))
    for fold in range(FOLDS):
        fitted, held = _joined(reader, documents, documents.folds != fold), documents.folds == fold
        readings = _chosen(documents, held)
        chances[held] = torch.stack(list(map(fitted.logits, readings, fitted.opinions(readings)))).softmax(-1)
    return chances


def _joined(reader: Weigher, documents: Documents, chosen: Tensor) -> Weigher:
    rows = _chosen(documents, chosen), documents.targets[chosen], documents.shares[chosen]
    return fit_second(fit_join(reader, *rows), *rows)


def _chosen(documents: Documents, chosen: Tensor) -> list[DocumentReading]:
    return [documents.readings[place] for place in chosen.nonzero()[:, 0]]


def _policy(documents: Documents, chances: Tensor) -> TextPolicy:
    """The lowest thresholds that keep to `ACCURACY` and `FALSE_SUPPORT`."""
    counted = documents.among(*SUGGESTED_ON)
    sureness, order = chances[counted].amax(1).sort(descending=True)
    right = (chances.argmax(1) == documents.targets)[counted][order]
    accurate = right.cumsum(0) / torch.arange(1, len(right) + 1) >= ACCURACY
    quoted = torch.tensor([bool(restated(each) > 0.5) for each in documents.readings])
    false = quoted & documents.among("articles-no-ruling") & (documents.targets == LABELS.index("refuted"))
    support = chances[false, LABELS.index("entailed")].quantile(1 - FALSE_SUPPORT)
    return TextPolicy(
        sure=round(float(sureness[accurate].min()), 2), restated_support=round(float(support), 2)
    )


def _passages(data: Path, reader: Weigher, sample: float, without: str) -> list[StanceExample]:
    written = [example for kind, example in written_cases("train") if kind in SHORT_KINDS] * WRITTEN_WEIGHT
    examples = [
        example
        for name, most in PASSAGES_A_CLASS.items()
        if name != without
        for example in class_sample(data, name, "train", round(most * sample))
    ] + written
    excerpts = [
        (
            each.claim,
            each.document.joined(excerpt_places(each)),
        )
        for batch in chunked(examples, 64)
        for each in search(
            [(example.case.claim, example.case.document) for example in batch], reader.sentence
        )
    ]
    whole = [
        StanceExample(*each, STANCES[target])
        for each, target in zip(excerpts, _targets(examples), strict=True)
    ]
    sentences = [] if without == "scifact" else stances.scifact_sentences(data)
    return whole + stances.framed_claims(data) + sentences[: round(len(sentences) * sample)]


def _documents(data: Path, sample: float) -> dict[str, list[PairExample]]:
    long_cases = [example for kind, example in written_cases("train") if kind not in SHORT_KINDS]
    return {
        name: class_sample(data, name, "dev", round(most * sample))
        for name, most in DOCUMENTS_A_CLASS.items()
    } | {
        "fnc1": class_sample(data, "fnc1", "train", round(35 * sample)),
        "wice": as_examples(data, "wice", wice(data, "dev")[: round(120 * sample)]),
        "written": [example for _, example in written_cases("test")] + long_cases[::2],
    }


def _shares(data: Path, name: str, targets: Tensor) -> Tensor:
    shares = balanced(targets)
    if name in PASSAGES_A_CLASS:
        counts = Counter(row["text_label"] for row in shuffled_rows(data, name) if row["split"] != "test")
        shares *= torch.tensor([counts[label] for label in LABELS])[targets] ** (1 - BALANCE)
    elif name.startswith("articles"):
        shares[targets == LABELS.index("refuted")] *= FALSE_TO_TRUE
    return shares / shares.sum() * (0.5 if name in HALF_WEIGHT else 1.0)


def _targets(examples: list[PairExample]) -> Tensor:
    return targets_of([example.text_label or "not_entailed" for example in examples])
