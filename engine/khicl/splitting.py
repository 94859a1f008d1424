"""Reads the terms of each post's logit off a forward pass."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from engine.entities.records import Entity
from engine.graph.records import GraphPath, Node
from engine.khicl.blocks.pairs import PAIR_SETS, EntityPair
from engine.khicl.features import Features
from engine.khicl.network import Trace
from engine.khicl.records import AttendedPair, Contribution, Split


def splits(posts: Sequence[Features], trace: Trace, bias: float, **more: Sequence[float]) -> Iterator[Split]:
    """`more` are terms that lie outside the network, each with a value for every post."""
    numbers = torch.stack([trace.attention.signed, trace.pair_terms], -1).cpu()
    terms: dict[str, Sequence[float]] = {
        "bias": [bias] * len(posts),
        **{str(name): each.tolist() for name, each in trace.terms.items()},
        **more,
    }
    for row, post in enumerate(posts):
        blocks = tuple(Contribution(name=name, value=values[row]) for name, values in terms.items())
        pairs = _attended(post, numbers[row])
        logit = sum(term.value for term in blocks) + sum(pair.contribution.value for pair in pairs)
        yield Split(logit=logit, blocks=blocks, pairs=pairs)


def pair_name(entities: Sequence[Entity], pair: EntityPair) -> str:
    """An end that was read as another node than the entity's own is called by that node's name."""

    def name(entity: Entity, node: Node) -> str:
        return entity.shown_as if entity.node == node.id else node.label

    first, second = entities[pair.first], entities[pair.second]
    return f"{name(first, pair.path.nodes[0])} – {name(second, pair.path.nodes[-1])}"


def _attended(post: Features, numbers: Tensor) -> tuple[AttendedPair, ...]:
    """The entity pairs with their attention and their terms.

    One record per pair, also when it is both among the nearest and among the farthest.
    """
    merged: dict[tuple[int, int, GraphPath], AttendedPair] = {}
    for (pair_set, end, rank), pair in post.selection.pairs.items():
        attention, term = numbers[pair_set, end, rank].tolist()
        earlier = merged.get(key := (pair.first, pair.second, pair.path))
        merged[key] = AttendedPair(
            pair_set=PAIR_SETS[pair_set],
            first=pair.first,
            second=pair.second,
            path=pair.path.model_copy(update={"distance": pair.distance}),
            positive=(earlier.positive if earlier else None) if end else attention,
            negative=attention if end else None,
            contribution=Contribution(
                name=pair_name(post.entities, pair),
                value=term + (earlier.contribution.value if earlier else 0.0),
            ),
        )
    return tuple(merged.values())
