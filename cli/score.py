"""`factloupe score`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.intake import ColumnOption, HeaderOption, RowReporter, read_options
from cli.options import EncodingOption, ModelOption, WorkspaceOption


def score(
    file: Annotated[Path, typer.Argument(help="Posts or pairs, in any format that `import` reads.")],
    explain: Annotated[bool, typer.Option("--explain", help="Add contributions and word weights.")] = False,
    model: ModelOption = None,
    columns: ColumnOption = None,
    encoding: EncodingOption = None,
    header_row: HeaderOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write one JSON line per row to stdout, in order. Nothing is stored."""
    from tqdm import tqdm

    from desk.intake.readers import read_rows
    from desk.rows import Rejected
    from desk.scoring.score_lines import score_rows
    from desk.workspace import Workspace

    desk, reporter = Workspace.find(workspace), RowReporter()
    with read_rows(file, read_options(columns, encoding, header_row), workspace=desk) as rows:
        lines = score_rows(desk, reporter.accepted(rows), model, explain=explain)
        for line in tqdm(lines, unit=" rows", delay=2, leave=False, disable=sys.stdout.isatty() or None):
            if isinstance(line, Rejected):
                reporter.reject(line.number, line.cause)
            else:
                print(json.dumps(line), flush=True)
    reporter.finish()


def score_queue(workspace: WorkspaceOption = None) -> None:
    """Score the imported items that are waiting, and store the results. No server is needed."""
    from cli.progress import progress_bar
    from desk.log import start_log
    from desk.scoring.backlog import score_waiting
    from desk.states import Scoring
    from desk.storage.progress import left_to_score, scoring_counts
    from desk.workspace import Workspace

    start_log(desk := Workspace.find(workspace))
    with progress_bar("Stopped. What was scored is kept.") as progress:
        score_waiting(desk, progress)
    counts = scoring_counts(desk)
    left = left_to_score(counts)
    typer.echo(
        f"Scored: {counts[Scoring.SCORED]:,}. Faulty: {counts[Scoring.FAILED]:,}. Still waiting: {left:,}.",
        err=True,
    )
    raise typer.Exit(1 if left else 0)
