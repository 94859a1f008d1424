"""What any model says of a case. The queue, the exports and the scorecard need no more than this.

A model with more to show returns a subclass, which is called an analysis.
"""

from abc import abstractmethod
from typing import Literal, NamedTuple, Self, TypeAlias

from pydantic import ConfigDict, Field, JsonValue

from engine.cases import PostLabel, Question, SubLabel, Task
from engine.factify.rules import FactifyLabel, Rule, consolidate
from engine.records import Record

Suggestion: TypeAlias = Literal["rumor", "non-rumor", "unsure"]


def likelier(rumor_probability: float) -> PostLabel:
    return "rumor" if rumor_probability >= 0.5 else "non-rumor"


class Output(NamedTuple):
    """A model's answer to one question."""

    label: str
    probabilities: dict[str, float]
    doubted: bool = False

    @property
    def probability(self) -> float:
        return self.probabilities.get(self.label, 1.0)


class _Prediction(Record):
    model_config = ConfigDict(extra="allow")  # The detail of a model that is not installed here is kept.

    kind: Task
    model: str
    """The model's version: its name and a digest of its files."""
    architecture: str
    """Its name in the registry, which knows the class to read this back as."""
    notes: tuple[str, ...] = ()
    """What was missing or not read, in sentences."""

    @property
    @abstractmethod
    def outputs(self) -> dict[Question, Output]:
        """Every answer, doubted or not, for measuring the model."""

    @property
    def outdated(self) -> bool:
        """Whether the model of this version now decides in another way, so that this is no measure of it."""
        return False

    @property
    def usable(self) -> dict[Question, Output]:
        """The answers that may be suggested, sorted on or exported. A doubted one never is."""
        return {question: output for question, output in self.outputs.items() if not output.doubted}

    @property
    def uncertainty(self) -> float:
        """From 0 for a sure answer to 1 for an even one, a doubted one or none."""

        def of(output: Output) -> float:
            even = 1 / max(len(output.probabilities), 2)
            return 1.0 if output.doubted else min((1 - output.probability) / (1 - even), 1.0)

        return max(map(of, self.outputs.values()), default=1.0)

    def line(self, *, explained: bool = False) -> dict[str, JsonValue]:
        """The fields that `score` prints. An analysis may keep its bulkier ones for `--explain`."""
        return self.model_dump(mode="json")


class PostPrediction(_Prediction):
    kind: Literal["post"] = "post"
    rumor_probability: float
    """That it reads like a rumor."""
    unjudged_because: str | None = None
    """Why `rumor_probability` means nothing for this post, such as its language."""
    priority: float | None = None
    """That it needs checking, all things considered. Without it, `rumor_probability` stands in."""
    suggestion: Suggestion
    unsure_because: str | None = None

    @property
    def leaning(self) -> PostLabel:
        """The likelier label by `rumor_probability` alone."""
        return likelier(self.rumor_probability)

    @property
    def outputs(self) -> dict[Question, Output]:
        chances, unsure = {"rumor": self.risk, "non-rumor": 1 - self.risk}, self.suggestion == "unsure"
        return {"label": Output(likelier(self.risk) if unsure else self.suggestion, chances, unsure)}

    @property
    def risk(self) -> float:
        """From 0 to 1. The queue's default order."""
        return self.rumor_probability if self.priority is None else self.priority

    @property
    def scores(self) -> dict[str, float | None]:
        """The numbers that an export gives beside the suggestion."""
        rumor = None if self.unjudged_because else self.rumor_probability
        return {"priority": self.priority, "rumor_probability": rumor}

    def with_copies(self, copies: int) -> Self:
        """The prediction at a desk that holds so many near-copies of the post. It needs no model."""
        return self

    def with_earlier_check(self, evidence: float) -> Self:
        """The prediction when the same claim was rated false before, which is worth `evidence` logits."""
        return self


class Judgement(Record):
    """One side of a pair."""

    label: SubLabel
    probabilities: dict[SubLabel, float]
    suggestion: SubLabel | Literal["unsure"] = Field(default_factory=lambda given: given["label"])
    """The label, unless the model is not sure enough of it."""

    def __hash__(self) -> int:
        """A dict has no hash, and without one a prediction could not be a key."""
        return hash((self.label, frozenset(self.probabilities.items())))


class PairPrediction(_Prediction):
    kind: Literal["pair"] = "pair"
    label: FactifyLabel | None
    text: Judgement | None
    image: Judgement | None
    doubt: str | None = None
    """Why the text's sub-label should not be relied on, such as another language."""
    rule: Rule = "default"

    def under(self, rule: Rule) -> Self:
        """The same with the five-way label that another rule gives."""
        image = self.image.label if self.image else None
        label = consolidate(self.text.label, image, rule) if self.text else None
        return self.model_copy(update={"label": label, "rule": rule})

    @property
    def outputs(self) -> dict[Question, Output]:
        sides: dict[Question, Judgement | None] = {"text_label": self.text, "image_label": self.image}
        return {
            question: Output(
                side.label,
                {str(label): chance for label, chance in side.probabilities.items()} or {side.label: 1.0},
                doubted=side.suggestion == "unsure" or (question == "text_label" and bool(self.doubt)),
            )
            for question, side in sides.items()
            if side
        }

    @property
    def suggestion(self) -> FactifyLabel | Literal["unsure"] | None:
        return self.label if self.text is None or "text_label" in self.usable else "unsure"

    @property
    def risk(self) -> float:
        """The chance that the text or the picture is refuted. A text that cannot be judged adds nothing."""
        sides = (None if self.doubt else self.text, self.image)
        return max((side.probabilities.get("refuted", 0.0) for side in sides if side), default=0.0)

    @property
    def scores(self) -> dict[str, float | None]:
        return {}


Prediction: TypeAlias = PostPrediction | PairPrediction
