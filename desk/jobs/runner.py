"""Runs the jobs of a queue."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from filelock import FileLock, Timeout

from db import jobs
from desk.jobs.queues import end, recent, submit
from desk.jobs.records import Attempt, Cancelled, Job, Work
from desk.states import JobState
from desk.storage import store
from desk.workspace import Workspace
from engine.errors import FactloupeError

_log = logging.getLogger(__name__)


def has_work(workspace: Workspace, kinds: Sequence[type[Work]]) -> bool:
    return store.exists(workspace) and (
        any(job.under_way for job in recent(workspace, *kinds))
        or any(kind.is_due(workspace) for kind in kinds)
    )


def run_next(workspace: Workspace, kinds: Sequence[type[Work]]) -> JobState | None:
    """Runs the first job of the kinds' queue, if there is one, and returns how it ended.

    A lock ends with its process, so whoever gets the queue's lock knows that a running job was killed.
    """
    if not has_work(workspace, kinds):
        return None
    with suppress(Timeout), FileLock(workspace.make(workspace.jobs) / f"{kinds[0].queue}.lock", timeout=0):
        if not _first(workspace, kinds):
            for kind in kinds:
                if kind.is_due(workspace):
                    submit(workspace, kind())
        if job := _first(workspace, kinds):
            state, why = _attempt(workspace, job)
            end(workspace, job, state, why)
            _log.info("%s: %s", type(job.work).__name__, state)
            return state
    return None


def _first(workspace: Workspace, kinds: Sequence[type[Work]]) -> Job[Work] | None:
    return next((job for job in recent(workspace, *kinds) if job.under_way), None)


def _attempt(workspace: Workspace, job: Job[Work]) -> tuple[JobState, str]:
    name, number = type(job.work).__name__, job.attempts + 1
    with store.writing(workspace) as connection:
        startable = JobState.QUEUED, JobState.RUNNING
        if not jobs.change(connection, job.token, startable, state=JobState.RUNNING, attempts=number):
            return JobState.CANCELLED, ""
    if number > job.work.attempts:
        return JobState.FAILED, f"Its process stopped {job.attempts} times, perhaps for lack of memory."
    _log.info("%s: attempt %d", name, number)
    try:
        job.work.run(Attempt(workspace, job.token, number))
    except Cancelled:
        return JobState.CANCELLED, ""
    except Exception as error:
        _log.exception("%s failed", name)
        foreseen = isinstance(error, FactloupeError)
        return JobState.FAILED, str(
            error
        ) if foreseen else f"It failed ({type(error).__name__}). The log has more."
    return JobState.DONE, ""
