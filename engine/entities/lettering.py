"""Reads the lettering in pictures."""

import math
import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from engine.cache import remembered
from engine.entities.records import Lettering
from engine.pictures import open_picture
from engine.records import Box, Picture

MIN_CONFIDENCE = 0.75
MAX_SIDE = 2000
MIN_SIDE = 32


def read_lettering(pictures: Sequence[Picture]) -> list[tuple[Lettering, ...]]:
    """Every line, small print included, in reading order. A page of text takes seconds."""
    return _lettering(pictures, side=960, budget=math.inf)


def skim_lettering(pictures: Sequence[Picture]) -> list[tuple[Lettering, ...]]:
    """The largest lines only, about a hundred letters: headlines, signs and captions."""
    return _lettering(pictures, side=384, budget=48)


def _lettering(pictures: Sequence[Picture], side: int, budget: float) -> list[tuple[Lettering, ...]]:
    def compute(unread: list[Picture]) -> list[list[dict[str, Any]]]:
        return [[line.model_dump() for line in _read(picture, side, budget)] for picture in unread]

    found = remembered(f"lettering {side} {budget}", pictures, compute)
    return [tuple(map(Lettering.model_validate, lines)) for lines in found]


def _read(picture: Picture, side: int, budget: float) -> list[Lettering]:
    from rapidocr.utils.process_img import get_rotate_crop_image

    image = open_picture(picture)
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    if min(image.size) < MIN_SIDE * max(1, max(image.size) / side) / 2:
        return []  # A sliver, which the detector would shrink to nothing.
    pixels = np.ascontiguousarray(np.asarray(image)[..., ::-1])
    outlines = getattr(_reader(side)(pixels), "boxes", None)
    if outlines is None:
        return []
    crops = [get_rotate_crop_image(pixels, outline.astype(np.float32)) for outline in outlines]
    lines = []
    for index in _largest(crops, budget):
        reading = _reader(None)(crops[index])
        text = reading.txts[0].strip() if reading.txts else ""
        if sum(map(str.isalnum, text)) > 1 and reading.scores[0] >= MIN_CONFIDENCE:
            corners = np.clip(outlines[index] / image.size, 0, 1).round(4)
            (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
            lines.append(Lettering(text=text, box=Box(left=left, top=top, right=right, bottom=bottom)))
    return lines


def _largest(crops: list[np.ndarray], budget: float) -> list[int]:
    """The tallest lines that fit the budget, in their order. Reading one costs its width over its height."""
    chosen = []
    for index in sorted(range(len(crops)), key=lambda index: -crops[index].shape[0]):
        height, width = crops[index].shape[:2]
        if (cost := width / height + 1) <= budget:
            budget -= cost
            chosen.append(index)
    return sorted(chosen)


@cache
def _reader(side: int | None) -> Any:
    """Finds lines at this size, or with None reads one line. Both models come inside the package."""
    from rapidocr import RapidOCR

    threads = os.environ.get("OMP_NUM_THREADS", "")
    return RapidOCR(
        params={
            "Global.use_det": side is not None,
            "Global.use_rec": side is None,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.log_level": "error",
            "Det.limit_type": "max",
            "Det.limit_side_len": side or MAX_SIDE,
            "Rec.rec_img_shape": [3, 48, 48],
            "EngineConfig.onnxruntime.intra_op_num_threads": int(threads) if threads.isdigit() else -1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )
