"""`factloupe train` and `factloupe evaluate`."""

import json
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.intake import ColumnOption, HeaderOption, RowReporter, read_options
from cli.options import EncodingOption, WorkspaceOption
from cli.progress import progress_bar

if TYPE_CHECKING:
    from desk.intake.options import ReadOptions
    from desk.learning.examples import LabelledRow
    from desk.scoring.catalogue import Slot
    from desk.workspace import Workspace

RecipeOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help="A model's name or folder, or `paper` or `uofa` for a paper's own recipe. Default: "
        "the one in use.",
    ),
]
AlsoOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="More rows to train on: for posts, ones labelled for faked pictures."),
]
FineTuneOption = Annotated[
    bool, typer.Option("--fine-tune", help="For posts: start afresh and train the text backbone too. Slow.")
]


def train(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Labelled rows. Default: the desk's verdicts.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The new model's name. Default: from the time.")] = None,
    model: RecipeOption = None,
    fresh: Annotated[bool, typer.Option("--from-scratch", help="Start from the backbones.")] = False,
    fine_tune: FineTuneOption = False,
    also: AlsoOption = None,
    adopt: Annotated[bool, typer.Option("--adopt", help="Put the new model in use.")] = False,
    columns: ColumnOption = None,
    encoding: EncodingOption = None,
    header_row: HeaderOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Train a model and save it in the workspace, for `--model NAME` or the Models page."""
    from desk.learning import adoption, training
    from desk.learning.examples import as_auxiliary, from_verdicts, readable
    from desk.learning.lineage import save_model
    from desk.scoring.catalogue import SLOTS, new_folder
    from desk.workspace import Workspace

    desk, reporter = Workspace.find(workspace), RowReporter()
    options = read_options(columns, encoding, header_row)
    folder = new_folder(desk, name or f"desk-{datetime.now():%Y%m%d-%H%M%S}")
    with progress_bar() as progress:
        labelled = (
            _read(files, options, desk, reporter)
            if files
            else [each for slot in SLOTS.values() for each in readable(from_verdicts(desk, slot), _warn)]
        )
        slot = training.slot_to_train(desk, model, labelled)
        labelled += as_auxiliary(_read(also or [], read_options(None, encoding), desk, reporter))
        plan = training.plan_for(desk, slot, model, fresh=fresh, fine_tune=fine_tune)
        source = ", ".join(file.name for file in files) if files else "the desk's verdicts"
        fitted, lineage = training.train(desk, plan, _only(slot, labelled), source, progress)
        desk.make(desk.models)
        save_model(fitted, folder, slot.title, lineage)
    print(f"Saved {folder.name} in {folder}. {lineage.finding}", file=sys.stderr)
    if adopt:
        adoption.adopt(desk, folder.name)
    reporter.finish()


def evaluate(
    file: Annotated[
        Path, typer.Argument(help="Labelled rows. With a `split` column, `test` rows are scored.")
    ],
    model: RecipeOption = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Leave out each value in turn, and retrain from the backbones."),
    ] = None,
    also: AlsoOption = None,
    fine_tune: FineTuneOption = False,
    rule: Annotated[
        Literal["default", "4A", "4B"], typer.Option(help="For pairs: the five-way rule.")
    ] = "default",
    submission: Annotated[
        Path | None,
        typer.Option(help="For pairs: write FACTIFY's answer.csv for every row, labelled or not."),
    ] = None,
    columns: ColumnOption = None,
    encoding: EncodingOption = None,
    header_row: HeaderOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a model's figures as JSON, each with its 95% interval."""
    from desk.exports.submission import write_submission
    from desk.intake.readers import read_rows
    from desk.learning import evaluation, training
    from desk.learning.examples import as_auxiliary
    from desk.scoring.catalogue import folder_named, in_use
    from desk.workspace import Workspace
    from engine.backbones.cache import disk_cache
    from engine.contract import Context

    if not by and (also or fine_tune or model == "paper"):
        raise typer.BadParameter("--also, --fine-tune and --model paper retrain, so they need --by.")
    desk, reporter = Workspace.find(workspace), RowReporter()
    options = read_options(columns, encoding, header_row)
    with progress_bar() as progress, disk_cache():
        if submission:
            with read_rows(file, options, workspace=desk) as rows:
                write_submission(desk, RowReporter().accepted(rows), model, rule, submission)
        labelled = _read([file], options, desk, reporter)
        if submission and not labelled:
            return reporter.finish()
        slot = training.slot_to_train(desk, model, labelled)
        labelled = _only(slot, labelled)
        context = Context(desk.graphs, progress)
        if by:
            plan = training.plan_for(desk, slot, model, fresh=True, fine_tune=fine_tune)
            more = _only(slot, as_auxiliary(_read(also or [], read_options(None, encoding), desk, reporter)))
            predicted = evaluation.left_out(plan, labelled, by, more, context)
        else:
            folder = folder_named(desk, model) if model else in_use(desk, slot)
            predicted = evaluation.on_test_rows(folder, labelled, context)
    scores = evaluation.summarise(predicted, rule)
    print(json.dumps({name: each.model_dump() for name, each in scores.items()}, indent=1))
    reporter.finish()


def _read(
    files: Sequence[Path], options: "ReadOptions", desk: "Workspace", reporter: RowReporter
) -> list["LabelledRow"]:
    from desk.intake.readers import read_rows
    from desk.learning.examples import from_rows

    labelled = []
    for file in files:
        with read_rows(file, options, workspace=desk) as rows:
            labelled += from_rows(reporter.accepted(rows, file.name), file.resolve().parent.name)
    return labelled


def _warn(warning: str) -> None:
    print(f"warning: {warning}", file=sys.stderr)


def _only(slot: "Slot", labelled: Sequence["LabelledRow"]) -> list["LabelledRow"]:
    kept = [each for each in labelled if each.slot == slot]
    if others := len(labelled) - len(kept):
        print(
            f"This model is for {slot.title}. Rows left out as another model's: {others:,}.", file=sys.stderr
        )
    return kept
