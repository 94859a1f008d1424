"""Each reviewer's steps that can be undone, as a stack."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, RowMapping, select

from db.states import StepKind
from db.tables import steps


def push(
    connection: Connection, reviewer: str, kind: StepKind, token: str, assignees: Mapping[int, str | None]
) -> None:
    """`assignees` has the key of each item of the step, and to whom it was assigned before."""
    step = {"reviewer": reviewer, "kind": kind, "token": token}
    if assignees:
        rows = [step | {"item": key, "assignee": name} for key, name in assignees.items()]
        connection.execute(steps.insert(), rows)


def last(connection: Connection, reviewer: str) -> Sequence[RowMapping]:
    """The rows of the reviewer's latest step."""
    newest = select(steps.c.token).filter_by(reviewer=reviewer).order_by(steps.c.key.desc()).limit(1)
    token = connection.scalar(newest)
    return rows_of(connection, token) if token else []


def rows_of(connection: Connection, token: str) -> Sequence[RowMapping]:
    return connection.execute(select(steps).filter_by(token=token).order_by(steps.c.key)).mappings().all()


def remove(connection: Connection, token: str, key: int | None = None) -> None:
    """The whole step, or its part on one item."""
    whole = steps.delete().filter_by(token=token)
    connection.execute(whole if key is None else whole.filter_by(item=key))
