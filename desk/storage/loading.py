"""Reads items whole: case, verdicts, analyses, corrections, wordings and sources."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from sqlalchemy import Connection

from db import items
from desk.records import Correction, Item, Labels, Scored, Source, Verdict, Wording, storable
from desk.storage import store
from desk.workspace import Workspace
from engine.cases import Case, Pair, Post
from engine.errors import FactloupeError

PAGE = 500


class NoSuchItemError(FactloupeError):
    def __init__(self, id: str) -> None:
        super().__init__(f"There is no item with the id {id}. It may have been erased.")


def every_item(
    workspace: Workspace, batch: str | None = None, after: int = 0, *, judged: bool = False
) -> Iterator[Item]:
    """In order of arrival, a page at a time, so that memory stays flat and no writer is kept waiting.

    With `judged`, only those that ever had a verdict.
    """
    while store.exists(workspace):
        with store.reading(workspace) as connection:
            page = items.after(connection, after, PAGE, batch, judged=judged)
        if not page:
            return
        yield from (as_item(workspace, stored) for stored in page)
        after = page[-1].item["key"]


def find_item(workspace: Workspace, id: str) -> Item | None:
    with store.reading(workspace) as connection:
        return next(
            (as_item(workspace, stored) for stored in items.with_ids(connection, [storable(id)])), None
        )


def find_items(workspace: Workspace, keys: Sequence[int]) -> list[Item]:
    """In the order of their keys, without any that was erased."""
    with store.reading(workspace) as connection:
        return load_keys(workspace, connection, keys)


def load(workspace: Workspace, connection: Connection, id: str) -> Item:
    if not (found := items.with_ids(connection, [storable(id)])):
        raise NoSuchItemError(id)
    return as_item(workspace, found[0])


def load_keys(workspace: Workspace, connection: Connection, keys: Sequence[int]) -> list[Item]:
    return [as_item(workspace, stored) for stored in items.with_keys(connection, keys)]


def as_item(workspace: Workspace, stored: items.Stored) -> Item:
    row = stored.item
    pictures = {each["position"]: workspace.images / each["name"] for each in stored.pictures}
    corrections = tuple(Correction.model_validate(each) for each in stored.corrections)
    first, second = pictures.pop(0, None), pictures.pop(1, None)
    case: Case
    if row["kind"] == "post":
        case = Post(
            row["text"],
            first,
            corrections[-1].entities if corrections else None,
            tuple(pictures.values()),
            row["missing_images"],
        )
    else:
        case = Pair(row["text"], row["document"], first, second)
    return Item(
        key=row["key"],
        id=row["id"],
        batch=row["batch"],
        added_at=row["added_at"],
        case=case,
        copy_group=row["copy_group"],
        columns=row["extra"],
        given=Labels(label=row["label"], text_label=row["text_label"], image_label=row["image_label"]),
        parent=row["parent"],
        verdicts=tuple(sorted(map(Verdict.model_validate, stored.verdicts), key=attrgetter("moment"))),
        analyses=tuple(Scored.model_validate(each) for each in stored.analyses),
        corrections=corrections,
        wordings=tuple(map(Wording.model_validate, stored.wordings)),
        sources=tuple(sorted(map(Source.model_validate, stored.sources), key=attrgetter("at"))),
        assignee=row["assignee"],
        earlier_check=row["earlier_check"],
        problem=row["problem"],
        opinions_wanted=row["opinions_wanted"],
        blind=row["blind"],
        blind_columns=tuple(row["blind_columns"]),
    )
