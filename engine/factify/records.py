"""What FACTIFY says of a claim and a document."""

from typing import Literal, NamedTuple, TypeAlias

from engine.cases import SubLabel
from engine.predictions import PairPrediction
from engine.records import Box, Record, Span

Finding: TypeAlias = Literal["repost", "doctored", "same_scene", "unrelated"]

LABELS: tuple[SubLabel, ...] = ("entailed", "not_entailed", "refuted")
"""In the order of the paper's classes 0, 1 and 2, and of every head's outputs."""

Stance: TypeAlias = Literal["supports", "background", "refutes", "repeats"]
STANCES: tuple[Stance, ...] = ("supports", "background", "refutes", "repeats")
"""The first three are in the order of `LABELS`. The last only repeats the claim, or leaves it open."""


class StanceExample(NamedTuple):
    claim: str
    passage: str
    stance: Stance


class Discrepancy(Record):
    """A detail of the claim, and what the document has in its place."""

    kind: Literal["number", "date", "name"]
    claim: Span
    document: Span


class EvidenceSpan(Span):
    stance: Stance | None = None
    """None from a model that does not judge passages one by one."""
    discrepancies: tuple[Discrepancy, ...] = ()


class ClaimPart(Span):
    suggestion: SubLabel | Literal["unsure"]


class Alignment(Record):
    matrix: tuple[tuple[float, float, float], tuple[float, float, float]]
    """The affine map from the document's picture to the claim's, both in fractions of width and height."""
    matches: int
    """How many keypoints agree with it."""

    @property
    def mirrored(self) -> bool:
        (a, b, _), (c, d, _) = self.matrix
        return a * d < b * c


class Overlay(Record):
    """A caption, stamp or logo that only one of two copies of a photo carries."""

    side: Literal["claim", "document"]
    box: Box
    """On the claim's picture, whichever side carries it."""
    text: str


class PictureMatch(Record):
    finding: Finding
    alignment: Alignment | None = None
    """Given when the two are copies of one photo."""
    changes: tuple[Box, ...] = ()
    """Where a doctored copy differs, on the claim's picture, the weightiest first."""
    overlays: tuple[Overlay, ...] = ()


class PairAnalysis(PairPrediction):
    architecture: str = "factify"
    evidence: tuple[EvidenceSpan, ...] = ()
    parts: tuple[ClaimPart, ...] = ()
    """Given when the document supports a part of the claim, and not another."""
    language: str | None = None
    """The claim's ISO 639 code."""
    pictures: PictureMatch | None = None
    """What the default model found in the two pictures. The paper's model does not say."""

    @classmethod
    def of(cls, prediction: PairPrediction) -> "PairAnalysis":
        """Any model's prediction in this shape, with no evidence or finding if it gave none."""
        if isinstance(prediction, cls):
            return prediction
        return cls.model_validate(prediction.model_dump(include=set(PairPrediction.model_fields)))
