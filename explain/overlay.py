"""Draws regions and weights on a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps

from engine.pictures import resized_within
from engine.records import Box
from explain.palette import FOCUS, signed

SIDE = 720


@dataclass(frozen=True)
class Region:
    box: Box
    label: str = ""
    colour: str = FOCUS
    chosen: bool = False


def pixel_box(box: Box, image: Image.Image) -> tuple[float, float, float, float]:
    width, height = image.width - 1, image.height - 1
    return box.left * width, box.top * height, box.right * width, box.bottom * height


def overlaid(
    image: Image.Image, regions: Sequence[Region] = (), weights: ArrayLike | None = None
) -> Image.Image:
    """A copy at screen size. `weights` is a grid over the whole picture, of either sign."""
    canvas = resized_within(image, SIDE, enlarge=True)
    if weights is not None:
        canvas = ImageOps.grayscale(canvas).convert("RGB")
        _shade(canvas, np.asarray(weights))
    _outline(canvas, regions)
    return canvas


def _shade(canvas: Image.Image, weights: np.ndarray) -> None:
    pen = ImageDraw.Draw(canvas, "RGBA")
    height, width = canvas.height / weights.shape[0], canvas.width / weights.shape[1]
    font = ImageFont.load_default(max(min(height, width) * 0.7, 8))
    for (row, column), share in np.ndenumerate(weights / max(np.abs(weights).max(), 1e-9)):
        left, top = column * width, row * height
        fill = (*ImageColor.getrgb(signed(share)), int(200 * abs(share)))
        pen.rectangle((left, top, left + width - 1, top + height - 1), fill)
        if abs(share) > 0.5:
            pen.text((left + width / 2, top + height / 2), "+" if share > 0 else "-", "white", font, "mm")


def _outline(canvas: Image.Image, regions: Sequence[Region]) -> None:
    pen, font = ImageDraw.Draw(canvas), ImageFont.load_default(26)
    taken: list[tuple[float, float, float, float]] = []
    for region in sorted(regions, key=lambda region: region.chosen):
        corners = pixel_box(region.box, canvas)
        if region.chosen:
            pen.rectangle(corners, outline="white", width=11)
        pen.rectangle(corners, outline=region.colour, width=7 if region.chosen else 3)
        if region.label:
            width = pen.textlength(region.label, font) + 12
            left, top = max(min(corners[0], canvas.width - width), 0), corners[1]
            while any(a < left + width and left < c and b < top + 32 and top < d for a, b, c, d in taken):
                top += 8
            taken.append((left, top, left + width, top + 32))
            pen.rectangle(taken[-1], region.colour)
            pen.text((left + 6, top + 16), region.label, "white", font, "lm")
