"""Attributions: the parts of an input that moved a score."""

from typing import TypeAlias

from pydantic import JsonValue

from engine.cases import SubLabel
from engine.records import Record, Span


class WordWeight(Span):
    weight: float


class Completeness(Record):
    """How nearly a set of attributions adds up to the change in the score that it explains."""

    difference: float
    missed: float

    @property
    def error(self) -> float:
        return abs(self.missed) / max(abs(self.difference), 1e-9)

    @property
    def acceptable(self) -> bool:
        return self.error <= 0.05


class PriorityAttribution(Record):
    """In units of the logit, positive toward checking. They split the claim term, and no other."""

    words: tuple[WordWeight, ...]
    lettering: str
    """The lines of the pictures, joined as the detector read them."""
    lettering_words: tuple[WordWeight, ...]
    """Their offsets count in `lettering`. `engine.claims.lettering.box_around` places one in the picture."""
    completeness: Completeness


class PostAttribution(Record):
    """In units of the logit, positive toward rumor, with the entity pairs held as they are."""

    words: tuple[WordWeight, ...]
    regions: tuple[tuple[float, ...], ...]
    """A grid over the picture, row by row. Empty with no picture."""
    completeness: Completeness
    priority_words: PriorityAttribution | None = None

    def line(self) -> dict[str, JsonValue]:
        """The fields that `score --explain` adds."""
        return self.model_dump(mode="json")


class PairWords(Record):
    toward: SubLabel
    claim: tuple[WordWeight, ...]
    document: tuple[WordWeight, ...]
    completeness: Completeness


class PairAttribution(Record):
    """In log-odds, positive toward the sub-label that was given."""

    words: PairWords | None
    regions: list[list[float]] | None
    """A grid over the claim's picture, row by row."""

    def line(self) -> dict[str, JsonValue]:
        return {"attribution": self.model_dump(mode="json")}


Attribution: TypeAlias = PostAttribution | PairAttribution
