"""Logistic regression on top of a logit that is already there, which scikit-learn's cannot take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit


def fit_logistic(
    inputs: Any, truth: NDArray[np.bool_], weights: NDArray[np.float64], c: ArrayLike, offset: ArrayLike = 0.0
) -> NDArray[np.float64]:
    """The coefficients for a dense or sparse matrix. `c` is the prior variance of all, or of each."""
    scale = np.sqrt(c)

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = inputs @ (scaled * scale).astype(inputs.dtype) + offset
        errors = (weights * (expit(logits) - truth)).astype(inputs.dtype)
        value = weights @ (np.logaddexp(0, logits) - truth * logits) + scaled @ scaled / 2
        return value, (inputs.T @ errors) * scale + scaled

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x * scale
