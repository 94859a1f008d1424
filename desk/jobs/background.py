"""Starts a worker whenever there is work for it.

Workers are processes of low priority. In threads they would take turns with the pages at Python's lock,
and a decoder that crashed or ran out of memory would take the server with it.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from desk.duplicates.index import is_behind
from desk.storage.progress import left_to_score, scoring_counts
from desk.storage.store import StorageError
from desk.workspace import Workspace
from engine.environment import environment

RESTART_SECONDS = 30


@dataclass
class Job:
    name: str
    has_work: Callable[[Workspace], bool]
    problem: str = ""
    device: str = ""
    downloads: dict[str, float] = field(default_factory=dict)

    def supervise(self, workspace: Workspace, stopping: threading.Event) -> None:
        while not stopping.wait(1):
            try:
                if not self.has_work(workspace):
                    continue
            except StorageError:
                continue  # Every page says so already.
            if status := self._run_worker():
                self.problem = (
                    f"The {self.name} process stopped with status {status}, and will be started again."
                )
                stopping.wait(RESTART_SECONDS)

    def _run_worker(self) -> int:
        self.problem = ""
        # With -P and this path it imports the server's code, not a `desk` that lies in the current folder.
        command = [sys.executable, "-P", "-m", "desk.jobs.worker", self.name]
        variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables
        ) as worker:
            for line in worker.stdout or ():
                if line.startswith(b'{"'):
                    vars(self).update(json.loads(line))
            return worker.wait()


SCORING = Job("scoring", lambda workspace: scoring_is_on() and left_to_score(scoring_counts(workspace)) > 0)
MATCHING = Job("matching", is_behind)


def scoring_is_on() -> bool:
    return environment().scoring


@contextmanager
def running() -> Iterator[None]:
    stopping = threading.Event()
    for job in (SCORING, MATCHING):
        threading.Thread(target=job.supervise, args=(Workspace.find(), stopping), daemon=True).start()
    yield
    stopping.set()
