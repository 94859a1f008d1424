"""Hands each reviewer an item that nobody else has.

The item in hand is kept in the database, so it survives a refresh and a restart.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Literal, TypeAlias

from sqlalchemy import Connection

from db import holds, queue
from desk.records import Item, Note, now
from desk.states import WANTING_OPINIONS, Status
from desk.storage import store
from desk.storage.loading import load, load_keys
from desk.storage.progress import Batch, read_batches
from desk.workspace import Workspace
from engine.cases import Task
from engine.errors import FactloupeError
from engine.records import Record

HOLD = timedelta(minutes=20)
"""An item left alone for this long goes back to the queue."""

Order: TypeAlias = Literal["risk", "doubt", "age"]


class Filters(Record):
    statuses: tuple[Status, ...] = WANTING_OPINIONS
    batch: Note | None = None
    kind: Task | None = None
    risk: tuple[float, float] | None = None
    judged_by: Note | None = None
    search: Note = ""
    order: Order = "risk"


def next_item(workspace: Workspace, reviewer: str, filters: Filters) -> Item | None:
    """The item in the reviewer's hand, or else the first free one, which is put there."""
    with store.reading(workspace) as connection:
        held = holds.held_by(connection, reviewer)
        if held and held.until > now() + HOLD - timedelta(minutes=1):
            return load_keys(workspace, connection, [held.item])[0]
    with store.writing(workspace) as connection:
        held = holds.held_by(connection, reviewer)
        keys = [held.item] if held else _first_keys(connection, filters, 1, reviewer)
        if not keys:
            return None
        holds.hold(connection, keys[0], reviewer, now() + HOLD)
        return load_keys(workspace, connection, keys)[0]


def list_items(workspace: Workspace, filters: Filters, limit: int = 50) -> list[Item]:
    with store.reading(workspace) as connection:
        return load_keys(workspace, connection, _first_keys(connection, filters, limit, None))


def take_item(workspace: Workspace, reviewer: str, id: str) -> None:
    """Puts a chosen item in the reviewer's hand, in place of the one that was."""
    with store.writing(workspace) as connection:
        key = load(workspace, connection, id).key
        if (holder := holds.holder(connection, key, now())) not in (None, reviewer):
            raise FactloupeError(f"{holder} has this item open. Try again when they have finished.")
        holds.unskip(connection, reviewer, key)
        holds.hold(connection, key, reviewer, now() + HOLD)


def put_back(workspace: Workspace, reviewer: str) -> None:
    with store.writing(workspace) as connection:
        holds.release(connection, reviewer)


def skip_item(workspace: Workspace, reviewer: str, id: str) -> None:
    """Leaves the item to colleagues, until `bring_back_skipped`."""
    with store.writing(workspace) as connection:
        key = load(workspace, connection, id).key
        holds.skip(connection, key, reviewer)
        holds.release(connection, reviewer, key)


def has_skipped(workspace: Workspace, reviewer: str) -> bool:
    with store.reading(workspace) as connection:
        return holds.has_skipped(connection, reviewer)


def bring_back_skipped(workspace: Workspace, reviewer: str) -> None:
    with store.writing(workspace) as connection:
        holds.unskip(connection, reviewer)


def is_blind(batches: Iterable[Batch], filters: Filters) -> bool:
    """Whether the queue holds blind items. It then ignores scores, or its order would give them away."""
    unfinished = set(WANTING_OPINIONS).intersection(filters.statuses)
    return any(
        batch.blind
        and filters.batch in (None, batch.name)
        and any(batch.statuses[each] for each in unfinished)
        for batch in batches
    )


def _first_keys(connection: Connection, filters: Filters, limit: int, free_for: str | None) -> list[int]:
    batches = [batch for batch in read_batches(connection) if filters.batch in (None, batch.name)]
    if is_blind(batches, filters):
        filters = filters.model_copy(update={"order": "age", "risk": None})
    lanes = {
        (status, kind)
        for batch in batches
        for status, kind in batch.lanes
        if status in filters.statuses and filters.kind in (None, kind)
    }
    query = queue.QueueQuery(
        sorted(lanes), filters.order, filters.batch, filters.risk, filters.search.strip(), filters.judged_by
    )
    return queue.first_keys(connection, query, limit, free_for, now())
