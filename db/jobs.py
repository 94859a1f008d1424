"""The rows of jobs."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, RowMapping, select

from db.connection import upsert
from db.states import UNDER_WAY, JobState
from db.tables import jobs


def add(connection: Connection, **values: object) -> None:
    """Adds nothing if the token is known."""
    fresh = {"state": JobState.QUEUED, "attempts": 0, "step": "Waiting to start", "done": 0.0}
    connection.execute(upsert(connection, jobs).on_conflict_do_nothing(), fresh | values)


def in_queue(connection: Connection, queue: str) -> Sequence[RowMapping]:
    """Oldest first."""
    return connection.execute(select(jobs).filter_by(queue=queue).order_by(jobs.c.key)).mappings().all()


def state_of(connection: Connection, token: str) -> str | None:
    return connection.scalar(select(jobs.c.state).filter_by(token=token))


def change(connection: Connection, token: str, when: Collection[JobState], **values: object) -> bool:
    """Whether the job was in one of the states `when`, and so was changed."""
    update = jobs.update().where(jobs.c.token == token, jobs.c.state.in_(when)).values(**values)
    return connection.execute(update).rowcount == 1


def prune(connection: Connection, queue: str, kept: int) -> None:
    """Deletes all but the newest of the jobs that have ended."""
    ended = select(jobs.c.key).where(jobs.c.queue == queue, jobs.c.state.not_in(UNDER_WAY))
    connection.execute(jobs.delete().where(jobs.c.key.in_(ended.order_by(jobs.c.key.desc()).offset(kept))))


def states(connection: Connection) -> dict[str, str]:
    """By token."""
    return {row.token: row.state for row in connection.execute(select(jobs.c.token, jobs.c.state))}
