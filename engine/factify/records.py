"""What FACTIFY says of a claim and a document."""

from typing import Literal, TypeAlias

from engine.cases import SubLabel
from engine.records import Record, Span

FactifyLabel: TypeAlias = Literal[
    "Support_Multimodal", "Support_Text", "Insufficient_Multimodal", "Insufficient_Text", "Refute"
]


class Judgement(Record):
    label: SubLabel
    probabilities: dict[SubLabel, float]


class PairAnalysis(Record):
    kind: Literal["pair"] = "pair"
    model: str
    """The model's version: its name and a digest of its files."""
    label: FactifyLabel | None
    text: Judgement | None
    image: Judgement | None
    evidence: tuple[Span, ...] = ()
    notes: tuple[str, ...] = ()
    """What was missing or not read, in sentences."""
