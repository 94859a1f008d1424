"""Makes mismatches out of posts: by giving a text another's picture, and by changing a word of it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import torch
from more_itertools import chunked
from sklearn.model_selection import GroupKFold

from engine.backbones.pinned import SIGLIP
from engine.cases import Post, PostExample
from engine.entities.linker import find_entities
from engine.entities.objects import vocabulary, window_views
from engine.entities.records import Entity
from engine.graph.graph import Graph
from engine.mismatch.features import ALIKE

Kind: TypeAlias = Literal["own", "across events", "lookalike", "within an event", "changed text"]

SHARES: dict[Kind, float] = {
    "own": 0.5,
    "across events": 0.25,
    "lookalike": 0.1,
    "within an event": 0.1,
    "changed text": 0.05,
}
"""Each kind's part of the loss. Many of the last three kinds still fit, so they weigh less."""
SAME_PICTURE = 0.9
"""SigLIP's cosine from which two pictures are taken for near-copies."""


@dataclass(frozen=True)
class MismatchExample:
    post: Post
    """With its entities."""
    kind: Kind
    folds: tuple[int, int]
    """Those of its text and of its picture."""


def make_examples(posts: Sequence[PostExample], graph: Graph, folds: int, seed: int) -> list[MismatchExample]:
    """An event stays in one fold. A picture is never swapped for a near-copy, or for a near-copy's."""
    rng, cases = random.Random(seed), linked([each.case for each in posts], graph)
    events, groups = (np.array([getattr(each, name) for each in posts]) for name in ("event", "group"))
    fold = np.zeros(len(posts), int)
    for number, (_, rows) in enumerate(GroupKFold(folds).split(events, groups=events)):
        fold[rows] = number
    wholes = torch.stack([views[0] for views in window_views([case.image or b"" for case in cases], SIGLIP)])
    cosines = (wholes.float() @ wholes.float().T).numpy()
    copies = (cosines > SAME_PICTURE) | (groups[:, None] == groups)
    # Of a picture that turns up in two folds, only the first fold's posts are kept.
    kept = ~(copies & (fold[:, None] > fold)).any(1)

    def example(post: Post, kind: Kind, text: int, picture: int) -> MismatchExample:
        return MismatchExample(post, kind, (int(fold[text]), int(fold[picture])))

    examples, places = [], _places(cases, graph)
    changed: dict[int, Post] = {}
    for row in np.flatnonzero(kept).tolist():
        case, elsewhere = cases[row], events != events[row]
        examples.append(example(case, "own", row, row))
        pools: list[tuple[Kind, np.ndarray]] = [
            ("across events", elsewhere),
            ("across events", elsewhere & (fold == fold[row])),
            ("lookalike", elsewhere & (fold == fold[row])),
            ("within an event", ~elsewhere),
        ]
        for kind, pool in pools:
            if others := np.flatnonzero(pool & kept & ~copies[row]).tolist():
                other = others[cosines[row, others].argmax()] if kind == "lookalike" else rng.choice(others)
                examples.append(example(with_picture_of(case, cases[other]), kind, row, other))
        if row % 2 and (texts := list(_changed_texts(case, graph, places, rng))):
            changed[row] = Post(rng.choice(texts), case.image)
    relinked = zip(changed, linked(list(changed.values()), graph), strict=True)
    return examples + [example(post, "changed text", row, row) for row, post in relinked]


def with_picture_of(post: Post, other: Post) -> Post:
    named = [entity for entity in post.entities or () if entity.source == "text"]
    shown = [entity for entity in other.entities or () if entity.source != "text"]
    return Post(post.text, other.image, (*named, *shown))


def linked(posts: Sequence[Post], graph: Graph) -> list[Post]:
    found = (each for chunk in chunked(posts, 128) for each in find_entities(graph, chunk))
    return [Post(post.text, post.image, each.entities) for post, each in zip(posts, found, strict=True)]


def _is_place(entity: Entity, graph: Graph) -> bool:
    return entity.source == "text" and entity.node is not None and graph.node(entity.node).kind == "place"


def _places(posts: Sequence[Post], graph: Graph) -> list[str]:
    named = (entity for post in posts for entity in post.entities or () if _is_place(entity, graph))
    return sorted({graph.node(entity.node or "").label for entity in named})


def _changed_texts(post: Post, graph: Graph, places: list[str], rng: random.Random) -> Iterator[str]:
    """The text with another place, or with another thing for one that the picture shows."""
    entities = [entity for entity in post.entities or () if entity.node]
    objects = [entity.node or "" for entity in entities if entity.source == "object"]
    for entity in entities:
        if _is_place(entity, graph):
            others = places
        elif entity.source == "text" and any(
            graph.path(entity.node or "", node).distance < ALIKE for node in objects
        ):
            others = [word.label for word in vocabulary()[0]]
        else:
            continue
        if (other := rng.choice(others)).casefold() not in post.text.casefold():
            yield post.text[: entity.start] + other + post.text[entity.end :]
