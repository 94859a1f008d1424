"""Exact cheapest paths between all pairs of a few nodes (Eq. 10).

This is bidirectional Dijkstra with the halves shared: one ball grows around each node, all at the same
pace, and serves every pair that the node is in. A ball stops at half the cost of its dearest pair.
"""

import heapq
import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numba import njit

from engine.graph.index import Adjacency


class Route(NamedTuple):
    cost: float
    nodes: list[int]
    relations: list[int]
    """As in `Adjacency.relations`, along the route."""


def cheapest_routes(graph: Adjacency, ends: Sequence[int]) -> dict[tuple[int, int], Route]:
    """The cheapest route between each two of the nodes.

    For all i < j. Where there is no route it holds the two ends, at an infinite cost.
    """
    distinct = list(dict.fromkeys(ends))
    best, bridges, slots, arrivals = _grow(
        graph.starts, graph.targets, graph.costs, graph.components, np.array(distinct, dtype=np.int64)
    )

    def home(ball: int, node: int) -> tuple[list[int], list[int]]:
        """The way from a node back to the ball's centre."""
        nodes, relations = [node], []
        while node != distinct[ball]:
            node, offset = arrivals[slots[node], ball].tolist()
            nodes.append(node)
            relations.append(int(graph.relations[graph.starts[node] + offset]) ^ 1)
        return nodes, relations

    def route(first: int, second: int) -> Route:
        if first == second:
            return Route(0.0, [distinct[first]], [])
        if best[first, second] < 0:
            return Route(math.inf, [distinct[first], distinct[second]], [])
        near, far, relation = bridges[first, second].tolist()
        (out, out_relations), (back, back_relations) = home(first, near), home(second, far)
        crossing = int(graph.relations[abs(relation) - 1]) ^ (relation < 0)
        relations = [*(step ^ 1 for step in reversed(out_relations)), crossing, *back_relations]
        return Route(float(best[first, second]), out[::-1] + back, relations)

    balls = [distinct.index(end) for end in ends]
    return {(i, j): route(balls[i], balls[j]) for i, j in combinations(range(len(ends)), 2)}


@njit(cache=True, nogil=True)
def _grow(
    starts: np.ndarray, targets: np.ndarray, costs: np.ndarray, components: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    size, count = len(components), len(centres)
    # Nodes get rows in the order they are met, so that only the memory in use is ever touched.
    slots, used = np.zeros(size, np.int32), 0
    reached = np.empty((size + 1, count), np.float64)
    arrivals = np.empty((size + 1, count, 2), np.int32)  # The node before, and which of its edges.
    best = np.full((count, count), -1.0)
    bridges = np.zeros((count, count, 3), np.int64)  # The edge that joins two balls: ends, signed number.
    dearest = np.zeros(count)
    heap = [(0.0, ball * size + centres[ball]) for ball in range(count)]
    for ball in range(count):
        used += 1
        slots[centres[ball]] = used
        reached[used] = np.inf
        reached[used, ball] = 0.0
        for other in range(count):
            if other != ball and components[centres[ball]] == components[centres[other]]:
                best[ball, other] = dearest[ball] = np.inf
    while heap:
        radius, code = heapq.heappop(heap)
        ball, node = divmod(code, size)
        if 2 * radius > dearest[ball] or radius > reached[slots[node], ball]:
            continue
        for edge in range(starts[node], starts[node + 1]):
            cost, target = radius + costs[edge], targets[edge]
            if cost >= dearest[ball]:
                break
            slot = slots[target]
            if slot:
                for other in range(count):
                    if cost + reached[slot, other] < best[ball, other]:
                        best[ball, other] = best[other, ball] = cost + reached[slot, other]
                        bridges[ball, other] = node, np.int64(target), edge + 1
                        bridges[other, ball] = np.int64(target), node, -edge - 1
                        dearest[ball], dearest[other] = best[ball].max(), best[other].max()
            if 2 * cost > dearest[ball]:
                continue
            if not slot:
                used += 1
                slots[target] = slot = used
                reached[slot] = np.inf
            if cost < reached[slot, ball]:
                reached[slot, ball] = cost
                arrivals[slot, ball, 0], arrivals[slot, ball, 1] = node, edge - starts[node]
                heapq.heappush(heap, (cost, ball * size + target))
    return best, bridges, slots, arrivals
