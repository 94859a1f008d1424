"""Attributions: the parts of an input that moved a score."""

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
