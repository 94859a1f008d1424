"""What an edge costs, and how far apart two nodes are.

The numbers were chosen on the odd rows of WordSim-353 and by reading paths.
"""

import math

import numpy as np
from numba import njit

UNRELATED = 2.0
HUB = 0.26
OBSCURE = 1.1
HUB_DEGREE = 12
CLOSE = 4.2
"""The most that a path may cost and still be given as a reason."""
PATH_SHARE = 0.5
PATH_SCALE = 6.0


def edge_costs(
    heads: np.ndarray, tails: np.ndarray, tolls: np.ndarray, obscurity: np.ndarray, meanings: np.ndarray
) -> np.ndarray:
    """The toll, a charge for ends that have little in common, and half of each end's own charge."""
    degrees = np.bincount(heads, minlength=len(obscurity)) + np.bincount(tails, minlength=len(obscurity))
    charges = (HUB * np.log2(1 + degrees / HUB_DEGREE) + OBSCURE * obscurity).astype(np.float32)
    unlike = 1 - np.maximum(cosines(meanings, heads, tails), 0)
    return tolls + UNRELATED * unlike**2 + (charges[heads] + charges[tails]) / 2


def distance(cost: float, cosine: float) -> float:
    """Blends the path's cost, infinite if there is none, with how unlike the two ends are in meaning."""
    return PATH_SHARE * math.tanh(cost / PATH_SCALE) + (1 - PATH_SHARE) * (1 - min(max(cosine, 0), 1))


@njit(cache=True, nogil=True)
def cosines(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between pairs of rows of integers, without gathering them in memory."""
    found = np.empty(len(first), dtype=np.float32)
    for pair in range(len(first)):
        left, right = vectors[first[pair]], vectors[second[pair]]
        product = left_square = right_square = 0
        for at in range(len(left)):
            product += left[at] * right[at]
            left_square += left[at] * left[at]
            right_square += right[at] * right[at]
        found[pair] = product / max(math.sqrt(left_square * right_square), 1.0)
    return found
