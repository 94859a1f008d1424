"""Finds whether lettering stands on a sign in the scene, or floats above the picture as a caption does."""

import cv2
import numpy as np
from scipy import ndimage

from engine.factify.image.alignment import Pixels

EDGES = (2.0, 5.0)
"""Steps between neighbouring pixels, out of 255, at which a surface ends: in dim light, and in bright."""
RIM = 9
"""Pixels, which a surface loses to its edges."""
LARGEST = 0.5
"""Of the picture."""
SQUARENESS = 0.6
"""Of the smallest rectangle around it, at any angle. A round sign fills 0.79."""
COVERED = 0.8


def is_on_a_sign(area: tuple[slice, slice], blank: Pixels, shared: Pixels) -> bool:
    """Whether an even, bounded and compact surface of the copy without the lettering holds `area`."""
    steps = _steps(blank)
    return any(_is_sign(_surface_at(area, (steps < edge) & shared), area, shared) for edge in EDGES)


def _surface_at(area: tuple[slice, slice], even: Pixels) -> Pixels:
    """With its holes filled, which other words on a sign make. A narrow gap in its edge does not count."""
    surfaces, _ = ndimage.label(ndimage.minimum_filter(even, 3))
    largest = np.bincount(surfaces[area].ravel(), minlength=2)[1:].argmax() + 1
    return ndimage.binary_fill_holes(ndimage.maximum_filter(surfaces == largest, RIM))


def _is_sign(surface: Pixels, area: tuple[slice, slice], shared: Pixels) -> bool:
    """The sky, a wall and a meme's banner run off the picture on two sides or more."""
    if surface[area].sum() <= COVERED * surface[area].size:
        return False
    rows, columns = np.nonzero(shared)
    sides = surface[rows.min()], surface[rows.max()], surface[:, columns.min()], surface[:, columns.max()]
    _, (width, height), _ = cv2.minAreaRect(cv2.findNonZero(np.uint8(surface)))
    return (
        sum(map(np.any, sides)) < 2 and SQUARENESS * width * height <= surface.sum() <= LARGEST * shared.sum()
    )


def _steps(pixels: Pixels) -> Pixels:
    smooth = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), 1.0)
    across, down = (cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return np.hypot(across, down).max(2)
