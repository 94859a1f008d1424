"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

from desk.workspace import Workspace


def existing(chosen: Path | None) -> Workspace:
    """The workspace, for a command that would otherwise create one under a mistyped name."""
    from desk.storage import store

    return store.require(Workspace.find(chosen))


def _after_clearing_leftovers(chosen: Path | None) -> Path | None:
    from desk.jobs.leftovers import clear_leftovers

    clear_leftovers(Workspace.find(chosen))
    return chosen


WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        file_okay=False,
        callback=_after_clearing_leftovers,
        help="The desk's folder. Default: FACTLOUPE_WORKSPACE, or else the user's data folder.",
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Of text files, as in cp1251. Default: it is detected."),
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="A model's name or folder. Default: the one in use."),
]
