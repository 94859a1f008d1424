"""Measures a model on labelled rows, or its recipe on rows left out of training."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import TypeAlias

from more_itertools import map_reduce

from desk.learning.comparison import graded
from desk.learning.examples import LabelledRow
from desk.learning.training import Plan
from engine.cases import SIDES, Example, PairExample, PostExample
from engine.contract import Context
from engine.errors import FactloupeError
from engine.evaluation import cross_validate, predict_examples, score_posts
from engine.factify.rules import Rule, consolidate
from engine.metrics import Scores, score_labels
from engine.predictions import PairPrediction, PostPrediction, Prediction
from engine.registry import load_model
from engine.splits import customary, leaving_out, unsplit

Predicted: TypeAlias = Sequence[tuple[Example, Prediction]]


def on_test_rows(folder: Path, labelled: Sequence[LabelledRow], context: Context) -> Predicted:
    """A trained model on the rows marked `test`, or on all where no row has a split."""
    examples = [each.example for each in labelled]
    if any(example.split for example in examples):
        examples = list(compress(examples, customary(examples).scored))
    return list(predict_examples(load_model(folder), examples, context))


def left_out(
    plan: Plan, labelled: Sequence[LabelledRow], column: str, more: Sequence[LabelledRow], context: Context
) -> Predicted:
    """Each row, by a model trained from the backbones without its value of `column`.

    The rows of `more` only train. With the column `split`, only the test rows are scored.
    """
    values = [each.columns.get(column) for each in labelled]
    if len(set(values) - {None}) < 2:
        raise FactloupeError(f"The column {column} needs at least two different values.")
    extra = [each.example for each in more]
    examples = [each.example for each in labelled] + list(compress(extra, customary(extra).trains))
    if column == "split":
        return list(cross_validate(plan.learner, examples, [customary(examples)], context))
    folds = leaving_out(examples, values + [None] * (len(examples) - len(values)))
    return list(cross_validate(plan.learner, unsplit(examples), folds, context))


def summarise(predicted: Predicted, rule: Rule = "default") -> dict[str, Scores]:
    if not predicted:
        raise FactloupeError("No labelled row is left to score. With a `split` column, only `test` rows are.")
    return {**_of_posts(predicted), **_of_pairs(predicted, rule)}


def _of_posts(predicted: Predicted) -> dict[str, Scores]:
    posts = [(e, p) for e, p in predicted if isinstance(e, PostExample) and isinstance(p, PostPrediction)]
    parts = {"posts": posts, "posts_with_an_image": [(e, p) for e, p in posts if e.case.image]}
    return {name: score_posts(part) for name, part in parts.items() if part}


def _of_pairs(predicted: Predicted, rule: Rule) -> dict[str, Scores]:
    rows = []
    for example, prediction in predicted:
        if isinstance(example, PairExample) and isinstance(prediction, PairPrediction):
            for question, truth, output in graded(example.labels, prediction):
                rows.append((SIDES[question], truth, output.label, example.group))
            if example.text_label and example.image_label and (said := prediction.under(rule).label):
                rows.append(
                    ("label", consolidate(example.text_label, example.image_label), said, example.group)
                )
    sides = map_reduce(rows, lambda row: row[0], lambda row: row[1:])
    return {side: score_labels(*zip(*found, strict=True)) for side, found in sides.items()}
