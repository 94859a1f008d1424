"""Lays one picture over another by their keypoints, through cropping, scaling, mirroring and framing."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine.factify.records import Alignment
from engine.keypoints import fit_transform, sift
from engine.pictures import resized_within

SIDE = 640
KEYPOINTS = 1200
MIN_MATCHES = 10
SURE_MATCHES = 60
DEEPEST_BAR = 0.3

Pixels = NDArray[Any]


class _Keypoints(NamedTuple):
    places: Pixels  # (keypoints, 2), in pixels
    descriptors: Pixels  # (keypoints, 128)


@dataclass(frozen=True)
class Overlaid:
    """Both pictures in the frame of the claim's."""

    claim: Pixels  # (height, width, 3)
    document: Pixels
    shared: Pixels  # (height, width): where both have content


def working_copy(image: Image.Image) -> Pixels:
    return np.asarray(resized_within(image, SIDE, resample=Image.Resampling.LANCZOS))


def align(claim: Pixels, document: Pixels) -> Alignment:
    """The best affine map. With too few keypoints in common, frame is laid on frame."""
    source = _keypoints(document)
    matrix, matches = _fit(source, _keypoints(claim))
    if matches < SURE_MATCHES:
        mirrored, mirrored_matches = _fit(source, _keypoints(claim[:, ::-1]))
        if mirrored_matches > matches:
            mirror = np.array([[-1, 0, claim.shape[1] - 1], [0, 1, 0], [0, 0, 1]])
            matrix, matches = mirror @ mirrored, mirrored_matches
    if matches < MIN_MATCHES:
        return Alignment(matrix=np.eye(3)[:2].tolist(), matches=matches)
    return Alignment(
        matrix=(np.linalg.inv(_frame(claim)) @ matrix @ _frame(document))[:2].tolist(), matches=matches
    )


def overlay(claim: Pixels, document: Pixels, alignment: Alignment) -> Overlaid:
    """Warps the document's picture onto the claim's.

    At the resolution of the coarser picture, so that lost detail is not taken for a change.
    """
    relative = np.vstack([alignment.matrix, [0, 0, 1]])
    zoom = abs(np.linalg.det(_frame(claim) @ relative @ np.linalg.inv(_frame(document)))) ** 0.5
    claim, document = _shrunk(claim, 1 / zoom), _shrunk(document, zoom)
    matrix = (_frame(claim) @ relative @ np.linalg.inv(_frame(document)))[:2]
    size = claim.shape[1::-1]
    covered = cv2.warpAffine(np.ones(document.shape[:2], np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    moved = cv2.warpAffine(document, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Overlaid(claim, moved, (covered > 0) & _inside_bars(claim, moved) & _inside_bars(moved, claim))


def _frame(pixels: Pixels) -> Pixels:
    """The matrix from fractions of the width and height to pixel centres."""
    return np.array([[pixels.shape[1], 0, -0.5], [0, pixels.shape[0], -0.5], [0, 0, 1]])


def _shrunk(pixels: Pixels, factor: float) -> Pixels:
    if factor > 0.95:
        return pixels
    size = [max(round(side * factor), 1) for side in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def _inside_bars(framed: Pixels, other: Pixels) -> Pixels:
    """A mask of the picture proper.

    False on a frame or banner: a plain band at an edge, ending in a straight line that `other` lacks.
    """
    inside = np.ones(framed.shape[:2], bool)
    for turns in range(4):
        depth = int(len(np.rot90(inside, turns)) * DEEPEST_BAR)
        band, beneath = (np.rot90(each, turns)[:depth, ::3].astype(np.int16) for each in (framed, other))
        colour = np.median(band[:-4], axis=1, keepdims=True)
        plain = _share_alike(band[:-4], colour) > np.maximum(_share_alike(beneath[:-4], colour), 0.6)
        smooth, smooth_beneath = (_share_alike(each[:-4], each[4:]) for each in (band, beneath))
        ends = np.flatnonzero(plain & (smooth < 0.45) & (smooth_beneath > smooth + 0.2))
        if len(ends):
            np.rot90(inside, turns)[: ends[-1] + 2] = False
    return inside


def _share_alike(rows: Pixels, others: Pixels) -> Pixels:
    return (np.abs(rows - others).max(2) < 20).mean(1)


def _keypoints(pixels: Pixels) -> _Keypoints:
    grey = cv2.cvtColor(np.ascontiguousarray(pixels), cv2.COLOR_RGB2GRAY)
    points, descriptors = sift(contrast=0.02, most=KEYPOINTS).detectAndCompute(grey, None)
    return _Keypoints(np.array([point.pt for point in points], np.float32), descriptors)


def _fit(source: _Keypoints, target: _Keypoints) -> tuple[Pixels, int]:
    """The map from source to target, and how many distinct places agree with it."""
    nothing = np.eye(3), 0
    if min(len(source.places), len(target.places)) < MIN_MATCHES:
        return nothing
    nearest = cv2.BFMatcher().knnMatch(source.descriptors, target.descriptors, k=2)
    clear = {
        best.trainIdx: best.queryIdx for best, second in nearest if best.distance < 0.75 * second.distance
    }
    if len(clear) < MIN_MATCHES:
        return nothing
    ends = target.places[list(clear)]
    if (found := fit_transform(source.places[list(clear.values())], ends, tolerance=2)) is None:
        return nothing
    longer, shorter = np.linalg.svd(found.matrix[:2, :2], compute_uv=False)
    if not 0.1 < shorter <= longer < min(10, 2.5 * shorter):
        return nothing
    return found.matrix, len(np.unique(ends[found.inliers].round(), axis=0))
