"""Submits, lists and cancels jobs."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from db import jobs
from desk.jobs.records import Job, Work, WorkT
from desk.records import new_token
from desk.states import UNDER_WAY, JobState
from desk.storage import store
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.scratch import Scratch

KEPT = 50
"""Ended jobs, in each queue."""


def submit(
    workspace: Workspace, work: Work, token: str | None = None, stage: Callable[[Path], object] | None = None
) -> None:
    """Queues the work, once for each `token`. `stage` first puts its files in the folder that it is given."""
    token = token or new_token()
    with store.reading(workspace) as connection:
        if jobs.state_of(connection, token):
            return
    with store.faults_explained(), ExitStack() as stack:
        if stage:
            staged = stack.enter_context(Scratch(workspace.make(workspace.scratch))) / "files"
            staged.mkdir(mode=0o700)
            stage(staged)
            stack.callback(sweep, workspace)
        with store.writing(workspace) as connection:
            if jobs.state_of(connection, token):
                return
            queued = jobs.in_queue(connection, work.queue) if work.one_at_most else ()
            if any(row["state"] in UNDER_WAY for row in queued):
                raise FactloupeError(f"Another {work.queue} is under way. Wait for it, or cancel it.")
            fields = work.model_dump(mode="json")
            jobs.add(connection, token=token, queue=work.queue, kind=type(work).__name__, work=fields)
            if stage:
                staged.rename(workspace.make(workspace.jobs) / token)


def recent(workspace: Workspace, *kinds: type[WorkT]) -> list[Job[WorkT]]:
    """The jobs of some kinds of one queue, oldest first."""
    if not store.exists(workspace):
        return []
    named = {kind.__name__: kind for kind in kinds}
    with store.reading(workspace) as connection:
        return [
            Job(
                row["token"],
                named[row["kind"]].model_validate(row["work"]),
                JobState(row["state"]),
                row["attempts"],
                row["step"],
                row["done"],
            )
            for row in jobs.in_queue(connection, kinds[0].queue)
            if row["kind"] in named
        ]


def cancel(workspace: Workspace, token: str) -> None:
    """A running job stops when it next reports progress, and can no longer finish."""
    with store.writing(workspace) as connection:
        jobs.change(connection, token, [JobState.QUEUED], state=JobState.CANCELLED)
        jobs.change(connection, token, [JobState.RUNNING], state=JobState.CANCELLING)
    sweep(workspace)


def end(workspace: Workspace, job: Job[Work], state: JobState, why: str = "") -> None:
    with store.writing(workspace) as connection:
        jobs.change(connection, job.token, UNDER_WAY, state=state, step=why)
        jobs.prune(connection, job.work.queue, KEPT)
    sweep(workspace)


def sweep(workspace: Workspace) -> None:
    """Deletes the folders of jobs that have ended, and the reports of those that are forgotten."""
    folders, reports = list(workspace.jobs.glob("*/")), list(workspace.reports.glob("*"))
    # A folder arrives in the transaction that adds its job, so waiting for the lock tells a dead one.
    with (store.writing if folders else store.reading)(workspace) as connection:
        states = jobs.states(connection)
    for folder in folders:
        if states.get(folder.name) not in UNDER_WAY:
            shutil.rmtree(folder, ignore_errors=True)  # Another process may be sweeping too.
    for report in reports:
        if report.name not in states:
            report.unlink(missing_ok=True)
