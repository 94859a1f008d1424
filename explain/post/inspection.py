"""One post inside one model, as plain numbers that can be shown without the model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cases import Post
from engine.khicl.records import AttendedPair, Mismatch, PostAnalysis, Split
from engine.khicl.settings import Block, KhiclSettings
from explain.post.worked import Group


@dataclass(frozen=True, eq=False)
class Inspection:
    post: Post
    settings: KhiclSettings
    analysis: PostAnalysis
    split: Split
    """Of the logit that is inspected: the analysis itself, or its mismatch."""
    has_text: bool
    tokens: list[str]
    """Without the opening and closing token."""
    token_lengths: NDArray[np.float32]  # Eq. 1: (tokens,)
    cell_lengths: NDArray[np.float32]  # Eq. 2: (rows, columns)
    atom_usage: tuple[NDArray[np.float32], NDArray[np.float32]] | None  # Eq. 3: (tokens or cells, atoms)
    fusion_lengths: list[float]  # Eq. 6 and 7: three parts each
    terms: dict[Block, float]
    euclidean: dict[AttendedPair, float]  # Eq. 13
    groups: list[Group]  # Eq. 14 and 15

    @property
    def of_mismatch(self) -> bool:
        return isinstance(self.split, Mismatch)

    @property
    def output(self) -> str:
        return "Mismatch" if self.of_mismatch else "Rumor score"
