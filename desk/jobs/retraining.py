"""Retrains, or looks for doubtful labels, in a process of its own, so that it can be watched and stopped.

Its state is a file. A lock that the process holds tells a running job from one that was killed.
"""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Literal, TypeAlias

from filelock import FileLock, Timeout

from desk.scoring.catalogue import SLOTS, new_folder
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.folders import replace_file
from engine.records import Record

Task: TypeAlias = Literal["retrain", "recheck"]
START_SECONDS = 30


class Doubted(Record):
    id: str
    label: str
    likelihood: float
    """Of the desk's label, to a model that did not learn it."""


class Job(Record):
    task: Task
    role: str
    name: str = ""
    state: Literal["starting", "running", "done", "failed"] = "starting"
    step: str = "Starting"
    done: float = 0.0
    doubted: tuple[Doubted, ...] = ()

    @property
    def under_way(self) -> bool:
        return self.state in ("starting", "running")


def start(workspace: Workspace, job: Job) -> None:
    if job.task == "retrain":
        new_folder(workspace, job.name)
    _folder(workspace).mkdir(parents=True, exist_ok=True)
    with FileLock(_folder(workspace) / "starting"):
        if (earlier := current(workspace)) and earlier.under_way:
            raise FactloupeError("Another training is under way. Wait for it, or cancel it.")
        (_folder(workspace) / "cancel").unlink(missing_ok=True)
        _write(workspace, job)
    environment = os.environ | {"FACTLOUPE_WORKSPACE": str(workspace.root)}
    process = subprocess.Popen(
        [sys.executable, "-m", "desk.jobs.retraining"],
        env=environment,
        cwd=Path(__file__).parents[1],
        stdin=subprocess.DEVNULL,
    )
    threading.Thread(target=process.wait, daemon=True).start()


def cancel(workspace: Workspace) -> None:
    (_folder(workspace) / "cancel").touch()


def current(workspace: Workspace) -> Job | None:
    file = _folder(workspace) / "job.json"
    if not file.exists():
        return None
    try:
        with FileLock(_folder(workspace) / "running", timeout=0):
            job = Job.model_validate_json(file.read_bytes())
            if job.state == "running" or (
                job.state == "starting" and time.time() > file.stat().st_mtime + START_SECONDS
            ):
                return job.model_copy(update={"state": "failed", "step": "The training was stopped."})
            return job
    except Timeout:
        return Job.model_validate_json(file.read_bytes())


def _folder(workspace: Workspace) -> Path:
    return workspace.root / "training"


def _write(workspace: Workspace, job: Job, **changes: object) -> None:
    replace_file(_folder(workspace) / "job.json", job.model_copy(update=changes).model_dump_json().encode())


def _run(workspace: Workspace) -> None:
    job = Job.model_validate_json((_folder(workspace) / "job.json").read_bytes())

    def progress(step: str, done: float) -> None:
        if (_folder(workspace) / "cancel").exists():
            raise FactloupeError("The training was cancelled.")
        _write(workspace, job, state="running", step=step, done=done)

    try:
        progress("Gathering the labels", 0)
        from desk.learning import rechecking, training
        from desk.learning.examples import from_verdicts
        from desk.learning.lineage import save_model

        labelled = from_verdicts(workspace, SLOTS[job.role])
        if job.task == "retrain":
            plan = training.plan_for(workspace, SLOTS[job.role])
            model, lineage = training.train(workspace, plan, labelled, "the desk's verdicts", progress)
            save_model(model, new_folder(workspace, job.name), plan.slot.title, lineage)
            _write(workspace, job, state="done")
        else:
            doubted = rechecking.most_doubted(workspace, SLOTS[job.role], labelled, progress)
            _write(
                workspace,
                job,
                state="done",
                doubted=tuple(
                    Doubted(id=id, label=label, likelihood=chance) for id, _, label, chance in doubted
                ),
            )
    except FactloupeError as error:
        _write(workspace, job, state="failed", step=str(error))


if __name__ == "__main__":
    with FileLock(_folder(Workspace.find()) / "running"):
        _run(Workspace.find())
