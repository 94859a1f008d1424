"""Scores of predicted labels, with bootstrap intervals that resample whole groups."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.records import Record

RESAMPLES = 1000


class Estimate(Record):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class Scores(Record):
    rows: int
    accuracy: Estimate
    macro_f1: Estimate
    weighted_f1: Estimate
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    """A row for each true label and a column for each predicted one."""


def score_labels(truth: Sequence[str], predicted: Sequence[str], groups: Sequence[str]) -> Scores:
    labels = sorted({*truth, *predicted})
    counts = _confusions(truth, predicted, groups, labels)
    return Scores(
        rows=len(truth),
        accuracy=_estimate(_accuracy(counts)),
        macro_f1=_estimate(_mean_f1(counts, np.sign)),
        weighted_f1=_estimate(_mean_f1(counts, np.abs)),
        labels=tuple(labels),
        confusion=counts[0].astype(int).tolist(),
    )


def macro_f1_gain(
    truth: Sequence[str], old: Sequence[str], new: Sequence[str], groups: Sequence[str]
) -> Estimate:
    """How much better `new` is than `old`, both resampled alike."""
    labels = sorted({*truth, *old, *new})
    before, after = (_mean_f1(_confusions(truth, each, groups, labels), np.sign) for each in (old, new))
    return _estimate(after - before)


def calibration_error(truth: ArrayLike, probability: ArrayLike, bins: int = 10) -> float:
    """The mean gap between a probability and how often it comes true, over bins of equal width."""
    chance = np.asarray(probability, float)
    bin_of = np.minimum((chance * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, np.asarray(truth) - chance)).sum() / len(chance))


def _confusions(
    truth: Sequence[str], predicted: Sequence[str], groups: Sequence[str], labels: list[str]
) -> NDArray[np.float64]:
    """The confusion matrix, then that of each resample: (1 + RESAMPLES, labels, labels)."""
    names, group_of = np.unique(groups, return_inverse=True)
    by_group = np.zeros((len(names), len(labels), len(labels)))
    np.add.at(by_group, (group_of, np.searchsorted(labels, truth), np.searchsorted(labels, predicted)), 1)
    random = np.random.default_rng(0)
    drawn = (by_group[random.integers(len(names), size=len(names))].sum(0) for _ in range(RESAMPLES))
    return np.stack([by_group.sum(0), *drawn])


def _accuracy(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.trace(counts, axis1=1, axis2=2) / counts.sum((1, 2))


def _mean_f1(counts: NDArray[np.float64], weigh: Callable[..., NDArray[np.float64]]) -> NDArray[np.float64]:
    """F1 averaged over the labels that occur, each weighted by `weigh` of its number of rows."""
    true, said = counts.sum(2), counts.sum(1)
    f1 = 2 * np.diagonal(counts, axis1=1, axis2=2) / np.maximum(true + said, 1)
    return np.average(f1, axis=1, weights=weigh(true))


def _estimate(values: NDArray[np.float64]) -> Estimate:
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return Estimate(value=values[0], low=low, high=high)
