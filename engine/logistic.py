"""Logistic regression on top of logits that are already there, which scikit-learn's cannot take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax


def fit_logistic(
    inputs: Any,
    truth: NDArray[np.bool_],
    weights: NDArray[np.float64],
    c: ArrayLike,
    offset: ArrayLike = 0.0,
    tolerance: float = 1e-6,
) -> NDArray[np.float64]:
    """Fits L2-penalised coefficients to a dense or sparse matrix. `c` is the prior variance of all, or each.

    A vector of `truth` gives a vector. One-hot rows give a softmax regression: (features, classes).
    """
    shape, scale = (inputs.shape[1], *truth.shape[1:]), np.sqrt(c)
    if multinomial := truth.ndim == 2:
        weights, scale = weights[:, None], np.reshape(scale, (-1, 1))

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = inputs @ (scaled.reshape(shape) * scale).astype(inputs.dtype) + offset
        if multinomial:
            chances, normaliser = softmax(logits, 1), logsumexp(logits, 1, keepdims=True) * truth
        else:
            chances, normaliser = expit(logits), np.logaddexp(0, logits)
        errors = (weights * (chances - truth)).astype(inputs.dtype)
        value = (weights.T @ (normaliser - truth * logits)).sum() + scaled @ scaled / 2
        return value, ((inputs.T @ errors) * scale).ravel() + scaled

    best = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", tol=tolerance)
    return best.x.reshape(shape) * scale
