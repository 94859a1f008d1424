"""The three sets of entity pairs, and the nearest and farthest of each (section 3.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product, starmap
from typing import NamedTuple, get_args

import numpy as np
import torch
from torch import Tensor

from engine.entities.records import Entity
from engine.graph.graph import Graph
from engine.graph.records import GraphPath
from engine.graph.relevance import pair_vector
from engine.khicl.records import PairSet
from engine.khicl.settings import PAIR_WIDTH, KhiclSettings

PAIR_SETS: tuple[PairSet, ...] = get_args(PairSet)


@dataclass(frozen=True)
class EntityPair:
    first: int
    second: int
    path: GraphPath
    vector: np.ndarray
    distance: float


@dataclass(frozen=True)
class Selection:
    pairs: dict[tuple[int, int, int], EntityPair]
    """By slot: the pair set, 0 for nearest or 1 for farthest, and the rank."""
    top_k: int
    width: int = PAIR_WIDTH

    @cached_property
    def tensors(self) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors, distances and mask, laid out by slot."""
        shape = (len(PAIR_SETS), 2, self.top_k)
        vectors, distances = np.zeros((*shape, self.width), np.float32), np.ones(shape, np.float32)
        mask = np.zeros(shape, bool)
        for slot, pair in self.pairs.items():
            vectors[slot], distances[slot], mask[slot] = pair.vector, pair.distance, True
        return torch.from_numpy(vectors), torch.from_numpy(distances), torch.from_numpy(mask)


class End(NamedTuple):
    """One end of a pair."""

    position: int
    """Among the post's entities."""
    node: str


def ends_of(graph: Graph, entities: Sequence[Entity]) -> tuple[list[End], list[End]]:
    """Eq. 8: the text's and the picture's. A node named twice on one side counts once."""
    in_text: dict[str, End] = {}
    in_image: dict[str, End] = {}
    for position, entity in enumerate(entities):
        for node in entity.core_nodes if graph.core is graph else [entity.node]:
            if node is not None and node in graph:
                (in_text if entity.source == "text" else in_image).setdefault(node, End(position, node))
    return list(in_text.values()), list(in_image.values())


def nearest_and_farthest(
    sets: Sequence[Sequence[EntityPair]], top_k: int, width: int = PAIR_WIDTH
) -> Selection:
    slots: dict[tuple[int, int, int], EntityPair] = {}
    for number, pairs in enumerate(sets):
        ordered = sorted(pairs, key=lambda pair: pair.distance)
        for end, ranking in enumerate([ordered, ordered[::-1]]):
            slots |= {(number, end, rank): pair for rank, pair in enumerate(ranking[:top_k])}
    return Selection(slots, top_k, width)


def pair_measure(
    graph: Graph, ends: Sequence[End], settings: KhiclSettings
) -> Callable[[End, End], EntityPair]:
    """Eq. 10 to 13, for any of the `ends` with a later one."""
    order = {end: rank for rank, end in enumerate(ends)}
    paths = graph.paths([end.node for end in ends])

    def measured(first: End, second: End) -> EntityPair:
        path = paths[order[first], order[second]]
        vector, distance = pair_vector(graph, path, settings.alpha, settings.path_aware)
        return EntityPair(first.position, second.position, path, vector, distance)

    return measured


def select_pairs(graph: Graph, entities: Sequence[Entity], settings: KhiclSettings) -> Selection:
    text, image = ends_of(graph, entities)
    measured = pair_measure(graph, text + image, settings)
    sets = combinations(text, 2), product(text, image), combinations(image, 2)  # Eq. 9
    return nearest_and_farthest([list(starmap(measured, pairs)) for pairs in sets], settings.top_k)
