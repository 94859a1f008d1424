"""Measures of how well scores put one kind of post above another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.triage.data import TriageRow
from engine.claims.sentences import sentences_of

LIKE_LENGTH = 1.2
"""Two posts are of like length when the longer has at most so many times the characters."""


def auc(rows: Sequence[TriageRow], scores: ArrayLike) -> float:
    return roc_auc_score([row.positive for row in rows], scores)


def auc_at_like_length(rows: Sequence[TriageRow], scores: ArrayLike) -> float:
    """Each positive against the negatives of like length, without links and signatures, if there are five."""
    truth, values = np.array([row.positive for row in rows]), np.asarray(scores)
    lengths = np.log([1 + sum(len(each.text) for each in sentences_of(row.text)) for row in rows])
    alike = abs(lengths[truth, None] - lengths[~truth]) <= np.log(LIKE_LENGTH)
    wins = (1 + np.sign(values[truth, None] - values[~truth])) / 2
    enough = alike.sum(1) >= 5
    return float(np.mean(wins[enough], axis=1, where=alike[enough]).mean())


def f1(rows: Sequence[TriageRow], scores: ArrayLike, threshold: float) -> float:
    return f1_score([row.positive for row in rows], np.asarray(scores) >= threshold)


def best_threshold(rows: Sequence[TriageRow], scores: ArrayLike) -> float:
    """The one with the best F1."""
    return max(np.quantile(scores, np.linspace(0.4, 0.95, 56)), key=lambda each: f1(rows, scores, each))
