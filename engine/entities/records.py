"""An entity as found in a post."""

from typing import Literal

from engine.records import Box, Record


class Entity(Record):
    label: str
    source: Literal["text", "object", "ocr"]
    node: str | None = None
    """Its id in the graph, or None for a name that the graph lacks."""
    start: int | None = None
    end: int | None = None
    box: Box | None = None
    corrected: bool = False


class Lettering(Record):
    """One line of text read from a picture."""

    text: str
    box: Box
