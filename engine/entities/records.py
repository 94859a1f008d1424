"""An entity as found in a post."""

from typing import Any, Literal, TypeAlias

from engine.graph.records import Node
from engine.records import Box, Record

Source: TypeAlias = Literal["text", "object", "ocr"]


class Entity(Record):
    label: str
    source: Source
    node: str | None = None
    """Its id in the graph, or None for a name that the graph lacks."""
    sense: str = ""
    """The node in words, such as "Ferguson (town in Missouri)"."""
    start: int | None = None
    end: int | None = None
    box: Box | None = None
    corrected: bool = False

    @classmethod
    def of(cls, node: Node | None, label: str, source: Source, **place: Any) -> "Entity":
        link: dict[str, Any] = {"node": node.id, "sense": node.title} if node else {}
        return cls(label=label, source=source, **link, **place)


class Lettering(Record):
    """One line of text read from a picture."""

    text: str
    box: Box


class Found(Record):
    """What the linker made of a post."""

    entities: tuple[Entity, ...] = ()
    lettering: tuple[Lettering, ...] = ()
    """The picture's largest lines. `read_lettering` reads them all."""
