"""The default model's text half: choose a reader, read the document, and weigh what was found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from more_itertools import map_reduce, split_into
from torch import Tensor

from engine.backbones import hub
from engine.backbones.pinned import LARGE_NLI, MINILM, MULTILINGUAL_MINILM, MULTILINGUAL_NLI, Backbone
from engine.cases import Pair
from engine.factify.halves import UNTRAINED_TEXT, HalfExample, Outcome
from engine.factify.heads import judgement_of, pack_heads, targets_of, unpack_heads
from engine.factify.records import ClaimPart
from engine.factify.text.entailment import ENTAILMENT
from engine.factify.text.evidence import evidence_of, telling_passes
from engine.factify.text.fitting import adapt
from engine.factify.text.inspection import PairInspection, Sighting
from engine.factify.text.joining import restated
from engine.factify.text.languages import ReaderName, Route, route_of
from engine.factify.text.parts import parts_of
from engine.factify.text.policy import TextPolicy
from engine.factify.text.reading import CUES, UPHELD, DocumentReading, Pass
from engine.factify.text.search import CLAIM_CHARACTERS
from engine.factify.text.weighing import SHAPES, Weigher
from engine.links import without_urls
from engine.predictions import Judgement
from engine.records import Progress, Record

TEXT_BACKBONES = {
    "entailment": ENTAILMENT,
    "sentence": MINILM,
    "second_entailment": LARGE_NLI,
    "multilingual_entailment": MULTILINGUAL_NLI.at_layer(11),
    "multilingual_sentence": MULTILINGUAL_MINILM,
}
NO_READER = Outcome(
    notes=("This model learned from no pair in such a language, so it cannot judge the text.",)
)


class TextSettings(Record):
    english: TextPolicy = TextPolicy()
    multilingual: TextPolicy = TextPolicy()


@dataclass(frozen=True)
class TextHalf:
    readers: Mapping[ReaderName, Weigher]
    """A backbone loads when a pair first needs it."""

    @classmethod
    def of(
        cls, backbones: Mapping[str, Backbone], settings: TextSettings, weights: Mapping[str, Tensor]
    ) -> Self:
        def reader(name: ReaderName, prefix: str) -> Weigher:
            own = {key.removeprefix(f"{name}."): tensor for key, tensor in weights.items()}
            return Weigher(
                backbones[f"{prefix}entailment"],
                backbones[f"{prefix}sentence"],
                unpack_heads(own, SHAPES),
                backbones.get(f"{prefix}second_entailment"),
                getattr(settings, name),
            )

        return cls(
            {"english": reader("english", ""), "multilingual": reader("multilingual", "multilingual_")}
        )

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[Outcome]:
        routes = [route_of(*pair) for pair in pairs]
        outcomes = [NO_READER if self.tensors() else UNTRAINED_TEXT] * len(pairs)
        for name, places in _by_reader(routes).items():
            if "join" in (reader := self.readers[name]).heads:
                for place, outcome in zip(
                    places, _outcomes(reader, [pairs[at] for at in places]), strict=True
                ):
                    outcomes[place] = _routed(outcome, routes[place])
        return outcomes

    def inspect(self, pair: Pair) -> PairInspection | None:
        """The excerpt and the passages that are shown. The rest of the reading is held still."""
        if "join" not in (reader := self.readers[route_of(pair.claim, pair.document).reader]).heads:
            return None
        [reading] = reader.read([(pair.claim, pair.document)])
        [opinion] = reader.opinions([reading])
        shown = telling_passes(reader, reading, _judgement(reader, reading, opinion))
        varied = list({_key(each): each for each in (reading.excerpt, *shown)}.values())

        def logits(batches: Sequence[Tensor]) -> Tensor:
            return torch.stack(
                [
                    reader.logits(
                        _reread(reader, reading, dict(zip(map(_key, varied), rows, strict=True))), opinion
                    )
                    for rows in zip(*batches, strict=True)
                ]
            )

        claim = reading.search.claim
        sightings = [
            Sighting(each.premise, UPHELD if each.head == "ruling" else claim, each.places) for each in varied
        ]
        return PairInspection(
            pair, reading.search, sightings, logits, reader.entailment, hub.classifier(reader.entailment)
        )

    def fit(self, examples: Sequence[HalfExample[str]], progress: Progress) -> "TextHalf":
        examples, readers = [example for example in examples if not example.dev], dict(self.readers)
        for name, places in _by_reader([route_of(*example.sides) for example in examples]).items():
            targets = targets_of([examples[at].label for at in places])
            if "join" in readers[name].heads or len(targets.unique()) > 1:
                readers[name] = adapt(readers[name], [examples[at].sides for at in places], targets, progress)
        return replace(self, readers=readers)

    def tensors(self) -> dict[str, Tensor]:
        return pack_heads(
            {
                f"{name}.{job}": head
                for name, reader in self.readers.items()
                for job, head in reader.heads.items()
            }
        )


def _by_reader(routes: Sequence[Route]) -> Mapping[ReaderName, list[int]]:
    return map_reduce(range(len(routes)), lambda place: routes[place].reader)


def _judgement(reader: Weigher, reading: DocumentReading, opinion: Tensor | None = None) -> Judgement:
    return reader.policy.applied(judgement_of(reader.logits(reading, opinion)), bool(restated(reading) > 0.5))


def _outcomes(reader: Weigher, pairs: Sequence[tuple[str, str]]) -> Iterator[Outcome]:
    readings = reader.read(pairs)
    judgements = [_judgement(reader, *each) for each in zip(readings, reader.opinions(readings), strict=True)]
    spans = [
        [] if judgement.suggestion == "entailed" else parts_of(reading.search.claim)
        for reading, judgement in zip(readings, judgements, strict=True)
    ]
    of_parts = reader.read(
        [
            (claim[span.start : span.end], document)
            for (claim, document), own in zip(pairs, spans, strict=True)
            for span in own
        ]
    )
    for (claim, _), reading, judgement, own, read in zip(
        pairs, readings, judgements, spans, split_into(of_parts, map(len, spans)), strict=True
    ):
        said = [_judgement(reader, each) for each in read]
        differ = any(each.suggestion == "entailed" for each in said) and any(
            each.label != "entailed" for each in said
        )
        parts = (
            ClaimPart(**dict(span), suggestion=each.suggestion) for span, each in zip(own, said, strict=True)
        )
        yield Outcome(
            judgement,
            evidence=evidence_of(reader, reading, judgement),
            parts=tuple(parts) if differ else (),
            notes=tuple(_notes(claim, reading)),
        )


def _routed(outcome: Outcome, route: Route) -> Outcome:
    judgement = outcome.judgement
    if judgement and route.doubt:
        judgement = judgement.model_copy(update={"suggestion": "unsure"})
    return replace(outcome, judgement=judgement, language=route.language, doubt=route.doubt)


def _notes(claim: str, reading: DocumentReading) -> Iterator[str]:
    if len(without_urls(claim).strip()) > CLAIM_CHARACTERS:
        yield f"Only the first {CLAIM_CHARACTERS} characters of the claim were read."
    read = {at for each in (*reading.passages, *reading.rulings, reading.excerpt) for at in each.places}
    if len(read) < (sentences := len(reading.search.document.spans)):
        yield f"The model searched all {sentences:,} sentences, and read {len(read)} of them closely."


def _key(each: Pass) -> tuple[str, str]:
    return each.head, each.premise


def _reread(
    reader: Weigher, reading: DocumentReading, encoded: Mapping[tuple[str, str], Tensor]
) -> DocumentReading:
    """The reading, had the entailment model made something else of some passes."""

    def again(each: Pass) -> Pass:
        if _key(each) not in encoded:
            return each
        row = torch.cat([each.row[:CUES], encoded[_key(each)]])
        return each._replace(row=row, stances=reader.stances(each.head, row))

    passages, rulings = list(map(again, reading.passages)), list(map(again, reading.rulings))
    return replace(reading, passages=passages, rulings=rulings, excerpt=again(reading.excerpt))
