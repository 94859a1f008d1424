"""What the routes take and give."""

from base64 import b64decode
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from desk.intake.limits import MAX_COLUMNS, MAX_TEXT
from desk.records import Answer, AnyPrediction, Item, Link, Name, Note, Source, Spans, Verdict, lie_within
from desk.review.checked import checked_id
from desk.review.drafts import Draft
from desk.review.queue import Filters
from desk.review.rules import visible
from desk.rows import Rejected, Row
from desk.states import Status
from desk.storage.adding import MAX_ID
from engine.cases import Case, Pair, Post, SubLabel, Task
from engine.errors import PictureError
from engine.pictures import open_picture
from engine.records import Record

Text = Annotated[str, Field(max_length=MAX_TEXT)]
# Pydantic's own type drops what is not base64, and would turn a file name into a picture.
Base64 = Annotated[bytes, AfterValidator(lambda content: b64decode(content, validate=True))]


class Body(Record):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Submitted(Body):
    """A post or a pair. Pictures are base64 content: the server opens no path and no URL for a caller."""

    id: str = Field(default="", description="If empty, one is made from the content.")
    text: Text = ""
    image: Base64 | None = None
    claim: Text = ""
    document: Text = ""
    claim_image: Base64 | None = None
    document_image: Base64 | None = None
    columns: dict[Text, Text] = Field(default={}, max_length=MAX_COLUMNS)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.text or self.image) == bool(
            self.claim or self.document or self.claim_image or self.document_image
        ):
            raise ValueError(
                "give a post (text, image) or a pair (claim, document, claim_image, document_image)"
            )
        return self

    def as_row(self, number: int) -> Row:
        case: Case = Post(self.text, self.image or None)
        if not (self.text or self.image):
            case = Pair(self.claim, self.document, self.claim_image or None, self.document_image or None)
        return Row(number, self.id or checked_id(case), case, columns=self.columns)

    def as_imported(self, number: int) -> Row | Rejected:
        """As an import would have it: without a picture that does not open, and with a warning."""
        row, faults = self.as_row(number), {}
        for name, picture in row.case.pictures.items():
            try:
                if picture:
                    open_picture(picture)
            except PictureError as error:
                faults[name] = str(error)
        case = replace(row.case, **dict.fromkeys(faults))  # type: ignore[arg-type]
        if not any([*(text.strip() for text in case.texts.values()), *case.pictures.values()]):
            return Rejected(number, " ".join(["It has no text and no picture.", *faults.values()]))
        if isinstance(case, Post):
            case = replace(case, missing_images=len(faults))
        return replace(
            row,
            case=case,
            warnings=tuple(f"{each} The row was imported without it." for each in faults.values()),
        )


class Submission(Body):
    batch: Name = "Submitted"
    items: list[Submitted] = Field(max_length=10_000)


class ToScore(Body):
    items: list[Submitted] = Field(max_length=256)


class Signed(Body):
    reviewer: Name | None = Field(
        default=None, description="Needed without sign-in. A token's own name wins."
    )


class Asking(Signed):
    filters: Filters = Filters()


class Rewording(Signed):
    id: Text
    claim: Note = Field(default="", description="If empty, the item's text is the claim.")
    claimant: Note = ""


class Attaching(Signed):
    """The server opens no link for a caller: send the text that is to be kept."""

    id: Text
    url: Link | None = None
    title: Note = ""
    text: Text = ""
    quotes: Spans = ()
    stance: SubLabel | None = None

    @model_validator(mode="after")
    def _quotes_its_text(self) -> Self:
        if not lie_within(self.quotes, self.text):
            raise ValueError("a quote lies outside the text")
        return self


class Drafting(Signed):
    id: str = Field(max_length=MAX_ID)
    token: Name
    draft: Draft


class Judging(Asking, Answer):
    id: Text
    token: Name = Field(description="Unique to this verdict. Send the same one again if no answer came.")
    adjudicate: bool = Field(default=False, description="For an admin: settle a disputed item.")
    copies: list[Text] = Field(
        default=[], max_length=1000, description="The ids of near-copies that get it too."
    )
    next: bool = Field(default=False, description="Also take the next item of the queue.")


class Shown(Record):
    """An item as one person may see it: blind review hides the analysis, columns and others' work."""

    key: int
    id: str
    batch: str
    added_at: datetime
    kind: Task
    status: Status
    text: str = Field(description="The post's text, or the claim.")
    document: str
    claim_reviewed: str = Field(description="As a reviewer has worded it, or else the text.")
    claimant: str
    item_sources: tuple[Source, ...]
    assignee: str | None
    pictures: dict[str, str] = Field(description="Names for /api/pictures, by field.")
    columns: dict[str, str]
    hidden: bool
    analysis: AnyPrediction | None
    settled: Verdict | None = Field(
        description="The adjudicated verdict, or the one on which reviewers agree."
    )
    verdicts: tuple[Verdict, ...]

    @classmethod
    def of(cls, item: Item, reviewer: str | None) -> Self:
        seen = visible(item, reviewer)
        sides = item.case.pictures
        sides |= {f"image_{place}": path for place, path in enumerate(item.more_images, 2)}
        return cls(
            key=item.key,
            id=item.id,
            batch=item.batch,
            added_at=item.added_at,
            kind=item.kind,
            status=item.status,
            text=item.text,
            document=item.case.texts.get("document", ""),
            claim_reviewed=(seen.wording and seen.wording.claim) or item.text,
            claimant=seen.wording.claimant if seen.wording else "",
            item_sources=seen.sources,
            assignee=item.assignee,
            pictures={name: path.name for name, path in sides.items() if isinstance(path, Path)},
            columns=seen.columns,
            hidden=seen.hidden,
            analysis=seen.analysis,
            settled=seen.settled,
            verdicts=seen.verdicts,
        )


class Saved(Record):
    verdict: Verdict
    next: Shown | None = None


class Logged(Verdict):
    id: str = Field(description="The item's.")
