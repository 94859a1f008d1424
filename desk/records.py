"""What the desk keeps of an item, and which of its verdicts counts."""

import re
import uuid
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Self, TypeAlias

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BeforeValidator,
    Field,
    SerializeAsAny,
    StringConstraints,
    model_validator,
)

from desk.states import Status
from engine.cases import SIDES, Case, PostLabel, Question, SubLabel, Task
from engine.entities.records import Entity
from engine.factify.rules import consolidate
from engine.predictions import PairPrediction, PostPrediction, Prediction
from engine.records import Picture, Record, Span
from engine.registry import read_prediction
from explain.findings import label_words

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """With U+FFFD for NUL and for halves of surrogate pairs, which databases refuse. Offsets hold."""
    return text if text.isascii() and "\x00" not in text else _UNSTORABLE.sub("\ufffd", text)


def now() -> datetime:
    return datetime.now(UTC)


def later_than(moments: Iterable[datetime], wanted: datetime | None = None) -> datetime:
    """Now, or the `wanted` time, unless a clock that ran fast has put one of the moments after it."""
    return max([wanted or now(), *(moment + timedelta(microseconds=1) for moment in moments)])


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
Base64: TypeAlias = Annotated[
    str, AfterValidator(lambda text: b64encode(b64decode(text, validate=True)).decode())
]
Spans: TypeAlias = Annotated[
    tuple[Span, ...],
    Field(max_length=1000),
    AfterValidator(lambda spans: tuple(sorted(set(spans), key=lambda span: (span.start, span.end)))),
]
AnyPrediction: TypeAlias = Annotated[
    SerializeAsAny[PostPrediction] | SerializeAsAny[PairPrediction],
    BeforeValidator(lambda given: read_prediction(given) if isinstance(given, dict) else given),
]
"""Read and written with all its model's detail."""


def lie_within(spans: Iterable[Span], text: str) -> bool:
    return all(0 <= span.start < span.end <= len(text) for span in spans)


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
    def in_words(self) -> str:
        """Such as "rumor", or "text supported, picture altered"."""
        return ", ".join(label_words(*each) for each in self.by_question.items())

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
    explanation: Note = ""
    """For the public: it goes into the report and ClaimReview."""
    note: Note = ""
    """For the desk alone."""
    evidence: Spans = ()
    """The passages of a pair's document that bear on its label."""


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
    """If it was applied to copies, the id of the item that was judged."""
    bulk: bool = False
    """Whether it was given to many items at once, as "nothing to check"."""
    counts_from: Moment | None = None
    """Set if its item had a verdict with a later time, from a clock that ran fast."""
    withdrawn_at: Moment | None = None

    @property
    def moment(self) -> datetime:
        """Its place in the order of its item's verdicts."""
        return self.counts_from or self.at

    def agrees_with(self, finding: Answer) -> bool:
        return self.choice == finding.choice and self.rating in (None, finding.rating)


class Wording(Record):
    """How one reviewer puts an item's claim, and who made it."""

    reviewer: Name
    at: Moment = Field(default_factory=now)
    claim: Note = ""
    """If empty, the item's text is the claim."""
    claimant: Note = ""


class Source(Record):
    """What a reviewer has checked an item against."""

    reviewer: Name
    token: Name = Field(default_factory=new_token)
    at: Moment = Field(default_factory=now)
    changed_at: Moment = Field(default_factory=now)
    url: Link | None = None
    title: Note = ""
    text: Annotated[str, StringConstraints(max_length=2_000_000), AfterValidator(storable)] = ""
    """As it was when the source was attached."""
    remarks: Note = ""
    """On how the text was read, such as by OCR."""
    picture: Base64 | None = None
    """A JPEG at screen size, in base64."""
    cites: Note | None = None
    """The id of another of the desk's items. Nothing of that is copied here, where erasing would miss it."""
    quotes: Spans = ()
    stance: SubLabel | None = None
    """What it makes of the claim, by a person's judgement."""
    removed: bool = False

    @model_validator(mode="after")
    def _quotes_its_own_text(self) -> Self:
        if not lie_within(self.quotes, self.text):
            raise ValueError("a quote lies outside the source's text")
        return self

    @property
    def is_empty(self) -> bool:
        return not (self.url or self.text.strip() or self.picture or self.cites)

    @property
    def quoted(self) -> list[str]:
        return [self.text[span.start : span.end] for span in self.quotes]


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
    wordings: tuple[Wording, ...] = ()
    sources: tuple[Source, ...] = ()
    assignee: Name | None = None

    @property
    def has_work(self) -> bool:
        """Whether it speaks for a reviewer or a model."""
        parts = self.verdicts, self.analyses, self.corrections, self.wordings, self.sources, self.assignee
        return any(parts)

    @property
    def only_bulk(self) -> bool:
        """Whether it has a label, which nobody gave it for itself."""
        return {verdict.bulk for verdict in self.verdicts if not verdict.withdrawn_at} == {True}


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
    wordings: tuple[Wording, ...]
    """Each reviewer's latest, oldest first."""
    sources: tuple[Source, ...]
    """Oldest first, removed ones included."""
    assignee: str | None
    earlier_check: str | None
    """Who has rated the same claim, and how, when the library was last asked."""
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
    def wording(self) -> Wording | None:
        return self.wordings[-1] if self.wordings else None

    @property
    def claim(self) -> str:
        """As a reviewer has worded it, or else the item's text."""
        return (self.wording and self.wording.claim) or self.text

    @property
    def claimant(self) -> str:
        return self.wording.claimant if self.wording else ""

    @property
    def kept_sources(self) -> list[Source]:
        return [source for source in self.sources if not source.removed]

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
        return dict(sorted(latest.items(), key=lambda entry: entry[1].moment))

    @property
    def adjudication(self) -> Verdict | None:
        return next((verdict for verdict in reversed(self.standing) if verdict.adjudicated), None)

    @property
    def settled(self) -> Verdict | None:
        """The verdict that is the label: the adjudicated one, else one on which the opinions agree.

        Where they agree on the label and differ on the rating, it has no rating. An explanation or evidence
        that it lacks is taken from an opinion that agrees with it.
        """
        opinions, chosen = list(self.opinions.values()), self.adjudication
        if chosen is None:
            if len({verdict.choice for verdict in opinions}) != 1:
                return None
            if self._ratings_differ():
                return opinions[-1].model_copy(update={"rating": None})
            chosen = next((verdict for verdict in reversed(opinions) if verdict.rating), opinions[-1])
        lent = {
            name: getattr(verdict, name)
            for verdict in opinions
            for name in ("explanation", "evidence")
            if verdict.agrees_with(chosen) and getattr(verdict, name) and not getattr(chosen, name)
        }
        return chosen.model_copy(update=lent) if lent else chosen

    @property
    def deciding(self) -> list[Verdict]:
        """The verdicts that its status follows from."""
        return [self.adjudication] if self.adjudication else list(self.opinions.values())

    @property
    def considered(self) -> Verdict | None:
        """The settled verdict, unless it was only given in bulk. Models are trained and measured on it."""
        return None if all(verdict.bulk for verdict in self.deciding) else self.settled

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
            wordings=self.wordings,
            sources=self.sources,
            assignee=self.assignee,
        )

    def _ratings_differ(self) -> bool:
        return len({verdict.rating for verdict in self.opinions.values() if verdict.rating}) > 1
