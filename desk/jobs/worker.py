"""A process behind the server: `python -m desk.jobs.worker NAME [ADDRESS]`.

It runs its queues, and the model process also answers calls at ADDRESS. It writes its status to the server
twice a second, and ends when that fails. Waiting on stdin instead would hang NumPy's import on Windows.
"""

import logging
import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener

from desk.jobs.kinds import queues_of
from desk.jobs.leftovers import clear_leftovers
from desk.jobs.processes import WorkerStatus
from desk.jobs.records import Work
from desk.jobs.runner import run_next
from desk.log import start_log
from desk.scoring.turns import TURNS
from desk.states import JobState
from desk.workspace import Workspace
from engine.backbones.downloads import DOWNLOADS
from engine.environment import environment
from engine.errors import FactloupeError, ModelError
from engine.subprocesses import take_stdout

NICENESS = 5
"""The pages come first. Much more would starve a process that holds the database's lock or a turn."""
POLL_SECONDS = 0.5
LINGER_SECONDS = 20
LONGEST_PAUSE_SECONDS = 60

_log = logging.getLogger("desk.jobs.worker")


def _run_queue(workspace: Workspace, kinds: Sequence[type[Work]], linger: float) -> None:
    """Until it has been idle for `linger` seconds. It slows down while unasked jobs only fail."""
    pause, idle_since = POLL_SECONDS, time.monotonic()
    while time.monotonic() < idle_since + linger:
        try:
            ended = run_next(workspace, kinds)
            stuck = ended == JobState.FAILED and any(kind.is_due(workspace) for kind in kinds)
        except (FactloupeError, OSError):
            _log.exception("The %s queue cannot run", kinds[0].queue)
            ended, stuck = None, True
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS) if stuck else POLL_SECONDS
        if stuck or not ended:
            time.sleep(pause)
        if stuck or ended:
            idle_since = time.monotonic()


def _listen(listener: Listener) -> None:
    while True:
        with suppress(AuthenticationError, EOFError, ConnectionError):
            _start(_answer, listener.accept())


def _answer(connection: Connection) -> None:
    with suppress(EOFError, OSError), connection:  # The caller has gone.
        try:
            call = connection.recv()
            with TURNS.taken(background=False):
                result = call()
            connection.send((result, None))
        except FactloupeError as error:
            connection.send((None, error))
        except Exception as error:
            _log.exception("A call from a page failed")
            connection.send(
                (None, ModelError(f"The model failed ({type(error).__name__}). The log has more."))
            )


def _report(pipe: int, key: str) -> None:
    with suppress(OSError):
        while True:
            device = getattr(sys.modules.get("engine.backbones.device"), "status", "")  # It imports torch.
            status = WorkerStatus(key=key, device=device, downloads=dict(DOWNLOADS))
            os.write(pipe, status.model_dump_json().encode() + b"\n")
            time.sleep(POLL_SECONDS)
    os._exit(0)


def _start(function: Callable[..., None], *arguments: object) -> threading.Thread:
    def run() -> None:
        try:
            function(*arguments)
        except BaseException:  # Without one of its threads it would look well and do nothing.
            _log.exception("A worker's thread failed")
            os._exit(1)

    (thread := threading.Thread(target=run, daemon=True)).start()
    return thread


def main(name: str, address: str | None = None) -> None:
    pipe, key = take_stdout(), secrets.token_hex()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    workspace = None if environment().learn_only else Workspace.find()
    start_log(workspace)
    threads = [_start(_listen, Listener(address, backlog=64, authkey=key.encode()))] if address else []
    _start(_report, pipe, key)
    if workspace:
        clear_leftovers(workspace)
        linger = float("inf") if address else LINGER_SECONDS
        threads += [_start(_run_queue, workspace, kinds, linger) for kinds in queues_of(name)]
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
