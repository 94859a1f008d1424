"""Measures a model, or a way of fitting one on examples that it did not learn."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import cast

import numpy as np
from sklearn.metrics import roc_auc_score

from engine.cases import PostExample
from engine.contract import CaseT, Context, ExampleT, Model, Trainable
from engine.metrics import Scores, calibration_error, score_labels
from engine.predictions import PostPrediction, Prediction
from engine.records import Record
from engine.splits import Fold


class Suggestions(Record):
    """A figure is None when there is nothing to compute it from."""

    made: float
    """The share of posts whose suggestion is not "unsure"."""
    accuracy: float | None
    rumor_precision: float | None
    rumor_recall: float | None


class PostScores(Scores):
    """The inherited figures force a choice, at a probability of one half."""

    calibration_error: float
    priority_auc: float | None
    """How well the priority ranks rumors above the rest. The figures before it are the rumor score's."""
    suggestions: Suggestions


def score_posts(judged: Sequence[tuple[PostExample, PostPrediction]]) -> PostScores:
    truth = np.array([example.label for example, _ in judged])
    said = np.array([analysis.suggestion for _, analysis in judged])
    right, made = said == truth, said != "unsure"
    forced = score_labels(
        truth.tolist(), [analysis.leaning for _, analysis in judged], [example.group for example, _ in judged]
    )

    def share_right(among: np.ndarray) -> float | None:
        return float(right[among].mean()) if among.any() else None

    return PostScores(
        **dict(forced),
        calibration_error=calibration_error(truth == "rumor", [each.rumor_probability for _, each in judged]),
        priority_auc=roc_auc_score(truth == "rumor", [each.risk for _, each in judged])
        if len(set(truth)) > 1
        else None,
        suggestions=Suggestions(
            made=float(made.mean()),
            accuracy=share_right(made),
            rumor_precision=share_right(said == "rumor"),
            rumor_recall=share_right(truth == "rumor"),
        ),
    )


def cross_validate(
    learner: Trainable[CaseT, ExampleT], examples: Sequence[ExampleT], folds: Iterable[Fold], context: Context
) -> Iterator[tuple[ExampleT, Prediction]]:
    """Each fold's scored examples, with what a model that was fitted without them predicts."""
    for fold in folds:
        model = learner.fit(list(compress(examples, fold.trains)), context)
        yield from predict_examples(model, list(compress(examples, fold.scored)), context)


def predict_examples(
    model: Model[CaseT], examples: Sequence[ExampleT], context: Context
) -> Iterator[tuple[ExampleT, Prediction]]:
    from engine.backbones.device import batch_size

    size = batch_size(8)
    for start in range(0, len(examples), size):
        context.progress("Scoring", start / len(examples))
        chunk = examples[start : start + size]
        yield from zip(chunk, model.predict([cast(CaseT, each.case) for each in chunk], context), strict=True)
