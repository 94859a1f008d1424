"""What KhiCL says of a post."""

from typing import Literal, TypeAlias

from engine.cases import PostLabel
from engine.entities.records import Entity, Lettering
from engine.graph.records import GraphPath
from engine.records import Record

PairSet: TypeAlias = Literal["text-text", "text-image", "image-image"]
Suggestion: TypeAlias = Literal["rumor", "non-rumor", "unsure"]


def likelier(rumor_probability: float) -> PostLabel:
    return "rumor" if rumor_probability >= 0.5 else "non-rumor"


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


class PostAnalysis(Record):
    kind: Literal["post"] = "post"
    model: str
    """The model's version: its name and a digest of its files."""
    graph: str
    rumor_probability: float
    suggestion: Suggestion
    unsure_because: str | None = None
    logit: float
    blocks: tuple[Contribution, ...]
    """The bias and the terms that belong to no entity pair."""
    pairs: tuple[AttendedPair, ...] = ()
    entities: tuple[Entity, ...] = ()
    lettering: tuple[Lettering, ...] = ()
    notes: tuple[str, ...] = ()
    """What was missing or not read, in sentences."""

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        """Every term. They sum to the logit."""
        return (*self.blocks, *(pair.contribution for pair in self.pairs))

    @property
    def leaning(self) -> PostLabel:
        """The likelier label, also when the suggestion is "unsure"."""
        return likelier(self.rumor_probability)
