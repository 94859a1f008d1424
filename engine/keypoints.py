"""Finds SIFT keypoints in a picture, and the transform that lays matched ones on each other."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray


class Transform(NamedTuple):
    matrix: NDArray[np.float64]  # (3, 3)
    inliers: NDArray[np.bool_]  # (matches,)


def sift(contrast: float, most: int = 0) -> cv2.SIFT:
    """A detector of the `most` strongest keypoints, or of all, placed alike in a picture and its mirror."""
    return cv2.SIFT_create(most, contrastThreshold=contrast, enable_precise_upscale=True)


def fit_transform(
    source: NDArray[np.float32],
    target: NDArray[np.float32],
    tolerance: float,
    *,
    keep_shape: bool = False,
    tries: int = 2000,
) -> Transform | None:
    """Fits by RANSAC the affine map that takes most points of `source` to within `tolerance` of their match.

    With `keep_shape` it only shifts, scales and turns. None if there is no such map.
    """
    estimate = cv2.estimateAffinePartial2D if keep_shape else cv2.estimateAffine2D
    matrix, inliers = estimate(source, target, ransacReprojThreshold=tolerance, maxIters=tries)
    if matrix is None or not np.isfinite(matrix).all():
        return None
    return Transform(np.vstack([matrix, [0, 0, 1]]), inliers.ravel() > 0)
