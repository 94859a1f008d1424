"""Keeps what a reviewer has put in a verdict form until it is saved. Nobody else sees it."""

from typing import Self

from pydantic import ConfigDict

from db import casework, holds, items
from desk.records import Answer, Name, Note, Spans, now
from desk.review.checked import PREFIX
from desk.storage import store
from desk.storage.loading import NoSuchItemError
from desk.workspace import Workspace
from engine.records import Record


class Draft(Record):
    """As typed, so its links may not be links yet."""

    model_config = ConfigDict(extra="forbid")

    rating: Name | None = None
    explanation: Note = ""
    note: Note = ""
    sources: Note = ""
    article_url: Note = ""
    evidence: Spans = ()

    @classmethod
    def of(cls, answer: Answer) -> Self:
        links = {"sources": "\n".join(answer.sources), "article_url": answer.article_url or ""}
        return cls.model_validate({name: getattr(answer, name) for name in cls.model_fields} | links)


def read_draft(workspace: Workspace, id: str, reviewer: str, earlier: Answer | None = None) -> Draft:
    """The form's content: the draft, laid over an `earlier` answer."""
    fields = dict(Draft.of(earlier or Answer()))
    if store.exists(workspace):
        with store.reading(workspace) as connection:
            fields |= casework.draft(connection, id, reviewer)
    return Draft.model_validate(fields)


def keep_draft(workspace: Workspace, id: str, reviewer: str, token: str, changes: Draft) -> None:
    """Stores the fields that were set in `changes`, unless the form's verdict, `token`, is saved already.

    Somebody who is typing has not left the item alone, so their hold is renewed.
    """
    with store.writing(workspace) as connection:
        found = items.with_ids(connection, [id])
        if not found and not id.startswith(PREFIX):
            raise NoSuchItemError(id)
        key = None
        for stored in found:
            if any(verdict["token"] == token for verdict in stored.verdicts):
                return
            holds.renew(connection, key := stored.item["key"], reviewer, now())
        content = casework.draft(connection, id, reviewer) | changes.model_dump(
            mode="json", exclude_unset=True
        )
        casework.put_draft(connection, id, key, reviewer, content, now())


def drop_draft(workspace: Workspace, id: str, reviewer: str) -> None:
    with store.writing(workspace) as connection:
        casework.drop_draft(connection, id, reviewer)
