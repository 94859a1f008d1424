"""Clears away what killed processes left behind. Every command, the server and its workers start with it."""

from contextlib import suppress

from desk.storage.leftovers import clear_scratch
from desk.workspace import Workspace
from engine.errors import FactloupeError


def clear_leftovers(workspace: Workspace) -> None:
    with suppress(FactloupeError, OSError):  # If the workspace is at fault, the work that follows says so.
        clear_scratch(workspace)
        if any(workspace.jobs.glob("*/")):
            from desk.jobs.queues import sweep  # It needs the database, which is slow to import.

            sweep(workspace)
