"""What the desk keeps of an item, and which of its verdicts counts."""

import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, SerializeAsAny, StringConstraints

from desk.states import Status
from engine.cases import SIDES, Case, PostLabel, Question, SubLabel, Task
from engine.entities.records import Entity
from engine.factify.rules import consolidate
from engine.predictions import PairPrediction, PostPrediction, Prediction
from engine.records import Picture, Record
from engine.registry import read_prediction

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """With U+FFFD for NUL and for halves of surrogate pairs, which databases refuse. Offsets hold."""
    return text if text.isascii() and "\x00" not in text else _UNSTORABLE.sub("\ufffd", text)


def now() -> datetime:
    return datetime.now(UTC)


def new_token() -> str:
    return uuid.uuid4().hex


Name: TypeAlias = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(storable)
]
Moment: TypeAlias = Annotated[  # In the first or last year, a change of time zone can overflow.
    AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]
Note: TypeAlias = Annotated[str, StringConstraints(max_length=100_000), AfterValidator(storable)]
Link: TypeAlias = Annotated[str, StringConstraints(pattern=r"^(?i:https?)://[^\s\x00]+$", max_length=4000)]
AnyPrediction: TypeAlias = Annotated[
    SerializeAsAny[PostPrediction] | SerializeAsAny[PairPrediction],
    BeforeValidator(lambda given: read_prediction(given) if isinstance(given, dict) else given),
]
"""Read and written with all its model's detail."""


class Labels(Record):
    """A post's label, or a pair's two sub-labels."""

    label: PostLabel | None = None
    text_label: SubLabel | None = None
    image_label: SubLabel | None = None

    @property
    def choice(self) -> tuple[PostLabel | None, SubLabel | None, SubLabel | None]:
        return self.label, self.text_label, self.image_label

    @property
    def by_question(self) -> dict[Question, str]:
        """Those that are given."""
        return {question: label for question, label in zip(SIDES, self.choice, strict=True) if label}

    @property
    def overall(self) -> str | None:
        """The post's label, or the pair's five-way label by the default rule."""
        return consolidate(self.text_label, self.image_label) if self.text_label else self.label


class Answer(Labels):
    """What a reviewer fills in."""

    rating: Name | None = None
    """On the desk's own scale. Only this says whether a claim is true: a rumor may be."""
    sources: tuple[Link, ...] = Field(default=(), max_length=100)
    article_url: Link | None = None
    """Where the desk published its check."""
    note: Note = ""


class Verdict(Answer):
    reviewer: Name
    token: Name = Field(default_factory=new_token)
    """Unique to one submission, so that sending or importing it again stores nothing more."""
    at: Moment = Field(default_factory=now)
    model: Name | None = None
    suggestion: Name | None = None
    """The model's version and suggestion that were on screen, if any were."""
    blind: bool = False
    adjudicated: bool = False
    copied_from: Note | None = None
    """If it was applied to copies in bulk, the id of the item that was judged."""
    withdrawn_at: Moment | None = None


class Scored(Record):
    at: Moment
    analysis: AnyPrediction


class Correction(Record):
    at: Moment
    reviewer: Name
    entities: tuple[Entity, ...]


class History(Record):
    """All that an item has beside its row. An export that carries this loses nothing."""

    batch: Name | None = None
    added_at: Moment | None = None
    parent: Note | None = None
    given: Labels | None = None
    """The labels of the file that it first came from, which then replace the row's."""
    verdicts: tuple[Verdict, ...] = ()
    analyses: tuple[Scored, ...] = ()
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True)
class Item:
    key: int
    """Its place in this workspace's order of arrival."""
    id: str
    batch: str
    added_at: datetime
    case: Case
    """With the paths of the stored pictures, and for a post its latest corrected entities."""
    copy_group: int | None
    """Shared by the posts that are near-copies of one another."""
    columns: dict[str, str]
    given: Labels
    """The labels that came in its file. They are nobody's verdict."""
    parent: str | None
    """The id of the post that this pair was made from."""
    verdicts: tuple[Verdict, ...]
    """Oldest first, withdrawn ones included."""
    analyses: tuple[Scored, ...]
    corrections: tuple[Correction, ...]
    problem: str | None
    """Why it cannot be scored."""
    opinions_wanted: int
    blind: bool
    blind_columns: tuple[str, ...]
    """Those that blind review shows."""

    @property
    def kind(self) -> Task:
        return self.case.task

    @property
    def text(self) -> str:
        return self.case.text

    @property
    def picture(self) -> Picture | None:
        return self.case.picture

    @property
    def more_images(self) -> list[Path]:
        return [picture for picture in self.case.more_images if isinstance(picture, Path)]

    @property
    def analysis(self) -> Prediction | None:
        return self.analyses[-1].analysis if self.analyses else None

    @property
    def analysis_outdated(self) -> bool:
        """Whether the entities were corrected after the analysis was made."""
        return bool(self.analyses and self.corrections and self.corrections[-1].at > self.analyses[-1].at)

    @property
    def standing(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if not verdict.withdrawn_at]

    @property
    def opinions(self) -> dict[str, Verdict]:
        """Each reviewer's latest verdict, oldest first, adjudications aside."""
        latest = {verdict.reviewer: verdict for verdict in self.standing if not verdict.adjudicated}
        return dict(sorted(latest.items(), key=lambda entry: entry[1].at))

    @property
    def adjudication(self) -> Verdict | None:
        return next((verdict for verdict in reversed(self.standing) if verdict.adjudicated), None)

    @property
    def settled(self) -> Verdict | None:
        """The verdict that is the label: the adjudicated one, else one on which the opinions agree.

        Where they agree on the label and differ on the rating, it has no rating.
        """
        opinions = list(self.opinions.values())
        if self.adjudication or len({verdict.choice for verdict in opinions}) != 1:
            return self.adjudication
        if self._ratings_differ():
            return opinions[-1].model_copy(update={"rating": None})
        return next((verdict for verdict in reversed(opinions) if verdict.rating), opinions[-1])

    @property
    def status(self) -> Status:
        if self.adjudication:
            return Status.DONE
        if len(self.opinions) < self.opinions_wanted:
            return Status.SECOND if self.opinions else Status.OPEN
        return Status.DONE if self.settled and not self._ratings_differ() else Status.DISPUTED

    @property
    def history(self) -> History:
        return History(
            batch=self.batch,
            added_at=self.added_at,
            parent=self.parent,
            given=self.given,
            verdicts=self.verdicts,
            analyses=self.analyses,
            corrections=self.corrections,
        )

    def _ratings_differ(self) -> bool:
        return len({verdict.rating for verdict in self.opinions.values() if verdict.rating}) > 1
