"""A picture as its most striking spots, each with the pattern around it, and a thumbnail.

The spots are SIFT's blobs, which stay put under cropping, scaling and framing. A pattern is the lowest
frequencies of the upright patch around its spot, and their signs are its bucket. Mirroring only flips
the signs of the odd horizontal frequencies, so a picture and its mirror image share their buckets.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import map_coordinates

from engine.keypoints import sift
from engine.pictures import open_picture
from engine.records import Picture

AREA = 240**2
"""Pictures are scaled to about this many pixels first."""
SPOTS = 128
STORED_SPOTS = 48
MIN_SPOTS = 6
REACH = 2.5
"""The half-width of a patch, in diameters of its blob."""
MIN_DIAMETER = 2.5
BITS = 32
DOUBTFUL_BITS = 3
"""A look-up tries both signs of this many of a pattern's weakest frequencies."""
THUMBNAIL = 48

_PATCH = 16
_FREQUENCIES = sorted(np.ndindex(7, 7), key=lambda f: (f[0] ** 2 + f[1] ** 2, f))[1:36]
_WAVES = np.cos(np.pi * np.arange(7)[:, None] * (np.arange(_PATCH) + 0.5) / _PATCH)
# Weighted by frequency, since a photograph's strength falls with it.
_BASIS = np.array([np.hypot(v, u) * np.outer(_WAVES[v], _WAVES[u]).ravel() for v, u in _FREQUENCIES]).T
MIRROR = np.array([-1 if u % 2 else 1 for _, u in _FREQUENCIES])
"""What mirroring multiplies a pattern by."""

_HEAD = np.dtype([("corner", "<u2", 2), ("size", "<u2", 2), ("thumbnail", "u1", (THUMBNAIL, THUMBNAIL))])
_SPOT = np.dtype([("place", "<f2", 2), ("pattern", "i1", len(_FREQUENCIES))])


@dataclass(frozen=True)
class Sketch:
    """A fingerprint, unpacked. Spots come strongest first."""

    corner: NDArray[np.float32]
    size: NDArray[np.float32]
    """Of the part that the thumbnail shows, which is the picture without its frame."""
    thumbnail: NDArray[np.float32]
    places: NDArray[np.float32]
    patterns: NDArray[np.float32]
    """Of unit length."""

    @classmethod
    def of(cls, fingerprint: bytes) -> "Sketch":
        head = np.frombuffer(fingerprint, _HEAD, 1)[0]
        spots = np.frombuffer(fingerprint, _SPOT, offset=_HEAD.itemsize)
        parts = (head["corner"], head["size"], head["thumbnail"], spots["place"], _unit(spots["pattern"]))
        return cls(*(part.astype(np.float32) for part in parts))


def picture_fingerprint(picture: Picture) -> bytes | None:
    """At most 7.3 kB. None for a picture with nothing in it to recognise."""
    grey = _grey(picture)
    return _fingerprint(grey, _blobs(grey))


def picture_buckets(fingerprint: bytes) -> list[int]:
    """To store."""
    return _buckets(Sketch.of(fingerprint).patterns[:STORED_SPOTS], doubtful=0)


def picture_probes(fingerprint: bytes) -> list[int]:
    """To look up. Confirm the pictures that hold most of these with `same_picture`."""
    return _buckets(Sketch.of(fingerprint).patterns, DOUBTFUL_BITS)


def _grey(picture: Picture) -> NDArray[np.uint8]:
    image = open_picture(picture).convert("L")
    scale = (AREA / (image.width * image.height)) ** 0.5
    width, height = (min(max(round(side * scale), 16), 2048) for side in image.size)
    return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3))


def _blobs(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Rows of x, y, diameter and strength."""
    found = sift(contrast=0.008).detect(grey)
    return np.unique(
        np.array([(*k.pt, k.size, k.response) for k in found], np.float32).reshape(-1, 4), axis=0
    )


def _fingerprint(grey: NDArray[np.uint8], blobs: NDArray[np.float32]) -> bytes | None:
    size = np.array(grey.shape[::-1])
    margins = np.minimum(blobs[:, :2], size - 1 - blobs[:, :2]).min(axis=1)
    blobs = blobs[(blobs[:, 2] >= MIN_DIAMETER) & (margins >= REACH * blobs[:, 2])]
    # Larger blobs outlast recompression, and keep the letters of a caption from taking every place.
    blobs = blobs[np.argsort(-blobs[:, 3] * blobs[:, 2], kind="stable")[:SPOTS]]
    if len(blobs) < MIN_SPOTS:
        return None
    head, spots = np.zeros(1, _HEAD), np.zeros(len(blobs), _SPOT)
    rows, columns = _inside_frame(grey)
    head["corner"], head["size"] = (columns.start, rows.start), grey[rows, columns].shape[::-1]
    head["thumbnail"] = cv2.resize(grey[rows, columns], (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA)
    spots["place"] = blobs[:, :2]
    spots["pattern"] = np.round(127 * _unit(_patches(grey, blobs) @ _BASIS))
    return head.tobytes() + spots.tobytes()


def _inside_frame(grey: NDArray[np.uint8]) -> tuple[slice, slice]:
    """Without the outer rows and columns that are mostly of the rim's colour, a caption on them included."""
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    blank = np.abs(grey - np.median(rim)) < 10
    rows, columns = (np.flatnonzero(blank.mean(axis=axis) < 0.6) for axis in (1, 0))
    if len(rows) * len(columns) < grey.size / 3:  # A page of text or a dark scene, and no frame.
        return slice(0, None), slice(0, None)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _patches(grey: NDArray[np.uint8], blobs: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each cell of a patch is the mean of the pixels under it, read from the integral image."""
    edges = np.linspace(-REACH, REACH, _PATCH + 1) * blobs[:, 2:3] + 0.5  # (spots, edges)
    xs, ys = np.broadcast_arrays((blobs[:, :1] + edges)[:, None, :], (blobs[:, 1:2] + edges)[:, :, None])
    sums = map_coordinates(cv2.integral(grey).astype(np.float64), [ys, xs], order=1, mode="nearest")
    return np.diff(np.diff(sums, axis=1), axis=2).reshape(len(blobs), -1)


def _unit(vectors: NDArray[np.generic]) -> NDArray[np.float64]:
    vectors = vectors.astype(np.float64)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _buckets(patterns: NDArray[np.float32], doubtful: int) -> list[int]:
    values = patterns[:, :BITS]
    weights = 1 << np.arange(BITS)
    codes = ((values > 0) @ weights)[:, None]
    for weakest in np.argsort(np.abs(values), axis=1, kind="stable")[:, :doubtful].T:
        codes = np.hstack([codes, codes ^ weights[weakest, None]])
    mirrored = codes ^ ((MIRROR[:BITS] < 0) @ weights)
    return np.unique(np.minimum(codes, mirrored)).tolist()
