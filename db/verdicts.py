"""Appends verdicts and their withdrawals."""

from datetime import datetime

from sqlalchemy import Connection, select

from db import search
from db.connection import upsert
from db.items import Values
from db.tables import verdicts, withdrawals
from db.tallies import count_verdicts


def append(connection: Connection, key: int, values: Values) -> bool:
    """False, and nothing is written, if a verdict with this token is there already."""
    if connection.scalar(select(verdicts.c.key).where(verdicts.c.token == values["token"])):
        return False
    new = connection.execute(verdicts.insert().returning(verdicts.c.key), values | {"item": key})
    search.index_verdict(connection, new.scalar_one(), values)
    count_verdicts(connection, values["reviewer"], +1)
    return True


def withdraw(connection: Connection, token: str, reviewer: str, at: datetime) -> None:
    once = upsert(connection, withdrawals).on_conflict_do_nothing().returning(withdrawals.c.token)
    if connection.scalar(once, {"token": token, "at": at}):
        count_verdicts(connection, reviewer, -1)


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


def original_token(token: str, key: int) -> str:
    """The inverse of `copy_token`. Any other token stays as it is."""
    return token.removesuffix(copy_token("", key))


def copies_of(connection: Connection, token: str) -> list[tuple[int, str]]:
    """The item's key and the token of each copy."""
    near = select(verdicts.c.item, verdicts.c.token).where(
        verdicts.c.token.between(f"{token}x", f"{token}y"), verdicts.c.copied_from.is_not(None)
    )
    return [(key, each) for key, each in connection.execute(near) if each.rpartition("x")[0] == token]
