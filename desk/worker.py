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
from functools import partial
from typing import get_args

from desk.workspace import Workspace
from engine.cases import Kind
from engine.downloads import DOWNLOADS
from engine.errors import FactloupeError

LINGER_SECONDS = 120
"""Models stay loaded this long after the last item, for the next correction or import."""
RETRY_SECONDS = 60
PAUSE_SECONDS = 0.3

_reports = sys.stdout


def _report(**state: object) -> None:
    _reports.write(json.dumps(state) + "\n")
    _reports.flush()


def _scoring_steps(workspace: Workspace) -> list[Callable[[], int]]:
    from desk.jobs import score_some
    from engine.device import batch_size, device_name

    _report(device=device_name())
    sizes = {"post": batch_size(16), "pair": batch_size(2)}
    return [partial(score_some, workspace, kind, sizes[kind]) for kind in get_args(Kind)]


def _matching_steps(workspace: Workspace) -> list[Callable[[], int]]:
    from desk.matching import index_some

    return [partial(index_some, workspace)]


def work(steps: list[Callable[[], int]]) -> None:
    """Takes the steps in turn. One that fails rests, so that a model which cannot load holds up no other."""
    resting: dict[int, tuple[float, str]] = {}
    idle_since = time.monotonic()
    while resting or time.monotonic() < idle_since + LINGER_SECONDS:
        done, before = 0, dict(resting)
        for place, step in enumerate(steps):
            if place in resting and time.monotonic() < resting[place][0]:
                continue
            try:
                done += step()
                resting.pop(place, None)
            except FactloupeError as error:
                resting[place] = time.monotonic() + RETRY_SECONDS, str(error)
        if resting != before:
            _report(problem=" ".join({cause: None for _, cause in resting.values()}))
        if done:
            idle_since = time.monotonic()
        else:
            time.sleep(PAUSE_SECONDS)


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
    work({"scoring": _scoring_steps, "matching": _matching_steps}[sys.argv[1]](Workspace.find()))
