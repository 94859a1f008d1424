"""Pictures of pages, read by OCR."""

import io
from itertools import groupby
from statistics import median

import numpy as np
from more_itertools import split_when
from PIL import Image
from scipy.ndimage import binary_opening, label, maximum_filter1d

from desk.intake.documents.lines import Line
from engine.entities.records import Lettering
from engine.pictures import open_picture, resized_within

MAX_SCANS = 50
"""Pages of one document. Each takes seconds."""
SCAN_PIXELS = 2000
"""The longer side of a page."""

_GUTTERS = [at / 100 for at in range(30, 71)]


def read_scan(picture: bytes) -> tuple[list[Line], bool]:
    """Its lines in reading order, and whether there are others that cannot be read."""
    from engine.entities.lettering import read_lettering

    (found,) = read_lettering([_with_wider_gutter(picture)])
    lines = []
    for block in _blocks(list(found.lines)):
        for row in split_when(sorted(block, key=_middle), lambda one, other: _middle(other) > one.box.bottom):
            words = sorted(row, key=lambda each: each.box.left)
            lines.append(Line(" ".join(each.text for each in words), median(map(_middle, words)), 0))
    return lines, found.illegible


def _with_wider_gutter(picture: bytes) -> bytes:
    """Moves two columns apart, since OCR would read straight across a narrow gap between them."""
    image = resized_within(open_picture(picture), SCAN_PIXELS)
    pixels = np.asarray(image.convert("L"))
    height, width = pixels.shape
    ink = pixels < 0.7 * np.median(pixels)
    blank = ~maximum_filter1d(ink, max(width // 150, 8), axis=1)
    between = blank & (ink.cumsum(axis=1) > 0) & (ink[:, ::-1].cumsum(axis=1) > 0)[:, ::-1]
    middle = slice(start := int(_GUTTERS[0] * width), int(_GUTTERS[-1] * width) + 1)
    gutter = start + int(between[:, middle].sum(axis=0).argmax())
    parted = binary_opening(blank[:, gutter], np.ones(height // 10 + 1))
    if label(between[:, gutter] & parted)[1] < 3:  # Lines with words on both sides of it.
        return picture
    wider = np.full((height, width + width // 20), np.median(pixels), np.uint8)
    wider[:, :width] = pixels
    wider[parted, gutter:] = wider[0, -1]
    wider[parted, gutter + width // 20 :] = pixels[parted, gutter:]
    Image.fromarray(wider).save(content := io.BytesIO(), "BMP")
    return content.getvalue()


def _blocks(pieces: list[Lettering]) -> list[list[Lettering]]:
    """A page in two columns gives the left one first, in each band between gaps and lines that span both."""
    gutter = min(_GUTTERS, key=lambda at: (sum(_spans(each, at) for each in pieces), abs(at - 0.5)))

    def is_right(piece: Lettering) -> bool:
        return piece.box.left + piece.box.right > 2 * gutter

    def new_band(one: Lettering, other: Lettering) -> bool:
        apart = other.box.top - one.box.bottom > 1.5 * (one.box.bottom - one.box.top)
        return apart or _spans(one, gutter) or _spans(other, gutter)

    sides = [is_right(each) for each in pieces if len(each.text) > 20 and not _spans(each, gutter)]
    if min(sides.count(True), sides.count(False)) < 3:  # A table's cells are shorter.
        return [pieces] if pieces else []
    bands = split_when(sorted(pieces, key=_middle), new_band)
    return [list(side) for band in bands for _, side in groupby(sorted(band, key=is_right), is_right)]


def _spans(piece: Lettering, at: float) -> bool:
    """OCR draws each box a little too wide."""
    return piece.box.left + 0.015 < at < piece.box.right - 0.015


def _middle(piece: Lettering) -> float:
    return (piece.box.top + piece.box.bottom) / 2
