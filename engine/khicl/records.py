"""What KhiCL says of a post."""

from typing import Literal, TypeAlias

from pydantic import JsonValue

from engine.entities.records import Entity, Lettering
from engine.graph.records import GraphPath
from engine.predictions import PostPrediction, Prediction
from engine.records import Record

PairSet: TypeAlias = Literal["text-text", "text-image", "image-image"]


class Contribution(Record):
    """One term of the logit. Positive is toward rumor."""

    name: str
    value: float


class AttendedPair(Record):
    """An entity pair among the nearest or the farthest of its set, or both."""

    pair_set: PairSet
    first: int
    second: int
    """Positions in the analysis's entities."""
    path: GraphPath
    positive: float | None
    """The attention of Eq. 14, if the pair is among the nearest."""
    negative: float | None
    """The attention of Eq. 15, below zero, if it is among the farthest."""
    contribution: Contribution


class PostAnalysis(PostPrediction):
    architecture: str = "khicl"
    graph: str
    logit: float
    blocks: tuple[Contribution, ...]
    """The bias and the terms that belong to no entity pair."""
    pairs: tuple[AttendedPair, ...] = ()
    entities: tuple[Entity, ...] = ()
    lettering: tuple[Lettering, ...] = ()

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        """Every term. They sum to the logit."""
        return (*self.blocks, *(pair.contribution for pair in self.pairs))

    def line(self, *, explained: bool = False) -> dict[str, JsonValue]:
        if not explained:
            return self.model_dump(mode="json", exclude={"logit", "blocks", "pairs"})
        terms: list[JsonValue] = [term.model_dump() for term in self.contributions]
        return self.model_dump(mode="json", exclude={"blocks"}) | {"contributions": terms}


def entities_of(prediction: Prediction | None) -> tuple[Entity, ...]:
    """The entities of a prediction. Empty where the model links none."""
    return prediction.entities if isinstance(prediction, PostAnalysis) else ()


def lettering_of(prediction: Prediction | None) -> str:
    """The picture's lines as one text. Empty where the model reads none."""
    lines = prediction.lettering if isinstance(prediction, PostAnalysis) else ()
    return " ".join(line.text for line in lines)
