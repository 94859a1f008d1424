"""Joins the lines read from a picture into running text."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from engine.entities.records import Lettering
from engine.records import Box, Span

CAPTION_WORDS = 20
"""So few words are one caption wherever they stand, as at the top and the bottom of a meme."""


def running_text(lines: Sequence[Lettering]) -> str:
    """One character parts each line from the next: a space, or a line break where a new block begins."""
    caption = sum(len(line.text.split()) for line in lines) <= CAPTION_WORDS
    gaps = [" " if caption or _continues(last.box, line.box) else "\n" for last, line in pairwise(lines)]
    return "".join(gap + line.text for gap, line in zip(["", *gaps], lines, strict=False))


def box_around(lines: Sequence[Lettering], span: Span) -> Box:
    """The smallest box that holds every line with a part of this span of the running text."""
    starts = accumulate((len(line.text) + 1 for line in lines), initial=0)
    boxes = [
        line.box
        for line, start in zip(lines, starts, strict=False)
        if start < span.end and span.start < start + len(line.text)
    ]
    return Box(
        left=min(box.left for box in boxes),
        top=min(box.top for box in boxes),
        right=max(box.right for box in boxes),
        bottom=max(box.bottom for box in boxes),
    )


def _continues(last: Box, box: Box) -> bool:
    """Whether a line stands beside the one before it, or closely below."""
    height = max(last.bottom - last.top, box.bottom - box.top)
    return last.top - height <= box.top <= last.bottom + height
