"""Hands out rising numbers, by which an index outside the database tells what it has yet to read."""

import time

from sqlalchemy import Connection

from db import settings


def take(connection: Connection, count: int = 1) -> range:
    """Numbers above all taken before. They follow the clock, so a restored database repeats none."""
    first = max(settings.read(connection, "last stamp", 0) + 1, time.time_ns() // 1000)
    settings.write(connection, "last stamp", first + count - 1)
    return range(first, first + count)


def mark(connection: Connection, event: str) -> None:
    """Records that the event has happened again."""
    settings.write(connection, event, take(connection)[0])


def last(connection: Connection, event: str) -> int:
    """The stamp of the event's latest occurrence, or 0."""
    return settings.read(connection, event, 0)
