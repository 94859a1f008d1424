"""Fits the projections, the rankers and the calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from engine.retrieval.ranking import CONTENDERS, background_of
from engine.retrieval.settings import Calibration, LinearRanker

SHRINKAGE = 0.3
"""Of the covariance toward the identity, before whitening."""
BACKGROUND_QUANTILES = (0.25, 0.95)


@dataclass(frozen=True)
class CandidateList:
    """One post's candidates."""

    places: list[int]
    features: list[dict[str, float]]
    right: NDArray[np.bool_]

    def logits(self, ranker: LinearRanker) -> NDArray[np.float64]:
        return np.array([ranker.logit(each) for each in self.features])


def fit_projections(english: NDArray, multilingual: NDArray) -> dict[str, NDArray[np.float16]]:
    """From the two encoders' vectors of the same texts. No labels are used."""
    variances, axes = np.linalg.eigh(np.cov(multilingual.T))
    whitening = axes / np.sqrt(variances + SHRINKAGE * variances.mean()) @ axes.T
    matrices = {
        "rotation": orthogonal_procrustes(multilingual, english)[0],
        "mean": multilingual.mean(axis=0),
        "whitening": whitening,
    }
    return {name: np.ascontiguousarray(each, np.float16) for name, each in matrices.items()}


def fit_ranker(lists: Sequence[CandidateList], names: Sequence[str]) -> LinearRanker:
    """A softmax over each list (ListNet's top-one loss), then Platt scaling, so that rankers compare."""
    inputs = np.array([[row[name] for name in names] for each in lists for row in each.features])
    right, scale = np.concatenate([each.right for each in lists]), inputs.std(axis=0) + 1e-6
    ends = np.cumsum([len(each.right) for each in lists])[:-1]
    solvable = [
        (rows, marks / marks.sum())
        for rows, marks in zip(np.split(inputs / scale, ends), np.split(right, ends), strict=True)
        if marks.any()
    ]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, gradient = weights @ weights / 2, weights.copy()
        for rows, shares in solvable:
            chances = log_softmax(rows @ weights)
            value -= shares @ chances
            gradient += (np.exp(chances) - shares) @ rows
        return value, gradient

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x / scale
    # A wrong candidate is also there when the library lacks the right one, and so counts twice.
    platt = LogisticRegression().fit((inputs @ weights)[:, None], right, sample_weight=2 - right)
    scaled = np.round(weights * platt.coef_.item(), 4).tolist()
    return LinearRanker(weights=dict(zip(names, scaled, strict=True)), bias=round(platt.intercept_.item(), 4))


def fit_calibration(lists: Sequence[CandidateList], ranker: LinearRanker) -> Calibration:
    """On each list's contenders, once with the right checks and once without."""
    versions = [
        (each.logits(ranker)[kept], each.right[kept])
        for each in lists
        for kept in (np.ones_like(each.right), ~each.right)
    ]
    backgrounds = [background_of(logits) for logits, _ in versions]
    low, high = np.quantile(backgrounds, BACKGROUND_QUANTILES)
    rows = [
        (logits[at], np.clip(background, low, high), right[at])
        for (logits, right), background in zip(versions, backgrounds, strict=True)
        for at in np.argsort(logits)[-CONTENDERS:]
    ]
    fitted = LogisticRegression().fit([row[:2] for row in rows], [row[2] for row in rows])
    gain, background_weight = fitted.coef_[0].round(4).tolist()
    return Calibration(
        gain=gain,
        background_weight=background_weight,
        bias=round(fitted.intercept_.item(), 4),
        background_range=(round(low, 4), round(high, 4)),
    )
