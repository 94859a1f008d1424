"""The server's side of its workers: starts them when they are wanted, and calls the one with the models.

In threads they would take turns with the pages at Python's lock, and a decoder that crashed or ran out of
memory would take the server with it.
"""

import logging
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import ParamSpec, TypeVar

from pydantic import Field

from desk.jobs.kinds import KINDS, MODEL_PROCESS, process_of, queues_of
from desk.jobs.leftovers import clear_leftovers
from desk.jobs.runner import has_work
from desk.storage import store
from desk.workspace import Workspace
from engine.backbones.downloads import DOWNLOADS
from engine.errors import ModelError
from engine.records import Record
from engine.subprocesses import start_module

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

POLL_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30

_log = logging.getLogger(__name__)


class WorkerStatus(Record):
    key: str = ""
    """What a caller must prove that it knows."""
    device: str = ""
    downloads: dict[str, float] = Field(default_factory=dict)


class Worker:
    def __init__(self, name: str) -> None:
        self.name, self.status = name, WorkerStatus()
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._address, self._pause = "", POLL_SECONDS

    def supervise(self, workspace: Workspace, stopping: threading.Event) -> None:
        """Starts it whenever it has work, and more slowly while it keeps dying young."""
        while not stopping.wait(self._pause):
            with suppress(store.StorageError):  # Every page says so already.
                if not self._is_alive() and any(has_work(workspace, each) for each in queues_of(self.name)):
                    self._start()

    def connect(self) -> Connection:
        self._start()
        return Client(self._address, authkey=self.status.key.encode())

    def stop(self) -> None:
        with self._starting:
            if process := self._process:
                self._process = None
                process.kill()  # Every job is safe to kill.
                process.wait()

    def _is_alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _start(self) -> None:
        """Returns once it has reported, or died."""
        with self._starting:
            if self._is_alive():
                return
            arguments = [self.name]
            private = tempfile.TemporaryDirectory(prefix="factloupe-")
            if self.name == MODEL_PROCESS:
                pipe = rf"\\.\pipe\{Path(private.name).name}"
                self._address = pipe if sys.platform == "win32" else f"{private.name}/socket"
                arguments.append(self._address)
            self._process = start_module("desk.jobs.worker", *arguments)
            self._read_status(self._process)
            threading.Thread(target=self._watch, args=(self._process, private), daemon=True).start()

    def _read_status(self, process: subprocess.Popen[bytes]) -> bool:
        for line in process.stdout or ():
            with suppress(ValueError):  # A library printed it while it was imported.
                self.status = WorkerStatus.model_validate_json(line)
                return True
        return False

    def _watch(self, process: subprocess.Popen[bytes], private: tempfile.TemporaryDirectory[str]) -> None:
        began = time.monotonic()
        with private, process:
            _log.info("The %s process has started as %d", self.name, process.pid)
            while self._read_status(process):
                pass
        with self._starting:
            if self._process is process:
                self.status = WorkerStatus()
        young = process.returncode and time.monotonic() < began + 2 * LONGEST_PAUSE_SECONDS
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS) if young else POLL_SECONDS
        if process.returncode and self._process:
            _log.error("The %s process stopped with status %d", self.name, process.returncode)


_workers: dict[str, Worker] = {}


@contextmanager
def running(workspace: Workspace | None) -> Iterator[None]:
    """For the life of a server. Without a workspace it runs no jobs, and only answers calls."""
    stopping = threading.Event()
    _workers.update({name: Worker(name) for name in map(process_of, KINDS)})
    if workspace:
        clear_leftovers(workspace)
        for worker in _workers.values():
            threading.Thread(target=worker.supervise, args=(workspace, stopping), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        while _workers:
            _workers.popitem()[1].stop()


def in_model_process(
    function: Callable[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
) -> Result:
    """Calls the function where the models are, ahead of background work. With no server, that is here.

    The function, its arguments and its result are pickled, and must hold no tensor.
    """
    call = partial(function, *arguments, **named)
    if (worker := _workers.get(MODEL_PROCESS)) is None:
        return call()
    try:
        with worker.connect() as connection:
            connection.send(call)
            result, error = connection.recv()
    except (EOFError, OSError, AuthenticationError) as cause:
        raise ModelError("The model process stopped, perhaps for lack of memory. Try again.") from cause
    if error:
        raise error
    return result


def model_status() -> WorkerStatus:
    worker = _workers.get(MODEL_PROCESS)
    return worker.status if worker else WorkerStatus(downloads=dict(DOWNLOADS))
