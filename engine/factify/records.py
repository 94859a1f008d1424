"""What FACTIFY says of a claim and a document."""

from typing import Literal, TypeAlias

from engine.cases import SubLabel
from engine.records import Box, Record, Span

FactifyLabel: TypeAlias = Literal[
    "Support_Multimodal", "Support_Text", "Insufficient_Multimodal", "Insufficient_Text", "Refute"
]
Rule: TypeAlias = Literal["default", "4A", "4B"]
Finding: TypeAlias = Literal["repost", "doctored", "same_scene", "unrelated"]

LABELS: tuple[SubLabel, ...] = ("entailed", "not_entailed", "refuted")
"""In the order of the paper's classes 0, 1 and 2, and of every head's outputs."""


class Judgement(Record):
    label: SubLabel
    probabilities: dict[SubLabel, float]

    def __hash__(self) -> int:
        """A dict has no hash, and without one an analysis could not be a key."""
        return hash((self.label, frozenset(self.probabilities.items())))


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
    doubt: str | None = None
    """Why the text's sub-label should not be relied on, such as another language."""
    rule: Rule = "default"
    pictures: PictureMatch | None = None
    """What the default model found in the two pictures. The paper's model does not say."""

    @property
    def suggestion(self) -> FactifyLabel | Literal["unsure"] | None:
        """What a person is told. The label of a text that could not be judged is not to be used."""
        return "unsure" if self.doubt else self.label
