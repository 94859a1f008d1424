"""Eq. 10 to 13, against cases worked out on paper."""

import numpy as np
import pytest

from engine.graph.index import adjacency
from engine.graph.records import GraphPath, Node, Step
from engine.graph.relevance import euclidean_distance, pair_vector, path_weights
from engine.graph.search import cheapest_routes
from engine.graph.transe import fit_transe
from engine.graph.vectors import unit


class Plane:
    def embeddings(self, nodes):
        return np.float32([{"u": (7, 0), "w": (0, 7), "v": (14, 14)}[node] for node in nodes])


def path_through(ids, joined=True):
    steps = [Step(relation="r", forward=True)] * (len(ids) - 1) * joined
    return GraphPath(nodes=[Node(id=id, label=id) for id in ids], steps=steps, distance=0.25, close=True)


def test_eq_10_takes_the_cheap_way_round():
    graph = adjacency(3, np.int32([0, 0, 2]), np.int32([2, 1, 1]), np.float32([5, 1, 2]), np.int32([0, 1, 2]))
    assert cheapest_routes(graph, [0, 2])[0, 1] == (3.0, [0, 1, 2], [2, 5])


def test_weights_are_the_papers_closed_form():
    assert path_weights(2, 0.9) == pytest.approx([0.1 / 0.271, 0.09 / 0.271, 0.081 / 0.271])
    assert path_weights(0) == pytest.approx([1])


def test_eq_11_to_13_on_a_path_of_two_hops():
    # With alpha = 1/2 the weights are 4/7, 2/7 and 1/7: h_u = (4 + 2, 2 + 2) and h_v = (1 + 8, 2 + 8).
    vector, distance = pair_vector(Plane(), path_through("uwv"), alpha=0.5)
    assert vector == pytest.approx([6, 4, 9, 10])
    assert euclidean_distance(vector) == pytest.approx(45**0.5)
    assert distance == 0.25


def test_without_a_path_the_ends_stand_as_they_are():
    assert pair_vector(Plane(), path_through("uv", joined=False))[0] == pytest.approx([7, 0, 14, 14])
    assert pair_vector(Plane(), path_through("u"))[0] == pytest.approx([7, 0, 7, 0])


def test_the_ablation_knows_nothing_of_the_path():
    vector, distance = pair_vector(Plane(), path_through("uwv"), path_aware=False)
    assert vector == pytest.approx([7, 0, 14, 14])
    assert distance == pytest.approx(245**0.5)


def test_transe_draws_linked_nodes_together_and_leaves_frozen_ones():
    start = unit(np.random.default_rng(0).normal(size=(60, 50)))
    triples = np.array([(node, 0, node % 3) for node in range(3, 60)])
    fitted = fit_transe(start, triples, np.arange(60) >= 3, epochs=200)
    assert (fitted[:3] == start[:3]).all()
    assert ((fitted[3:] @ fitted[:3].T).argmax(axis=1) == triples[:, 2]).all()
