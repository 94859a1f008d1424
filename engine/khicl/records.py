"""What KhiCL says of a post."""

from typing import Literal, Self, TypeAlias

from pydantic import JsonValue

from engine.claims.records import Claim, LetteringClaim
from engine.entities.records import Entity, Lettering
from engine.graph.records import GraphPath
from engine.predictions import PostPrediction, Prediction
from engine.priority.records import Priority
from engine.records import Record

PairSet: TypeAlias = Literal["text-text", "text-image", "image-image"]


class Contribution(Record):
    """One term of the logit. Positive is toward rumor, or toward a mismatch."""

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


class Split(Record):
    """A logit as the sum of its terms."""

    logit: float
    blocks: tuple[Contribution, ...]
    """The bias and the terms that belong to no entity pair."""
    pairs: tuple[AttendedPair, ...] = ()

    @property
    def contributions(self) -> tuple[Contribution, ...]:
        """Every term. They sum to the logit."""
        return (*self.blocks, *(pair.contribution for pair in self.pairs))


class Mismatch(Split):
    """Whether a picture fits its text. Its pairs all lead from the one to the other."""

    model: str
    probability: float
    """That the picture is another post's, if half of all pictures were."""
    warns: bool
    """Whether it is higher than all but a few of the pictures that came with their text."""
    lacking: tuple[int, ...] = ()
    """The positions of the text's entities that the picture lacks, the most central to the text first."""


class PostAnalysis(Split, PostPrediction):
    """As a `Split`, it is that of the rumor score."""

    architecture: str = "khicl"
    graph: str
    entities: tuple[Entity, ...] = ()
    lettering: tuple[Lettering, ...] = ()
    language: str | None = None
    claims: tuple[Claim, ...] = ()
    copies: int = 0
    priority_split: Priority | None = None
    mismatch: float | None = None
    """That the picture does not go with the text. None without both, or if the text cannot be judged."""
    mismatch_split: Mismatch | None = None
    mismatch_unjudged_because: str | None = None
    """These seven are the triage's, and KhiCL alone leaves them as they are."""

    @property
    def scores(self) -> dict[str, float | None]:
        return super().scores | {"mismatch": self.mismatch}

    def prioritised(self, split: Priority) -> Self:
        follows = {"priority": split.probability, "suggestion": split.suggestion}
        return self.model_copy(
            update=follows | {"unsure_because": split.unsure_because, "priority_split": split}
        )

    def with_earlier_check(self, evidence: float) -> Self:
        split = self.priority_split
        return self.prioritised(split.with_earlier_check(evidence)) if split else self

    def with_copies(self, copies: int) -> Self:
        if self.priority_split is None:
            return self
        return self.prioritised(self.priority_split.with_copies(copies)).model_copy(update={"copies": copies})

    @property
    def outdated(self) -> bool:
        """Version 0.1.0 suggested by the rumor score alone."""
        return self.priority is None

    def line(self, *, explained: bool = False) -> dict[str, JsonValue]:
        if not explained:
            bulky = {"logit", "blocks", "pairs", "priority_split", "mismatch_split"}
            return self.model_dump(mode="json", exclude=bulky)
        line = self.model_dump(mode="json", exclude={"priority_split": {"policy"}})
        for fields, split in ((line, self), (line["mismatch_split"], self.mismatch_split)):
            if split:
                del fields["blocks"]
                fields["contributions"] = [term.model_dump() for term in split.contributions]
        return line


def entities_of(prediction: Prediction | None) -> tuple[Entity, ...]:
    """The entities of a prediction. Empty where the model links none."""
    return prediction.entities if isinstance(prediction, PostAnalysis) else ()


def lettering_of(prediction: Prediction | None) -> str:
    """The first picture's lines and the claims in the others, as one text."""
    if not isinstance(prediction, PostAnalysis):
        return ""
    further = [claim for claim in prediction.claims if isinstance(claim, LetteringClaim) and claim.picture]
    return " ".join([*(line.text for line in prediction.lettering), *(claim.text for claim in further)])


def main_claim(text: str, prediction: Prediction | None) -> str:
    """The post's claim that is most worth checking. Without one, its text or else its lettering."""
    claims = prediction.claims if isinstance(prediction, PostAnalysis) else ()
    if (best := max(claims, key=lambda claim: claim.probability, default=None)) is None:
        return text if text.strip() else lettering_of(prediction)
    return best.text if isinstance(best, LetteringClaim) else text[best.start : best.end]
