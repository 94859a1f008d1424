"""The three sets of entity pairs, and the nearest and farthest of each (section 3.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import get_args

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

    @cached_property
    def tensors(self) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors, distances and mask, laid out by slot."""
        shape = (len(PAIR_SETS), 2, self.top_k)
        vectors, distances = np.zeros((*shape, PAIR_WIDTH), np.float32), np.ones(shape, np.float32)
        mask = np.zeros(shape, bool)
        for slot, pair in self.pairs.items():
            vectors[slot], distances[slot], mask[slot] = pair.vector, pair.distance, True
        return torch.from_numpy(vectors), torch.from_numpy(distances), torch.from_numpy(mask)


def pair_sets(entities: Sequence[Entity]) -> list[list[tuple[int, int]]]:
    """Eq. 8 and 9, as positions in `entities`. A node named twice on one side counts once."""
    in_text: dict[str, int] = {}
    in_image: dict[str, int] = {}
    for position, entity in enumerate(entities):
        if entity.node is not None:
            (in_text if entity.source == "text" else in_image).setdefault(entity.node, position)
    text, image = in_text.values(), in_image.values()
    return [list(combinations(text, 2)), list(product(text, image)), list(combinations(image, 2))]


def nearest_and_farthest(sets: Sequence[Sequence[EntityPair]], top_k: int) -> Selection:
    slots: dict[tuple[int, int, int], EntityPair] = {}
    for number, pairs in enumerate(sets):
        ordered = sorted(pairs, key=lambda pair: pair.distance)
        for end, ranking in enumerate([ordered, ordered[::-1]]):
            slots |= {(number, end, rank): pair for rank, pair in enumerate(ranking[:top_k])}
    return Selection(slots, top_k)


def select_pairs(graph: Graph, entities: Sequence[Entity], settings: KhiclSettings) -> Selection:
    linked = [(position, entity.node) for position, entity in enumerate(entities) if entity.node is not None]
    linked.sort(key=lambda found: entities[found[0]].source != "text")  # Paths run from text to picture.
    order = {position: rank for rank, (position, _) in enumerate(linked)}
    paths = graph.paths([node for _, node in linked])

    def measured(first: int, second: int) -> EntityPair:
        path = paths[order[first], order[second]]
        return EntityPair(first, second, path, *pair_vector(graph, path, settings.alpha, settings.path_aware))

    sets = [[measured(*positions) for positions in pair_set] for pair_set in pair_sets(entities)]
    return nearest_and_farthest(sets, settings.top_k)
