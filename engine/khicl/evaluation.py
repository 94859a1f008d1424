"""Measures a rumor model, or a recipe on rows that it was not trained on."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from engine.cases import PostExample
from engine.graph.graph import Graph
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import Recipe
from engine.khicl.training.fitting import fit
from engine.khicl.training.labelled import Labelled
from engine.metrics import Scores, calibration_error, score_labels
from engine.records import Progress, Record, quietly
from engine.splits import Fold

Judged = tuple[PostExample, PostAnalysis]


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
    suggestions: Suggestions


def score_posts(judged: Sequence[Judged]) -> PostScores:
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
        suggestions=Suggestions(
            made=float(made.mean()),
            accuracy=share_right(made),
            rumor_precision=share_right(said == "rumor"),
            rumor_recall=share_right(truth == "rumor"),
        ),
    )


def cross_validate(
    labelled: Labelled, folds: Iterable[Fold], graph: Graph, recipe: Recipe, progress: Progress = quietly
) -> list[Judged]:
    """Each fold's scored rows, judged by a model trained from the backbones without them."""
    judged: list[Judged] = []
    for fold in folds:
        model = fit(labelled.where(fold.trains), graph, recipe, _within(fold.name, progress))
        examples = list(compress(labelled.examples, fold.scored))
        if recipe.settings.fine_tuned:
            analyses = model.predict([example.case for example in examples], graph)
        else:
            analyses = model.judge(labelled.where(fold.scored).features, graph)
        judged += zip(examples, analyses, strict=True)
    return judged


def _within(fold: str, progress: Progress) -> Progress:
    return lambda step, done: progress(f"{step} without {fold}", done)
