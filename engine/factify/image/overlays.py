"""Tells captions, stamps and logos from changes to what a photo shows."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from engine.entities.records import Lettering
from engine.factify.image.alignment import Overlaid, Pixels
from engine.factify.image.differences import CHANGED, Patch
from engine.factify.image.signs import is_on_a_sign
from engine.factify.records import Alignment, Overlay
from engine.records import Box

CORNER = 0.22
LOGO_AREA = 0.025
STAMP_HEIGHT = 1.8
"""How many times taller than the lettering beneath it a stamp is. Less, and the words were rewritten."""


def added_lettering(
    claim: Sequence[Lettering],
    document: Sequence[Lettering],
    alignment: Alignment,
    pictures: Overlaid,
    differences: Pixels,
) -> list[Overlay]:
    """The lines that one copy carries where the other has none, but for those on a sign in the scene."""
    moved = [Lettering(text=line.text, box=_moved(line.box, alignment)) for line in document]
    sides: dict[Literal["claim", "document"], tuple[Sequence[Lettering], Sequence[Lettering]]] = {
        "claim": (claim, moved),
        "document": (moved, claim),
    }
    blank = {"claim": pictures.document, "document": pictures.claim}
    return [
        Overlay(side=side, box=line.box, text=line.text)
        for side, (lines, others) in sides.items()
        for line in lines
        if _is_new(line.box, pictures, differences)
        and not any(_rewrites(line.box, other.box) for other in others)
        and not is_on_a_sign(_slices(line.box, differences), blank[side], pictures.shared)
    ]


def is_covered(patch: Patch, overlays: Sequence[Overlay], differences: Pixels) -> bool:
    """Whether lettering, with the plate or border around it, accounts for most of the patch."""
    covered = np.zeros(differences.shape, bool)
    for overlay in overlays:
        rows, _ = _slices(overlay.box, differences)
        covered[_slices(overlay.box, differences, margin=(rows.stop - rows.start) * 3 // 4 + 4)] = True
    return bool(differences[patch.mask & covered].sum() > 0.7 * differences[patch.mask].sum())


def as_logo(patch: Patch, pictures: Overlaid) -> Overlay | None:
    """A small mark wholly in a corner, taken to be on the copy that has more contrast there."""
    box = patch.box
    in_corner = min(box.right, 1 - box.left) < CORNER and min(box.bottom, 1 - box.top) < CORNER
    if not in_corner or (box.right - box.left) * (box.bottom - box.top) > LOGO_AREA:
        return None
    claim, document = (each[patch.mask].std(0).sum() for each in (pictures.claim, pictures.document))
    return Overlay(side="claim" if claim > document else "document", box=box, text="")


def _moved(box: Box, alignment: Alignment) -> Box:
    corners = np.array([[x, y, 1] for x in (box.left, box.right) for y in (box.top, box.bottom)])
    across, down = (alignment.matrix @ corners.T).clip(0, 1)
    return Box(left=across.min(), top=down.min(), right=across.max(), bottom=down.max())


def _is_new(box: Box, pictures: Overlaid, differences: Pixels) -> bool:
    """Whether a line is on one copy only.

    Lettering that both copies carry may be read in only one. Its pixels then agree.
    """
    area = _slices(box, differences)
    shared = pictures.shared[area]
    return bool(shared.size and (shared.mean() < 0.5 or (differences[area] > CHANGED).mean() > 0.1))


def _rewrites(box: Box, other: Box) -> bool:
    meets = (
        box.left < other.right
        and other.left < box.right
        and box.top < other.bottom
        and other.top < box.bottom
    )
    return meets and box.bottom - box.top < STAMP_HEIGHT * (other.bottom - other.top)


def _slices(box: Box, grid: Pixels, margin: int = 0) -> tuple[slice, slice]:
    height, width = grid.shape
    return (
        slice(max(round(box.top * height) - margin, 0), round(box.bottom * height) + margin),
        slice(max(round(box.left * width) - margin, 0), round(box.right * width) + margin),
    )
