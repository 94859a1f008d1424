"""`factloupe export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import WorkspaceOption
from desk.exports.formats import Format


def export(
    format: Annotated[Format, typer.Option("--format", "-f", case_sensitive=False)] = Format.JSONL,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="The file to write, or for a dataset a new folder. Pictures that a JSONL, CSV or XLSX file "
            "names are copied beside it. Default: stdout.",
        ),
    ] = None,
    batch: Annotated[str | None, typer.Option(help="Only this batch.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write every item, with its verdicts."""
    if not output and format.binary and sys.stdout.isatty():
        raise typer.BadParameter(f"The format {format} is not text. Name a file.", param_hint="--output")

    from desk.exports import writing
    from desk.storage import store
    from desk.workspace import Workspace

    desk = Workspace.find(workspace)
    if output:
        notes = writing.export_to(desk, format, output, batch)
    else:
        notes = writing.export(desk, format, sys.stdout.buffer, batch)
    if not store.exists(desk) and format is not Format.LABEL_STUDIO_CONFIG:
        notes.append(f"The workspace {desk.root} is empty.")
    for note in notes:
        print(note, file=sys.stderr)
