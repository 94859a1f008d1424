"""What to draw on a pair's pictures, and the two laid one over the other."""

import numpy as np
from PIL import Image

from engine.factify.image.alignment import overlay, working_copy
from engine.factify.records import Alignment, PictureMatch
from engine.pictures import open_picture
from engine.records import Picture
from explain.overlay import Region
from explain.palette import FOCUS, WARM


def claim_regions(match: PictureMatch | None) -> list[Region]:
    """The changes and the overlays, on the claim's picture. Of each, the first is named."""
    if match is None:
        return []
    added = [each.box for each in match.overlays if each.side == "claim"]
    return [
        Region(box, name if place == 0 else "", colour)
        for name, colour, boxes in (("added", FOCUS, added), ("differs", WARM, match.changes))
        for place, box in enumerate(boxes)
    ]


def aligned_pictures(
    claim: Picture, document: Picture, alignment: Alignment
) -> tuple[Image.Image, Image.Image]:
    """Both in the frame of the claim's. The document's is grey where nothing was compared."""
    pictures = overlay(working_copy(open_picture(claim)), working_copy(open_picture(document)), alignment)
    moved = np.where(pictures.shared[..., None], pictures.document, np.uint8(128))
    return Image.fromarray(pictures.claim), Image.fromarray(moved)
