"""TransE (Bordes et al., 2013): vectors such that head + relation lies near tail."""

import numpy as np
from numba import njit

from engine.graph.layers import EMBEDDING
from engine.graph.vectors import unit

MARGIN = 1.0
RATE = 0.02


def first_guess(meanings: np.ndarray) -> np.ndarray:
    """Where training starts: at the leading dimensions of the meaning, so that like nodes start alike."""
    noise = np.random.default_rng(0).standard_normal((len(meanings), EMBEDDING), dtype=np.float32)
    return unit(unit(meanings[:, :EMBEDDING]) + 0.01 * noise)


def fit_transe(start: np.ndarray, triples: np.ndarray, free: np.ndarray, epochs: int) -> np.ndarray:
    """Fits TransE embeddings.

    `triples` holds rows of head, relation and tail numbers. Only the `free` nodes move.
    """
    vectors = np.array(start, dtype=np.float32, order="C")
    if len(triples):
        relations = np.zeros((triples[:, 1].max() + 1, vectors.shape[1]), dtype=np.float32)
        _descend(vectors, relations, np.ascontiguousarray(triples, dtype=np.int32), free, epochs)
    return vectors


@njit(cache=True, fastmath=True, nogil=True)
def _descend(
    vectors: np.ndarray, relations: np.ndarray, triples: np.ndarray, free: np.ndarray, epochs: int
) -> None:
    """Stochastic descent on the margin between each triple and a copy with one end replaced."""
    np.random.seed(0)
    true, false = np.empty_like(vectors[0]), np.empty_like(vectors[0])
    for epoch in range(epochs):
        rate = RATE * (1 - epoch / epochs)
        for row in np.random.permutation(len(triples)):
            head, relation, tail = triples[row]
            stranger = np.int32(np.random.randint(len(vectors)))
            false_head, false_tail = (stranger, tail) if np.random.random() < 0.5 else (head, stranger)
            loss = MARGIN
            for at in range(len(true)):
                true[at] = vectors[head, at] + relations[relation, at] - vectors[tail, at]
                false[at] = vectors[false_head, at] + relations[relation, at] - vectors[false_tail, at]
                loss += true[at] ** 2 - false[at] ** 2
            if loss <= 0:
                continue
            for at in range(len(true)):
                relations[relation, at] -= 0.1 * rate * (true[at] - false[at])
            _move(vectors, free, head, true, -rate)
            _move(vectors, free, tail, true, rate)
            _move(vectors, free, false_head, false, rate)
            _move(vectors, free, false_tail, false, -rate)


@njit(cache=True, fastmath=True)
def _move(vectors: np.ndarray, free: np.ndarray, node: int, direction: np.ndarray, rate: float) -> None:
    if free[node]:
        square = 0.0
        for at in range(len(direction)):
            vectors[node, at] += rate * direction[at]
            square += vectors[node, at] ** 2
        scale = np.float32(1 / np.sqrt(square))
        for at in range(len(direction)):
            vectors[node, at] *= scale
