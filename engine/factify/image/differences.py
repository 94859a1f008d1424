"""Subtracts two aligned pictures, and finds the patches where they differ."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from engine.factify.image.alignment import Overlaid, Pixels
from engine.records import Box

CHANGED = 18.0
"""A difference, out of 255, that recompression does not reach."""
MARGIN = 4
MOST_PATCHES = 12


@dataclass(frozen=True)
class Patch:
    box: Box
    mask: Pixels  # (height, width) of the whole picture


def shared_interior(pictures: Overlaid) -> Pixels:
    """Where both pictures have content, without the rim, where resampling mixes in what lies outside.."""
    return ndimage.minimum_filter(pictures.shared, 2 * MARGIN + 1, mode="constant")


def difference_map(pictures: Overlaid) -> Pixels:
    """How far each pixel lies outside the range of its neighbours in the other picture, tones matched."""
    inside = shared_interior(pictures)
    if not inside.any():
        return np.zeros(inside.shape, np.float32)
    claim, document = (
        cv2.GaussianBlur(each.astype(np.float32), (0, 0), 1.0) for each in (pictures.claim, pictures.document)
    )
    # A copy may have lost its colour or its highlights, and those cannot be fitted back.
    forward, backward = (_gap(*each, inside) for each in ((claim, document), (document, claim)))
    return min(forward, backward, key=np.mean)


def detail_agreement(pictures: Overlaid) -> float:
    """The median, over blocks with detail in them, of the correlation of that detail.

    Near 1 for copies of one photo, even doctored ones. Another photo of the scene scores less.
    """
    inside = shared_interior(pictures)
    first, second = (_detail(each) * inside for each in (pictures.claim, pictures.document))
    both, left, right = (
        cv2.resize(each, (12, 12), interpolation=cv2.INTER_AREA)
        for each in (first * second, first**2, second**2)
    )
    detailed = np.maximum(left, right) > 2
    return float(np.median((both / np.sqrt(left * right + 1e-6))[detailed])) if detailed.any() else 0.0


def changed_patches(differences: Pixels) -> list[Patch]:
    """The patches that differ. The weightiest first. Changed pixels near each other make one patch."""
    changed = cv2.GaussianBlur(differences, (0, 0), 1.5) > CHANGED
    labels, count = ndimage.label(ndimage.maximum_filter(changed, 11))
    weights = ndimage.sum_labels(differences, labels, range(1, count + 1))
    slices = ndimage.find_objects(labels)
    height, width = differences.shape
    patches = []
    for place in np.argsort(-weights)[:MOST_PATCHES]:
        rows, columns = slices[place]
        box = Box(
            left=columns.start / width,
            top=rows.start / height,
            right=columns.stop / width,
            bottom=rows.stop / height,
        )
        patches.append(Patch(box, labels == place + 1))
    return patches


def strengths(differences: Pixels) -> list[float]:
    """The strongest difference over a speck, over a small patch and over a large one, as logarithms."""
    return [float(np.log1p(cv2.blur(differences, (side, side)).max().clip(0))) for side in (5, 13, 33)]


def _detail(pixels: Pixels) -> Pixels:
    grey = pixels.mean(2, dtype=np.float32)
    return cv2.GaussianBlur(grey, (0, 0), 1.0) - cv2.GaussianBlur(grey, (0, 0), 3.0)


def _gap(target: Pixels, source: Pixels, inside: Pixels) -> Pixels:
    toned = _toned(source, target, inside)
    neighbours = np.ones((3, 3), np.uint8)
    gaps = [
        np.maximum(one - cv2.dilate(other, neighbours), cv2.erode(other, neighbours) - one)
        for one, other in ((target, toned), (toned, target))
    ]
    return np.maximum(*gaps).max(2).clip(0) * inside


def _toned(source: Pixels, target: Pixels, inside: Pixels) -> Pixels:
    """`source` in the brightness, contrast and colour of `target`, fitted where the two agree best."""
    unit = source / 255
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) ** 2 for side in inside.shape)
    outward = (down[:, None] + across)[..., None]  # Filters darken the corners.
    terms = np.concatenate([np.ones_like(outward), unit, unit**2, unit**3, outward, outward * unit], axis=2)
    sample = np.flatnonzero(inside)[:: max(int(inside.sum()) // 4000, 1)]
    known, wanted = terms.reshape(inside.size, -1)[sample], target.reshape(-1, 3)[sample]
    trust = np.ones((len(sample), 1), np.float32)
    for _ in range(6):
        fit = np.linalg.lstsq(known * trust, wanted * trust, rcond=1e-4)[0]
        trust = 1 / np.hypot(1, np.abs(known @ fit - wanted).max(1, keepdims=True) / 4)
    return (terms @ fit).clip(0, 255).astype(np.float32)
