import math
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from engine.graph.index import adjacency
from engine.graph.search import cheapest_routes

SIZE = 14
node = st.integers(0, SIZE - 1)
cost = st.one_of(st.sampled_from([0.5, 1.0, 2.0]), st.floats(0.125, 8, width=32))


@settings(max_examples=300)
@given(st.lists(st.tuples(node, node, cost), min_size=1, max_size=40), st.lists(node, min_size=2, max_size=7))
def test_routes_cost_what_scipy_finds_and_follow_real_edges(edges, ends):
    heads, tails, costs = zip(*edges, strict=True)
    graph = adjacency(
        SIZE, np.int32(heads), np.int32(tails), np.float32(costs), np.arange(len(edges), dtype=np.int32)
    )
    matrix = np.full((SIZE, SIZE), np.inf)
    for head, tail, price in edges:
        matrix[head, tail] = min(matrix[head, tail], price)
    expected = dijkstra(matrix, directed=False)

    for (i, j), route in cheapest_routes(graph, ends).items():
        assert route.cost == pytest.approx(expected[ends[i], ends[j]])
        assert (route.nodes[0], route.nodes[-1]) == (ends[i], ends[j])
        if math.isfinite(route.cost):
            followed = [edges[code // 2] for code in route.relations]
            steps = [
                edge[1::-1] if code % 2 else edge[:2]
                for edge, code in zip(followed, route.relations, strict=True)
            ]
            assert steps == list(pairwise(route.nodes))
            assert sum(edge[2] for edge in followed) == pytest.approx(route.cost)


def test_the_search_is_exact_on_the_built_in_graph(graph):
    edges, ends = graph.adjacency, random.Random(0).sample(range(len(graph)), 12)
    sources = np.repeat(np.arange(len(graph)), np.diff(edges.starts))
    # SciPy would add up parallel edges. The first of them is the cheapest.
    _, first = np.unique(sources * len(graph) + edges.targets, return_index=True)
    matrix = csr_array((edges.costs[first], (sources[first], edges.targets[first])), (len(graph),) * 2)
    expected = dijkstra(matrix, indices=ends)
    for (i, j), route in cheapest_routes(edges, ends).items():
        assert route.cost == pytest.approx(expected[i, ends[j]])
