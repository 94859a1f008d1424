"""Which item each reviewer has in hand, and which they have skipped."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Row, select

from db.connection import upsert
from db.states import StepKind
from db.tables import holds, items, skips, steps

HOLD = timedelta(minutes=20)
"""An item left alone for this long goes back to the queue."""


def held_by(connection: Connection, reviewer: str) -> Row[int, datetime] | None:
    """The item's key and the hold's end. A lapsed hold stays until somebody else takes the item."""
    return connection.execute(select(holds.c.item, holds.c.until).where(holds.c.reviewer == reviewer)).first()


def is_live(now: datetime) -> ColumnElement[bool]:
    """A hold that was taken while the clock ran fast has lapsed too."""
    return holds.c.until.between(now, now + HOLD + timedelta(minutes=1))


def holders(connection: Connection, keys: Collection[int], now: datetime) -> dict[int, list[str]]:
    found = defaultdict(list)
    for row in connection.execute(select(holds).where(holds.c.item.in_(list(keys)), is_live(now))):
        found[row.item].append(row.reviewer)
    return found


def hold(connection: Connection, key: int, reviewer: str, now: datetime) -> None:
    lapsed = (holds.c.item == key) & ~is_live(now)
    connection.execute(holds.delete().where(lapsed | (holds.c.reviewer == reviewer)))
    connection.execute(holds.insert(), {"item": key, "reviewer": reviewer, "until": now + HOLD})


def renew(connection: Connection, key: int, reviewer: str, now: datetime) -> None:
    connection.execute(holds.update().filter_by(item=key, reviewer=reviewer).values(until=now + HOLD))


def release(connection: Connection, reviewer: str, key: int | None = None) -> None:
    mine = holds.delete().where(holds.c.reviewer == reviewer)
    connection.execute(mine if key is None else mine.where(holds.c.item == key))


def skip(connection: Connection, key: int, reviewer: str) -> None:
    connection.execute(
        upsert(connection, skips).on_conflict_do_nothing(), {"item": key, "reviewer": reviewer}
    )


def has_skipped(connection: Connection, reviewer: str) -> bool:
    return connection.scalar(select(skips.c.item).where(skips.c.reviewer == reviewer).limit(1)) is not None


def skipped_among(connection: Connection, reviewer: str, keys: Collection[int]) -> set[int]:
    mine = select(skips.c.item).where(skips.c.reviewer == reviewer, skips.c.item.in_(list(keys)))
    return set(connection.scalars(mine))


def unskip(connection: Connection, reviewer: str, key: int | None = None) -> None:
    """The step goes too, since nothing of it is left to undo."""
    for mine in (skips.delete(), steps.delete().filter_by(kind=StepKind.SKIP)):
        mine = mine.filter_by(reviewer=reviewer)
        connection.execute(mine if key is None else mine.filter_by(item=key))


def offer_again(connection: Connection, reviewer: str, key: int) -> None:
    """Ends a skip that was no step of the reviewer's, as after their verdict on a finished item."""
    stepped = select(steps).filter_by(kind=StepKind.SKIP, reviewer=reviewer, item=key).exists()
    connection.execute(skips.delete().filter_by(reviewer=reviewer, item=key).where(~stepped))


def assign(connection: Connection, keys: Collection[int], assignee: str | None) -> None:
    connection.execute(items.update().where(items.c.key.in_(list(keys))).values(assignee=assignee))


def unassign(connection: Connection, reviewer: str) -> None:
    connection.execute(items.update().filter_by(assignee=reviewer).values(assignee=None))
