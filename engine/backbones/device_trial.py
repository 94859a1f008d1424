"""Runs the examples on a device and on the CPU, and says whether the device can be trusted.

Each run is a process of its own, since a driver's fault can kill a process, or spoil it for good.
"""

import math
import threading
import time
from contextlib import suppress

from pydantic import ConfigDict, Field

from engine.backbones.downloads import DOWNLOADS
from engine.environment import environment
from engine.records import Record
from engine.subprocesses import start_module

RUNNER = "engine.example_run"
TOLERANCE = 0.02
"""Of any probability. A processor's bfloat16, which is coarser than a card's 16 bits, moves them by 0.002."""
DEVICE_SECONDS = 600.0
"""The run on the CPU gets a day, since it may have to download the models."""

_STOPPED = (-2, -9, -15)
"""By a person, or by a system that is short of memory."""


class Fault(Record):
    cause: str
    lasting: bool
    """Whether it would happen again, unlike a lack of memory or of a connection."""


class Run(Record):
    """How far a run has come. The last report has the scores or a fault."""

    model_config = ConfigDict(ser_json_inf_nan="constants", allow_inf_nan=True)

    downloads: dict[str, float] = Field(default_factory=dict)
    scores: dict[str, float] = Field(default_factory=dict)
    fault: Fault | None = None


def try_device(device: str) -> Fault | None:
    if (expected := run_on("cpu")).fault:
        cause = f"it could not be tried, since the examples do not run on the CPU: {expected.fault.cause}"
        return Fault(cause=cause, lasting=False)
    if (found := run_on(device, DEVICE_SECONDS)).fault:
        return Fault(cause=f"the examples failed on it: {found.fault.cause}", lasting=found.fault.lasting)
    for name, here in expected.scores.items():
        there = found.scores.get(name, math.nan)
        if not abs(here - there) <= TOLERANCE:  # NaN fails too.
            cause = f"it disagrees with the CPU on the example {name}: {there:.2f} against {here:.2f}"
            halved = device != "mps" and environment().precision != "full"
            return Fault(cause=cause + ". FACTLOUPE_PRECISION=full may mend that" * halved, lasting=True)
    return None


def run_on(device: str, seconds: float = 24 * 3600.0) -> Run:
    """Its downloads are shown as this process's own."""
    run, began = Run(), time.monotonic()
    with start_module(RUNNER, device) as process:
        (timer := threading.Timer(seconds, process.kill)).start()
        try:
            for line in process.stdout or ():
                with suppress(ValueError):  # A library printed it while it was imported.
                    run = _show_downloads(run, Run.model_validate_json(line))
            process.wait()
        finally:
            _show_downloads(run, Run())
            process.kill()
            timer.cancel()
    if run.scores or run.fault:
        return run
    if time.monotonic() - began >= seconds:
        return Run(fault=Fault(cause=f"no result came in {seconds:.0f} seconds", lasting=True))
    status = process.returncode
    return Run(fault=Fault(cause=f"their process ended with status {status}", lasting=status not in _STOPPED))


def _show_downloads(before: Run, now: Run) -> Run:
    for name in before.downloads.keys() - now.downloads.keys():
        DOWNLOADS.pop(name, None)
    DOWNLOADS.update(now.downloads)
    return now


def first_line(error: Exception) -> str:
    """PyTorch goes on with advice for those who debug it."""
    return str(error).strip().partition("\n")[0][:300].rstrip(".") or type(error).__name__
