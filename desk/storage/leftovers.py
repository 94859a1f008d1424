"""Clears away the files of imports, backups and restores whose process was killed."""

from pathlib import Path

from desk.workspace import Workspace
from engine.scratch import clear_abandoned


def clear_scratch(workspace: Workspace) -> None:
    """Creates nothing, and leaves alone what a living process is using."""

    def finish(folder: Path) -> None:
        from desk.storage import backup, pictures  # Most starts find nothing, and need no database for that.

        backup.finish_restoring(folder)
        backup.clear_destination(folder)
        pictures.settle(workspace, folder)

    for parent in (None, workspace.uploads, workspace.models, workspace.graphs):
        clear_abandoned(parent)
    for parent in (workspace.root, workspace.scratch):
        clear_abandoned(parent, finish)
