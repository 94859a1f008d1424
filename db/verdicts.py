"""Appends verdicts and their withdrawals, and lists them."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, Row, select

from db.connection import upsert
from db.items import Values
from db.tables import verdicts, withdrawals
from db.tallies import count_verdicts


def append(connection: Connection, key: int, values: Values) -> bool:
    """False, and nothing is written, if a verdict with this token is there already."""
    if connection.scalar(select(verdicts.c.key).where(verdicts.c.token == values["token"])):
        return False
    connection.execute(verdicts.insert(), values | {"item": key})
    count_verdicts(connection, values["reviewer"], +1)
    return True


def withdraw(connection: Connection, token: str, reviewer: str, at: datetime) -> None:
    once = upsert(connection, withdrawals).on_conflict_do_nothing().returning(withdrawals.c.token)
    if connection.scalar(once, {"token": token, "at": at}):
        count_verdicts(connection, reviewer, -1)


def newest(
    connection: Connection, limit: int, offset: int = 0, reviewer: str | None = None, undoable: bool = False
) -> Sequence[Row[int, str]]:
    """The item's key and the token of each, newest first. `undoable` leaves out the withdrawn, and copies."""
    query = select(verdicts.c.item, verdicts.c.token).order_by(verdicts.c.key.desc())
    if reviewer is not None:
        query = query.where(verdicts.c.reviewer == reviewer)
    if undoable:
        query = query.outerjoin(withdrawals).where(
            withdrawals.c.token.is_(None), verdicts.c.copied_from.is_(None)
        )
    return connection.execute(query.limit(limit).offset(offset)).all()


def last_token(connection: Connection) -> str | None:
    """The token of the newest verdict, which therefore changes with each one."""
    return connection.scalar(select(verdicts.c.token).order_by(verdicts.c.key.desc()).limit(1))


def rated_keys(connection: Connection) -> set[int]:
    """The items that were ever given a rating."""
    return set(connection.scalars(select(verdicts.c.item).where(verdicts.c.rating.is_not(None))))


def any_rated(connection: Connection) -> bool:
    return (
        connection.scalar(select(verdicts.c.key).where(verdicts.c.rating.is_not(None)).limit(1)) is not None
    )


def copy_token(token: str, key: int) -> str:
    """The token of a verdict's copy on another item."""
    return f"{token}x{key}"


def copies_of(connection: Connection, token: str) -> list[tuple[int, str]]:
    """The item's key and the token of each copy."""
    near = select(verdicts.c.item, verdicts.c.token).where(
        verdicts.c.token.between(f"{token}x", f"{token}y"), verdicts.c.copied_from.is_not(None)
    )
    return [(key, each) for key, each in connection.execute(near) if each.rpartition("x")[0] == token]
