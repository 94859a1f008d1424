"""An entity as found in a post."""

from collections.abc import Iterable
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
    confidence: float | None = None
    """For an object: SigLIP's cosine with its word, which runs from about 0 to 0.15."""
    doubtful: bool = False
    """Whether an object's word fits the picture weakly or worse than another, or interprets the scene."""
    core: tuple[str, ...] | None = None
    """The nodes that the core graph alone finds in its place, if they are not just `node`."""

    @property
    def core_nodes(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.node])) if self.core is None else self.core

    @property
    def missing(self) -> bool:
        """Whether it is a name that the graph lacks, and no word that was left unlinked on purpose."""
        return self.node is None and not self.core

    @property
    def shown_as(self) -> str:
        return f"{self.label}?" if self.doubtful else self.label

    def unlinked(self) -> "Entity":
        return self.model_copy(update={"node": None, "sense": ""})

    def over(self, core: Iterable["Entity"]) -> "Entity":
        """The same, standing in the place of these entities of the core graph."""
        nodes = tuple(entity.node for entity in core if entity.node)
        return self if nodes == self.core_nodes else self.model_copy(update={"core": nodes})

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
