"""Reads the lettering in pictures."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from engine.backbones.cache import cached
from engine.backbones.device import in_parallel
from engine.entities.records import Lettering
from engine.pictures import open_picture, resized_within
from engine.records import Box, Picture

MIN_CONFIDENCE = 0.75
MAX_SIDE = 2000
MIN_SIDE = 32


class AllLettering(NamedTuple):
    lines: tuple[Lettering, ...]
    illegible: bool
    """Whether there is a line of some length that could not be read, as in an unknown script."""


def read_lettering(pictures: Sequence[Picture]) -> list[AllLettering]:
    """Every line, small print included, in reading order. A page of text takes seconds."""
    return [
        AllLettering(_legible(lines), not all(line.text for line in lines))
        for lines in _lettering(pictures, side=960, budget=math.inf)
    ]


def skim_lettering(pictures: Sequence[Picture]) -> list[tuple[Lettering, ...]]:
    """The largest lines only, about a hundred letters: headlines, signs and captions."""
    return list(map(_legible, _skim(pictures)))


def has_lettering(pictures: Sequence[Picture]) -> list[bool]:
    """Whether a skim meets any, legible or not."""
    return list(map(bool, _skim(pictures)))


def _skim(pictures: Sequence[Picture]) -> list[tuple[Lettering, ...]]:
    return _lettering(pictures, side=384, budget=48)


def _legible(lines: Sequence[Lettering]) -> tuple[Lettering, ...]:
    return tuple(line for line in lines if line.text)


def _is_long(crop: np.ndarray, box: Box) -> bool:
    """Marks that are short or squat, and cannot be read, are mostly no lettering at all."""
    return box.right - box.left >= 0.25 and crop.shape[1] >= 4 * crop.shape[0]


def _lettering(pictures: Sequence[Picture], side: int, budget: float) -> list[tuple[Lettering, ...]]:
    """An illegible line has an empty text, and is left out unless it is long."""

    def compute(unread: list[Picture]) -> list[list[dict[str, Any]]]:
        finder, reader = _reader(side), _reader(None)
        found = in_parallel(lambda picture: _find_lines(finder, picture, side, budget), unread)
        texts = iter(in_parallel(partial(_read, reader), [crop for lines in found for crop, _ in lines]))
        return [
            [
                Lettering(text=text, box=box).model_dump()
                for crop, box in lines
                if (text := next(texts)) or _is_long(crop, box)
            ]
            for lines in found
        ]

    found = cached(f"lines {side} {budget}", pictures, compute)
    return [tuple(map(Lettering.model_validate, lines)) for lines in found]


def _find_lines(finder: Any, picture: Picture, side: int, budget: float) -> list[tuple[np.ndarray, Box]]:
    """Each line cut out and levelled, with its place."""
    from rapidocr.utils.process_img import get_rotate_crop_image

    image = resized_within(open_picture(picture), MAX_SIDE)
    if min(image.size) < MIN_SIDE * max(1, max(image.size) / side) / 2:
        return []  # A sliver, which the detector would shrink to nothing.
    pixels = np.ascontiguousarray(np.asarray(image)[..., ::-1])
    outlines = getattr(finder(pixels), "boxes", None)
    if outlines is None:
        return []
    crops = [get_rotate_crop_image(pixels, outline.astype(np.float32)) for outline in outlines]
    lines = []
    for index in _largest(crops, budget):
        corners = np.clip(outlines[index] / image.size, 0, 1).round(4)
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        lines.append((crops[index], Box(left=left, top=top, right=right, bottom=bottom)))
    return lines


def _read(reader: Any, line: np.ndarray) -> str:
    """The text of one line, or "" if it is not plainly legible."""
    result = reader(line)
    text = result.txts[0].strip() if result.txts else ""
    return text if sum(map(str.isalnum, text)) > 1 and result.scores[0] >= MIN_CONFIDENCE else ""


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
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # Lines are read side by side instead.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )
