"""The counters that stand in for counting items and verdicts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, Table, select

from db.tables import reviewers, tallies

SORT = ("batch", "kind", "status", "scoring")


def count_items(
    connection: Connection,
    came: Iterable[Mapping[Any, Any]] = (),
    went: Iterable[Mapping[Any, Any]] = (),
    each: int = 1,
) -> None:
    changes = Counter(tuple(item[name] for name in SORT) for item in came)
    changes.subtract(tuple(item[name] for name in SORT) for item in went)
    for sort, change in changes.items():
        _add(connection, tallies, dict(zip(SORT, sort, strict=True)), change * each)


def count_verdicts(connection: Connection, reviewer: str, change: int) -> None:
    _add(connection, reviewers, {"name": reviewer}, change)


def item_tallies(connection: Connection) -> Sequence[RowMapping]:
    return connection.execute(select(tallies).where(tallies.c.total > 0)).mappings().all()


def verdict_tallies(connection: Connection) -> dict[str, int]:
    found = connection.execute(select(reviewers).where(reviewers.c.total > 0).order_by(reviewers.c.name))
    return {row.name: row.total for row in found}


def _add(connection: Connection, table: Table, key: dict[str, str], change: int) -> None:
    if not change:
        return
    raised = table.update().filter_by(**key).values(total=table.c.total + change)
    if not connection.execute(raised).rowcount:
        connection.execute(table.insert(), key | {"total": change})
