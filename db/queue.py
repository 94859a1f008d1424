"""Finds the first items of the queue by reading the head of an index, however many there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, Text, bindparam, exists, select, text

from db import search
from db.states import Status
from db.tables import holds, items, skips, verdicts, withdrawals

CANDIDATES = 200
"""A search, or a reviewer's items, are ordered among this many of the newest that pass the filters."""
SORTED_AT_MOST = 2000

_WHO = bindparam("who", type_=Text)
_FREE = (
    ~exists().where(holds.c.item == items.c.key, holds.c.reviewer != _WHO, holds.c.until > bindparam("now")),
    ~exists().where(skips.c.item == items.c.key, skips.c.reviewer == _WHO),
    # The concatenation keeps the planner on the item's few verdicts, not on the reviewer's many.
    (items.c.status != Status.SECOND)
    | ~exists().where(
        verdicts.c.item == items.c.key,
        verdicts.c.reviewer + "" == _WHO,
        ~exists().where(withdrawals.c.token == verdicts.c.token),
    ),
)


@dataclass(frozen=True)
class QueueQuery:
    lanes: Sequence[tuple[str, str]]
    """The statuses and kinds to look in. Each has a stretch of the indexes to itself."""
    order: str
    batch: str | None
    risk: tuple[float, float] | None
    phrase: str
    judged_by: str | None


def first_keys(
    connection: Connection, query: QueueQuery, limit: int, free_for: str | None, now: datetime
) -> list[int]:
    """With `free_for`, only items that no colleague holds and this reviewer has not skipped or judged."""
    rank = None if query.order == "age" else items.c[query.order]
    base = select(items.c.key, items.c.key if rank is None else -rank)
    if free_for is not None:
        base = base.where(*_FREE)
    if query.risk:
        # Adding zero makes the planner read the index of the order asked for, and not sort the whole range.
        walk = query.order != "risk" and _holds_many(connection, query.lanes, query.risk)
        base = base.where((items.c.risk + 0 if walk else items.c.risk).between(*query.risk))
    if query.phrase or query.judged_by:
        statements = _narrowed(connection, base, query)
    else:
        if query.batch is not None:
            base = base.where(items.c.batch == query.batch)
        base = base.order_by(*(() if rank is None else (rank.desc(),)), items.c.key).limit(limit)
        statements = [
            base.where(items.c.status == status, items.c.kind == kind) for status, kind in query.lanes
        ]
    found = {
        (place, key)
        for each in statements
        for key, place in connection.execute(each, {"who": free_for, "now": now})
    }
    return [key for _, key in sorted(found)[:limit]]


def _holds_many(connection: Connection, lanes: Sequence[tuple[str, str]], risk: tuple[float, float]) -> bool:
    within = select(items.c.key).where(items.c.risk.between(*risk)).offset(SORTED_AT_MOST).limit(1)
    return any(
        connection.scalar(within.where(items.c.status == status, items.c.kind == kind))
        for status, kind in lanes
    )


def _narrowed(connection: Connection, base: Select[int, Any], query: QueueQuery) -> list[Select[int, Any]]:
    # Concatenated, so that the planner starts from the words or the reviewer and not from these.
    base = base.where((items.c.status + items.c.kind).in_([status + kind for status, kind in query.lanes]))
    if query.batch is not None:
        base = base.where(items.c.batch + "" == query.batch)
    theirs = verdicts.alias()
    if query.judged_by:
        base = base.join(theirs, theirs.c.item == items.c.key).where(theirs.c.reviewer == query.judged_by)
    if not query.phrase:
        return [base.order_by(theirs.c.key.desc()).limit(CANDIDATES)]
    by_words = search.matching(connection, base, query.phrase).limit(CANDIDATES)
    return [by_words, base.where(items.c.id == query.phrase)]


def waiting_keys(connection: Connection, kind: str, limit: int) -> Sequence[int]:
    """Items to score: those that somebody is looking at, or else the oldest."""
    waiting = select(items.c.key).where(text("scoring = 'waiting'"), items.c.kind == kind)
    on_screen = connection.scalars(waiting.where(items.c.key.in_(select(holds.c.item)))).all()
    return on_screen or connection.scalars(waiting.order_by(items.c.key).limit(limit)).all()


def compared_keys(connection: Connection, limit: int, batch: str | None) -> Sequence[int]:
    """The newest items that have more than one opinion."""
    query = select(items.c.key).where(text("opinions > 1")).order_by(items.c.key.desc()).limit(limit)
    return connection.scalars(query if batch is None else query.where(items.c.batch + "" == batch)).all()
