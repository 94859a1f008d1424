"""The answer file of the FACTIFY shared task, straight from a model."""

import io
from collections.abc import Iterable
from pathlib import Path

from more_itertools import chunked

from desk.exports.factify import write_answer_rows
from desk.rows import Row
from desk.scoring.catalogue import SLOTS, folder_named, in_use, slot_of
from desk.workspace import Workspace
from engine.contract import Context
from engine.errors import FactloupeError
from engine.factify.rules import Rule
from engine.folders import replace_file
from engine.registry import load_model


def write_submission(
    workspace: Workspace, rows: Iterable[Row], model: str | None, rule: Rule, path: Path
) -> None:
    folder = folder_named(workspace, model) if model else in_use(workspace, SLOTS["pair"])
    if slot_of(folder).task != "pair":
        raise FactloupeError(f"A submission needs a model for pairs, and {folder.name} is for posts.")
    answers, context = [], Context(workspace.graphs)
    for chunk in chunked((row for row in rows if row.case.task == "pair"), 64):
        predictions = load_model(folder).predict([row.case for row in chunk], context)
        # The task wants an answer for every row, and with no text nothing was borne out.
        answers += [
            (row.id, each.under(rule).label or "Insufficient_Text")
            for row, each in zip(chunk, predictions, strict=True)
            if each.kind == "pair"
        ]
    write_answer_rows(answers, content := io.BytesIO())
    try:
        replace_file(path, content.getvalue())
    except OSError as error:
        raise FactloupeError(f"{path} cannot be written: {error.strerror}.") from error
