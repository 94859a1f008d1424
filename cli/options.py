"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        file_okay=False,
        help="The desk's folder. Default: FACTLOUPE_WORKSPACE, or else the user's data folder.",
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="A model's name or folder. Default: the one in use."),
]
