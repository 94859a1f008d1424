"""Path-aware representations of an entity pair (Eq. 11 to 13)."""

import numpy as np

from engine.graph.graph import Graph
from engine.graph.records import GraphPath

ALPHA = 0.9


def path_weights(hops: int, alpha: float = ALPHA) -> np.ndarray:
    """The weight of each node of a path, from the near end (Eq. 11). They sum to 1."""
    powers = alpha ** np.arange(hops + 1)
    return powers / powers.sum()


def pair_vector(
    graph: Graph, path: GraphPath, alpha: float = ALPHA, path_aware: bool = True
) -> tuple[np.ndarray, float]:
    """[h_u; h_v] of Eq. 11 and 12, and the distance that the model uses.

    That distance is the path's own, which follows people's ratings better than Eq. 13. Without
    `path_aware`, the paper's "w/o Path", the ends' embeddings stand as they are and Eq. 13 is between them.
    """
    embeddings = graph.embeddings([node.id for node in path.nodes])
    if path_aware and path.steps:
        weights = path_weights(len(path.steps), alpha)
        vector = np.concatenate([weights @ embeddings, weights[::-1] @ embeddings]).astype(np.float32)
    else:
        vector = np.concatenate([embeddings[0], embeddings[-1]])
    return vector, path.distance if path_aware else euclidean_distance(vector)


def euclidean_distance(vector: np.ndarray) -> float:
    """Eq. 13, between the two halves of a pair's vector."""
    first, second = np.split(vector, 2)
    return float(np.linalg.norm(first - second))
