"""Finds what posts name and show."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from more_itertools import map_reduce, unique_everseen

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
    named = _linked(graph, texts, tagger, partial(_foremost, linked=MAX_FROM_TEXT, unlinked=MAX_UNLINKED))
    written = _linked(graph, captions, tagger, _legible)
    shown = {
        picture: objects + _on_lines(written[caption], lettering[picture])
        for picture, caption, objects in zip(
            unseen, captions, find_objects(graph, unseen, vision), strict=True
        )
    }

    def entities_of(post: Post) -> list[Entity]:
        if post.entities is not None:
            return [_still_linked(graph, entity) for entity in post.entities]
        return named[post.text] + ([] if post.image is None else _distinct(shown[post.image]))

    return [
        Found(
            entities=tuple(entities_of(post)), lettering=() if post.image is None else lettering[post.image]
        )
        for post in posts
    ]


def _linked(
    graph: Graph, texts: list[str], tagger: Backbone, choose: Callable[[Graph, list[Entity]], list[Entity]]
) -> dict[str, list[Entity]]:
    """The entities that `choose` keeps of each text, with what the core graph alone makes of their words."""
    found = zip(texts, link_texts(graph, texts, tagger), link_texts(graph.core, texts, tagger), strict=True)
    return {
        text: _over_core(every, choose(graph, every), choose(graph.core, core)) for text, every, core in found
    }


def _over_core(every: list[Entity], kept: list[Entity], core: list[Entity]) -> list[Entity]:
    """Gives each of the core graph's links to the entity in its place, so that none of them is lost."""

    def host_of(guest: Entity) -> Entity:
        start, end = guest.start or 0, guest.end or 0
        overlapping = (each for each in every if (each.start or 0) < end and start < (each.end or 0))
        return next(overlapping, guest.unlinked())

    guests = map_reduce((entity for entity in core if entity.node), host_of)
    hosts = sorted(dict.fromkeys([*kept, *guests]), key=lambda entity: entity.start or 0)
    return [host.over(guests.get(host, ())) for host in hosts]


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
    return list(unique_everseen(entities, lambda entity: (entity.node or entity.label, entity.core_nodes)))


def _still_linked(graph: Graph, entity: Entity) -> Entity:
    gone = entity.node is not None and entity.node not in graph
    return entity.unlinked() if gone else entity
