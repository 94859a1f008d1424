"""Which item each reviewer has in hand, and which they have skipped."""

from datetime import datetime

from sqlalchemy import Connection, Row, select

from db.connection import upsert
from db.tables import holds, skips


def held_by(connection: Connection, reviewer: str) -> Row[int, datetime] | None:
    """The item's key and the hold's end. A lapsed hold stays until somebody else takes the item."""
    return connection.execute(select(holds.c.item, holds.c.until).where(holds.c.reviewer == reviewer)).first()


def holder(connection: Connection, key: int, now: datetime) -> str | None:
    return connection.scalar(select(holds.c.reviewer).where(holds.c.item == key, holds.c.until > now))


def hold(connection: Connection, key: int, reviewer: str, until: datetime) -> None:
    connection.execute(holds.delete().where((holds.c.item == key) | (holds.c.reviewer == reviewer)))
    connection.execute(holds.insert(), {"item": key, "reviewer": reviewer, "until": until})


def release(connection: Connection, reviewer: str, key: int | None = None) -> None:
    mine = holds.delete().where(holds.c.reviewer == reviewer)
    connection.execute(mine if key is None else mine.where(holds.c.item == key))


def skip(connection: Connection, key: int, reviewer: str) -> None:
    connection.execute(
        upsert(connection, skips).on_conflict_do_nothing(), {"item": key, "reviewer": reviewer}
    )


def has_skipped(connection: Connection, reviewer: str) -> bool:
    return connection.scalar(select(skips.c.item).where(skips.c.reviewer == reviewer).limit(1)) is not None


def unskip(connection: Connection, reviewer: str, key: int | None = None) -> None:
    mine = skips.delete().where(skips.c.reviewer == reviewer)
    connection.execute(mine if key is None else mine.where(skips.c.item == key))
