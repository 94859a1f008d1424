"""A reviewer's changes to a post's entities. One change covers a name in the text and in the lettering."""

import re
from collections.abc import Sequence

from engine.entities.records import Entity, Source
from engine.graph.records import Node
from engine.graph.words import name_key


def is_same_name(first: Entity, second: Entity) -> bool:
    """An object is a thing seen, and no name: a crane in the picture need not be the crane of the text."""
    written = "object" not in (first.source, second.source)
    return first == second or (written and name_key(first.label) == name_key(second.label))


def relinked(entities: Sequence[Entity], entity: Entity, node: Node | None) -> tuple[Entity, ...]:
    def changed(old: Entity) -> Entity:
        label = node.label if node and old.source == "object" and node.id != old.node else old.label
        return Entity.of(node, label, old.source, start=old.start, end=old.end, box=old.box, corrected=True)

    return tuple(changed(each) if is_same_name(each, entity) else each for each in entities)


def removed(entities: Sequence[Entity], entity: Entity) -> tuple[Entity, ...]:
    return tuple(each for each in entities if not is_same_name(each, entity))


def added(
    entities: Sequence[Entity], label: str, node: Node | None, source: Source, text: str
) -> tuple[Entity, ...]:
    """A name that is there already is relinked. One in the text is marked where it first stands."""
    for entity in entities:
        if entity.source == source and name_key(entity.label) == name_key(label):
            return relinked(entities, entity, node)
    mention = re.search(re.escape(label), text, re.IGNORECASE) if source == "text" else None
    span = {"start": mention.start(), "end": mention.end()} if mention else {}
    return (*entities, Entity.of(node, label, source, corrected=True, **span))
