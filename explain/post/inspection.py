"""One post inside one model, as plain numbers that can be shown without the model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cases import Post
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import Block, KhiclSettings


@dataclass(frozen=True, eq=False)
class Inspection:
    post: Post
    settings: KhiclSettings
    analysis: PostAnalysis
    has_text: bool
    tokens: list[str]
    """Without the opening and closing token."""
    token_lengths: NDArray[np.float32]  # Eq. 1: (tokens,)
    cell_lengths: NDArray[np.float32]  # Eq. 2: (rows, columns)
    atom_usage: tuple[NDArray[np.float32], NDArray[np.float32]] | None  # Eq. 3: (tokens or cells, atoms)
    fusion_lengths: list[float]  # Eq. 6 and 7: three parts each
    terms: dict[Block, float]
    euclidean: dict[tuple[int, int], float]  # Eq. 13, by the pair's entities
