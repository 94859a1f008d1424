"""A process that does one background job until none of it is left: `python -m desk.worker JOB`.

It reports on stdout, a JSON object a line, and ends when its stdin closes, as it does when the server dies.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial

from desk.states import Scoring
from desk.storage.progress import scoring_counts
from desk.workspace import Workspace
from engine.backbones.downloads import DOWNLOADS
from engine.errors import FactloupeError

LINGER_SECONDS = 120
"""Models stay loaded this long after the last item, for the next correction or import."""
RETRY_SECONDS = 60
PAUSE_SECONDS = 0.5

_reports = sys.stdout


def _report(**state: object) -> None:
    _reports.write(json.dumps(state) + "\n")
    _reports.flush()


def _use_only_idle_time() -> None:
    """For the thread that runs the models. One that holds the database's lock must never be starved."""
    if sys.platform == "linux":
        with suppress(OSError):  # Some sandboxes refuse.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _score(workspace: Workspace) -> None:
    from desk.scoring.backlog import retry_stalled, score_next
    from desk.scoring.bulk import bulk

    retry_at, idler = 0.0, ThreadPoolExecutor(1, initializer=_use_only_idle_time)

    def score() -> int:
        scorer = bulk()
        _report(device=scorer.place)
        return score_next(
            workspace, replace(scorer, predict=lambda *given: idler.submit(scorer.predict, *given).result())
        )

    def retry() -> int:
        nonlocal retry_at
        counts = scoring_counts(workspace)
        if counts[Scoring.STALLED] and not counts[Scoring.WAITING] and time.monotonic() > retry_at:
            retry_at = time.monotonic() + RETRY_SECONDS
            return retry_stalled(workspace)
        return 0

    _work([retry, score])


def _match(workspace: Workspace) -> None:
    from desk.duplicates.index import index_some

    _work([partial(index_some, workspace)])


def _work(steps: list[Callable[[], int]]) -> None:
    """Takes the steps in turn, and slows down while they only fail."""
    pause, idle_since = PAUSE_SECONDS, time.monotonic()
    while time.monotonic() < idle_since + LINGER_SECONDS:
        done, problem = 0, ""
        for step in steps:
            try:
                done += step()
            except FactloupeError as error:
                problem = str(error)
        if done or problem:
            _report(problem=problem)
            idle_since = time.monotonic()
        pause = min(2 * pause, RETRY_SECONDS) if problem and not done else PAUSE_SECONDS
        time.sleep(0 if done else pause)


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _report_downloads() -> None:
    while True:
        _report(downloads=dict(DOWNLOADS))
        time.sleep(1)


if __name__ == "__main__":
    sys.stdout = sys.stderr  # Libraries print too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(15)
    for watcher in (_end_with_the_server, _report_downloads):
        threading.Thread(target=watcher, daemon=True).start()
    {"scoring": _score, "matching": _match}[sys.argv[1]](Workspace.find())
