"""The small records that every layer shares."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from pydantic import BaseModel, ConfigDict

Picture: TypeAlias = Path | bytes
"""An image file, or its undecoded content."""

Progress: TypeAlias = Callable[[str, float], None]
"""Told the name of the step under way and the share of it that is done."""


def quietly(step: str, done: float) -> None:
    """The `Progress` of a caller that shows none."""


class Record(BaseModel):
    """An immutable value that reads and writes itself as JSON."""

    model_config = ConfigDict(frozen=True)


class Span(Record):
    """A stretch of a text, in Python characters of the text as the user gave it."""

    start: int
    end: int


class Box(Record):
    """A region of an upright picture, as fractions of its width and height."""

    left: float
    top: float
    right: float
    bottom: float
