"""Measures a model on labelled rows, or its recipe on rows left out of training."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from more_itertools import chunked, map_reduce

from desk.learning.comparison import answers_to
from desk.learning.examples import LabelledRow
from desk.learning.training import Plan, fit
from desk.scoring.catalogue import load
from desk.scoring.predicting import Analysis, judge_with
from desk.workspace import Workspace
from engine.backbones.cache import disk_cache
from engine.errors import FactloupeError
from engine.factify.records import PairAnalysis, Rule
from engine.factify.rules import consolidate
from engine.graph.graph import open_graph
from engine.khicl.evaluation import cross_validate, score_posts
from engine.khicl.training.fitting import few_per_group, prepare
from engine.metrics import score_labels
from engine.records import Progress, quietly
from engine.splits import Fold, customary, leaving_out, unsplit

Judged = tuple[Any, Any]
"""An example and its analysis."""


def judge_examples(
    workspace: Workspace, model: Any, examples: Sequence[Any], progress: Progress = quietly
) -> list[Judged]:
    analyses: list[Analysis] = []
    for chunk in chunked(examples, 64):
        progress("Scoring", len(analyses) / len(examples))
        analyses += judge_with(workspace, model)([example.case for example in chunk])
    return list(zip(examples, analyses, strict=True))


def on_test_rows(
    workspace: Workspace, folder: Path, labelled: Sequence[LabelledRow], progress: Progress = quietly
) -> list[Judged]:
    """A trained model on the rows marked `test`, or on all where no row has a split."""
    examples = [each.example for each in labelled]
    if any(example.split for example in examples):
        examples = list(compress(examples, customary(examples).scored))
    return judge_examples(workspace, load(folder), examples, progress)


def left_out(
    workspace: Workspace,
    plan: Plan,
    labelled: Sequence[LabelledRow],
    column: str,
    more: Sequence[LabelledRow] = (),
    progress: Progress = quietly,
) -> list[Judged]:
    """Each row, judged by a model trained from the backbones without its value of `column`.

    The rows of `more` only train. With the column `split`, only the test rows are judged.
    """
    examples, folds = folds_for(plan, labelled, column, more)
    if plan.role != "pair":
        graph = open_graph(workspace.graphs)
        return list(
            cross_validate(
                prepare(examples, graph, plan.recipe, progress), folds, graph, plan.recipe, progress
            )
        )
    judged: list[Judged] = []
    with disk_cache():
        for fold in folds:
            model = fit(workspace, plan, list(compress(examples, fold.trains)), progress)
            judged += judge_examples(workspace, model, list(compress(examples, fold.scored)), progress)
    return judged


def folds_for(
    plan: Plan, labelled: Sequence[LabelledRow], column: str, more: Sequence[LabelledRow]
) -> tuple[list[Any], list[Fold]]:
    values = [each.columns.get(column) for each in labelled]
    if len(set(values) - {None}) < 2:
        raise FactloupeError(f"The column {column} needs at least two different values.")
    extra = [each.example for each in more]
    extra = list(compress(extra, customary(extra).trains))
    if plan.role != "pair":
        extra = list(compress(extra, few_per_group(extra, plan.recipe)))
    examples = [each.example for each in labelled] + extra
    if column == "split":
        return examples, [customary(examples)]
    return unsplit(examples), list(leaving_out(examples, values + [None] * len(extra)))


def summarise(judged: Sequence[Judged], rule: Rule = "default") -> dict[str, Any]:
    if not judged:
        raise FactloupeError("No labelled row is left to score. With a `split` column, only `test` rows are.")
    if not isinstance(judged[0][1], PairAnalysis):
        pictured = [(example, analysis) for example, analysis in judged if example.case.image]
        parts = {"posts": judged, "posts_with_an_image": pictured}
        return {name: score_posts(part).model_dump() for name, part in parts.items() if part}
    rows = [
        (answer.side, answer.truth, answer.said, example.group)
        for example, analysis in judged
        for answer in answers_to(example, analysis)
    ]
    rows += [
        (
            "label",
            consolidate(example.text_label, example.image_label),
            consolidate(analysis.text.label, analysis.image and analysis.image.label, rule),
            example.group,
        )
        for example, analysis in judged
        if example.text_label and example.image_label and analysis.text
    ]
    sides = map_reduce(rows, lambda row: row[0], lambda row: row[1:])
    return {side: score_labels(*zip(*found, strict=True)).model_dump() for side, found in sides.items()}
