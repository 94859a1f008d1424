"""The contract of a model's text half and its picture half."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar

from torch import Tensor

from engine.cases import Pair, SubLabel
from engine.factify.records import ClaimPart, EvidenceSpan, PictureMatch
from engine.predictions import Judgement
from engine.records import Picture, Progress

if TYPE_CHECKING:
    from engine.factify.text.inspection import PairInspection

Side = TypeVar("Side")
"""A text or a picture."""


@dataclass(frozen=True)
class Outcome:
    """What one half makes of one pair. Without a judgement, the notes say why."""

    judgement: Judgement | None = None
    evidence: tuple[EvidenceSpan, ...] = ()
    parts: tuple[ClaimPart, ...] = ()
    language: str | None = None
    pictures: PictureMatch | None = None
    notes: tuple[str, ...] = ()
    doubt: str | None = None


@dataclass(frozen=True)
class HalfExample(Generic[Side]):
    sides: tuple[Side, Side]
    """The claim's, then the document's."""
    label: SubLabel
    dev: bool = False


class Half(Protocol[Side]):
    def predict(self, pairs: Sequence[tuple[Side, Side]]) -> list[Outcome]:
        """An outcome for each pair. A half that was never trained gives no judgement."""

    def fit(self, examples: Sequence[HalfExample[Side]], progress: Progress) -> Self:
        """A copy that has also learnt from these, of which there is at least one."""

    def tensors(self) -> dict[str, Tensor]: ...


class TextSide(Half[str], Protocol):
    def inspect(self, pair: Pair) -> "PairInspection | None":
        """Opens a pair for a look inside the entailment model.

        None if no entailment model has a part in this pair's score.
        """


class PictureSide(Half[Picture], Protocol):
    def regions(self, claim: Picture, document: Picture, label: SubLabel) -> list[list[float]] | None:
        """What each cell of the claim's picture adds to the log-odds of `label`, if the half can tell."""


UNTRAINED_TEXT = Outcome(notes=("This model was trained without text labels, so it cannot judge the text.",))
UNTRAINED_PICTURES = Outcome(
    notes=("This model had no pictures like these to learn from, so it cannot judge them.",)
)
