"""`factloupe doctor`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import WorkspaceOption
from desk.workspace import Workspace
from engine.errors import FactloupeError

if TYPE_CHECKING:
    from desk.storage.health import Finding


def doctor(
    again: Annotated[bool, typer.Option("--again", help="Try the GPU on the examples again.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Report on the device, the models and the workspace. The exit status is 1 if there is a problem."""
    from desk.scoring.health import device_health, models_health
    from desk.storage.health import workspace_health

    desk = Workspace.find(workspace)
    sound = [
        _report("Device", device_health(again=again)),
        _report("Models", models_health(desk)),
        _report("Workspace", workspace_health(desk)),
    ]
    raise typer.Exit(0 if all(sound) else 1)


def _report(title: str, findings: Iterator["Finding"]) -> bool:
    """Returns whether all are sound. A fault in one part does not keep the next from being checked."""
    typer.echo(title)
    sound = True
    try:
        for finding in findings:
            typer.echo(f"  {'' if finding.sound else 'problem: '}{finding.text}")
            sound &= finding.sound
    except FactloupeError as error:
        typer.echo(f"  problem: {error}")
        return False
    return sound
