"""Whether two pictures are one: their spots line up, and so does what lies between the spots."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from desk.duplicates.fingerprints.pictures import MIRROR, THUMBNAIL, Sketch
from engine.keypoints import fit_transform

MIN_LIKENESS = 0.8
"""The cosine from which two patterns count as the same."""
MIN_ALIGNED = 6
MIN_SHARED = 0.5
"""How much of one of the pictures the other must cover."""
MIN_CORRELATION = 0.65
"""Of the fine detail. A shared logo, caption or page layout aligns spots too, and fails here."""


def same_picture(one: bytes, other: bytes) -> bool:
    """True also of a copy that was altered in part: it says "seen before", not "unchanged"."""
    first, second = Sketch.of(one), Sketch.of(other)
    for candidate in (second, _mirrored(second)):
        transform = _align(first, candidate)
        if transform is not None and _correlation(first, candidate, transform) >= MIN_CORRELATION:
            return True
    return False


def _mirrored(sketch: Sketch) -> Sketch:
    """Reflected in the line x = 0."""
    left = 1 - sketch.corner[0] - sketch.size[0]
    return replace(
        sketch,
        corner=np.array([left, sketch.corner[1]]),
        thumbnail=sketch.thumbnail[:, ::-1].copy(),
        places=sketch.places * np.array([-1, 1], np.float32),
        patterns=sketch.patterns * MIRROR,
    )


def _align(first: Sketch, second: Sketch) -> NDArray[np.float64] | None:
    """The shift, scale and turn that lay the first on the second."""
    likeness = first.patterns @ second.patterns.T
    mutual = (likeness == likeness.max(axis=0)) & (likeness == likeness.max(axis=1, keepdims=True))
    ours, theirs = np.nonzero(mutual & (likeness >= MIN_LIKENESS))
    if len(ours) < MIN_ALIGNED:
        return None
    points = first.places[ours].astype(np.float32), second.places[theirs].astype(np.float32)
    found = fit_transform(*points, tolerance=2.5, keep_shape=True, tries=500)
    if found is None or found.inliers.sum() < MIN_ALIGNED:
        return None
    return found.matrix if np.linalg.det(found.matrix[:2, :2]) > 0.01 else None


def _correlation(first: Sketch, second: Sketch, transform: NDArray[np.float64]) -> float:
    """Of the thumbnails where they overlap, on the grid of the one that shows more of the scene."""
    onto: NDArray[np.floating] = np.linalg.inv(_from_thumbnail(second)) @ transform @ _from_thumbnail(first)
    if np.linalg.det(onto) > 1:
        first, second, onto = second, first, np.linalg.inv(onto)
    shape, shrink = (THUMBNAIL, THUMBNAIL), np.linalg.det(onto)
    smooth = cv2.GaussianBlur(first.thumbnail, (0, 0), 0.4 / shrink**0.5)
    laid = cv2.warpAffine(smooth, onto[:2], shape, borderMode=cv2.BORDER_REPLICATE)
    covered = cv2.warpAffine(np.ones(shape, np.float32), onto[:2], shape) > 0.99
    if covered.mean() < MIN_SHARED * shrink:
        return 0.0
    ours, theirs = _detail(laid, covered), _detail(second.thumbnail, covered)
    return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9))


def _from_thumbnail(sketch: Sketch) -> NDArray[np.float64]:
    (x, y), (left, top) = sketch.size / THUMBNAIL, sketch.corner
    return np.array([[x, 0, left + (x - 1) / 2], [0, y, top + (y - 1) / 2], [0, 0, 1]])


def _detail(thumbnail: NDArray[np.float32], covered: NDArray[np.bool_]) -> NDArray[np.float32]:
    """What is left without the broad shading. The root keeps a few strong edges from outvoting the rest."""
    weight = covered.astype(np.float32)
    fine, broad = (
        cv2.GaussianBlur(thumbnail * weight, (0, 0), sigma)[covered]
        / cv2.GaussianBlur(weight, (0, 0), sigma)[covered]
        for sigma in (0.6, 1.5)
    )
    return np.sign(fine - broad) * np.sqrt(np.abs(fine - broad))
