"""Hands each reviewer an item that nobody else is judging.

The item in hand is kept in the database, so it survives a refresh and a restart.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Literal, TypeAlias

from sqlalchemy import Connection

from db import holds, queue, steps
from db.holds import HOLD
from desk.records import Item, Note, new_token, now
from desk.states import WANTING_OPINIONS, Status, StepKind
from desk.storage import store
from desk.storage.loading import load, load_keys
from desk.storage.progress import Batch, read_batches
from desk.workspace import Workspace
from engine.cases import Task
from engine.errors import FactloupeError
from engine.records import Record

Order: TypeAlias = Literal["risk", "doubt", "age", "newest"]


class Filters(Record):
    statuses: tuple[Status, ...] = WANTING_OPINIONS
    batch: Note | None = None
    kind: Task | None = None
    risk: tuple[float, float] | None = None
    judged_by: Note | None = None
    search: Note = ""
    order: Order = "risk"
    language: Note | None = None
    checked: bool | None = None
    """Whether the same claim was checked before."""
    copied: bool = False
    """Only posts that have near-copies."""
    holder: Note | None = None
    """Who has the item in hand, or was assigned it."""


class HeldError(FactloupeError):
    """A colleague is judging the item."""


def next_item(workspace: Workspace, reviewer: str, filters: Filters) -> Item | None:
    """The item in the reviewer's hand, or else the first free one, which is put there."""
    with store.reading(workspace) as connection:
        held = holds.held_by(connection, reviewer)
        if held and abs(now() + HOLD - held.until) < timedelta(minutes=1):
            return load_keys(workspace, connection, [held.item])[0]
    with store.writing(workspace) as connection:
        held = holds.held_by(connection, reviewer)
        if (key := held.item if held else next(_free_keys(connection, filters, reviewer), None)) is None:
            return None
        holds.hold(connection, key, reviewer, now())
        return load_keys(workspace, connection, [key])[0]


def list_items(workspace: Workspace, filters: Filters, limit: int = 50) -> list[Item]:
    with store.reading(workspace) as connection:
        places = queue.Selection(connection, as_query(connection, filters)).first(limit)
        return load_keys(workspace, connection, [place.key for place in places])


def take_item(workspace: Workspace, reviewer: str, id: str) -> None:
    """Puts a chosen item in the reviewer's hand, in place of the one that was."""
    with store.writing(workspace) as connection:
        take(connection, reviewer, load(workspace, connection, id))


def take(connection: Connection, reviewer: str, item: Item) -> None:
    """Only two first opinions get in each other's way. Anybody may look, correct or adjudicate."""
    if item.status in WANTING_OPINIONS and reviewer not in item.opinions:
        holders = holds.holders(connection, [item.key], now())[item.key]
        if reviewer not in holders and (rivals := [name for name in holders if name not in item.opinions]):
            raise HeldError(f"{rivals[0]} has this item open. Try again when they have finished.")
    hand_over(connection, reviewer, item.key)


def hand_over(connection: Connection, reviewer: str, key: int) -> None:
    """Puts the item in the reviewer's hand, whoever else has it."""
    holds.unskip(connection, reviewer, key)
    holds.hold(connection, key, reviewer, now())


def put_back(workspace: Workspace, reviewer: str) -> None:
    with store.writing(workspace) as connection:
        holds.release(connection, reviewer)


def skip_item(workspace: Workspace, reviewer: str, id: str) -> None:
    """Leaves the item to colleagues, even if it was assigned to the reviewer, until it is brought back."""
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        holds.unskip(connection, reviewer, item.key)
        steps.push(connection, reviewer, StepKind.SKIP, new_token(), {item.key: item.assignee})
        holds.skip(connection, item.key, reviewer)
        let_go(connection, reviewer, item)


def let_go(connection: Connection, reviewer: str, item: Item) -> None:
    """Ends the reviewer's hold on the item, and their assignment to it."""
    holds.release(connection, reviewer, item.key)
    if item.assignee == reviewer:
        holds.assign(connection, [item.key], None)


def has_skipped(workspace: Workspace, reviewer: str) -> bool:
    with store.reading(workspace) as connection:
        return holds.has_skipped(connection, reviewer)


def bring_back_skipped(workspace: Workspace, reviewer: str) -> None:
    with store.writing(workspace) as connection:
        holds.unskip(connection, reviewer)


def is_blind(batches: Iterable[Batch], filters: Filters) -> bool:
    """Whether the queue holds blind items. It then ignores scores and checks, or it would give them away."""
    unfinished = set(WANTING_OPINIONS).intersection(filters.statuses)
    return any(
        batch.blind
        and filters.batch in (None, batch.name)
        and any(batch.statuses[each] for each in unfinished)
        for batch in batches
    )


def as_query(connection: Connection, filters: Filters) -> queue.QueueQuery:
    """Without whatever blind review forbids."""
    batches = [batch for batch in read_batches(connection) if filters.batch in (None, batch.name)]
    lanes = {
        (status, kind)
        for batch in batches
        for status, kind in batch.lanes
        if status in filters.statuses and filters.kind in (None, kind)
    }
    same = filters.model_dump(exclude={"statuses", "kind", "search"})
    query = queue.QueueQuery(sorted(lanes), phrase=filters.search.strip(), **same)
    if is_blind(batches, filters):
        return replace(query, order="newest" if query.order == "newest" else "age", risk=None, checked=None)
    return query


def _free_keys(connection: Connection, filters: Filters, reviewer: str) -> Iterator[int]:
    """The first that was assigned to the reviewer, the first of all, and one that is only being looked at."""
    query = as_query(connection, filters)
    tries = [(query, False)]
    if query.holder is None and queue.count_assigned(connection, reviewer):
        tries.insert(0, (replace(query, holder=reviewer), False))
    if set(filters.statuses) - set(WANTING_OPINIONS):
        tries.append((query, True))
    for each, sharing in tries:
        free = queue.free_for(reviewer, now(), sharing=sharing)
        yield from (place.key for place in queue.Selection(connection, each, free).first(1))
