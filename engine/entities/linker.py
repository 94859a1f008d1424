"""Finds what posts name and show."""

from collections.abc import Sequence
from itertools import accumulate

from engine.backbones.pinned import NER, SIGLIP, Backbone
from engine.cases import Post
from engine.entities.lettering import skim_lettering
from engine.entities.mentions import link_texts
from engine.entities.objects import find_objects
from engine.entities.records import Entity, Found, Lettering
from engine.graph.graph import Graph
from engine.graph.records import COMMON
from engine.graph.words import lexicon, name_key

MAX_FROM_TEXT = 7
MAX_FROM_LETTERING = 2
MAX_UNLINKED = 8
_LINE_BREAK = " "


def find_entities(
    graph: Graph, posts: Sequence[Post], tagger: Backbone = NER, vision: Backbone = SIGLIP
) -> list[Found]:
    """Each post's entities and lettering.

    A post that brings its own entities keeps them; any whose node this graph lacks loses its link.
    """
    pictures = list(dict.fromkeys(post.image for post in posts if post.image is not None))
    lettering = dict(zip(pictures, skim_lettering(pictures), strict=True))
    unread = [post for post in posts if post.entities is None]
    unseen = list(dict.fromkeys(post.image for post in unread if post.image is not None))
    texts = list(dict.fromkeys(post.text for post in unread))
    captions = [_LINE_BREAK.join(line.text for line in lettering[picture]) for picture in unseen]
    linked = dict(zip(texts + captions, link_texts(graph, texts + captions, tagger), strict=True))
    shown = {
        picture: objects + _on_lines(_legible(graph, linked[caption]), lettering[picture])
        for picture, caption, objects in zip(
            unseen, captions, find_objects(graph, unseen, vision), strict=True
        )
    }

    def entities_of(post: Post) -> list[Entity]:
        if post.entities is not None:
            return [_still_linked(graph, entity) for entity in post.entities]
        named = _foremost(graph, linked[post.text], MAX_FROM_TEXT, MAX_UNLINKED)
        return named if post.image is None else named + _distinct(shown[post.image])

    return [
        Found(
            entities=tuple(entities_of(post)), lettering=() if post.image is None else lettering[post.image]
        )
        for post in posts
    ]


def _foremost(graph: Graph, entities: list[Entity], linked: int, unlinked: int) -> list[Entity]:
    """The linked and unlinked entities to keep.

    At most so many of each, names before common nouns, in their order.
    """
    known = [entity for entity in entities if entity.node]
    known.sort(key=lambda entity: graph.node(entity.node or "").kind in COMMON)
    kept = known[:linked] + [entity for entity in entities if not entity.node][:unlinked]
    return [entity for entity in entities if entity in kept]


def _legible(graph: Graph, entities: list[Entity]) -> list[Entity]:
    """The entities of lettering that can be believed.

    Misread letters and slogans pass for names, so one that the graph lacks has to look like a name.
    """

    def believable(label: str) -> bool:
        words = label.split()
        return len(words) in (2, 3) and label.istitle() and lexicon().get(name_key(words[0])) is not None

    kept = [entity for entity in entities if entity.node or believable(entity.label)]
    return _foremost(graph, kept, MAX_FROM_LETTERING, MAX_FROM_LETTERING)


def _on_lines(entities: list[Entity], lines: tuple[Lettering, ...]) -> list[Entity]:
    """Entities of the joined lettering, each placed on the line where it starts."""
    ends = list(accumulate(len(line.text) + len(_LINE_BREAK) for line in lines))
    placed = []
    for entity in entities:
        box = next(line.box for line, end in zip(lines, ends, strict=True) if (entity.start or 0) < end)
        placed.append(entity.model_copy(update={"source": "ocr", "start": None, "end": None, "box": box}))
    return placed


def _distinct(entities: list[Entity]) -> list[Entity]:
    first: dict[str, Entity] = {}
    for entity in entities:
        first.setdefault(entity.node or entity.label, entity)
    return list(first.values())


def _still_linked(graph: Graph, entity: Entity) -> Entity:
    gone = entity.node is not None and entity.node not in graph
    return entity.model_copy(update={"node": None, "sense": ""}) if gone else entity
