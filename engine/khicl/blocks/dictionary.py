"""Cross-modal alignment (section 3.2)."""

import torch
from torch import Tensor, nn


class JointDictionary(nn.Module):
    """Eq. 3: rebuilds a sequence of either modality from atoms that both share.

    The query has no residual connection, so what comes out is made of atoms alone, and Eq. 5 keeps
    what the atoms cannot express.
    """

    def __init__(self, atoms: int, width: int, heads: int = 4) -> None:
        super().__init__()
        self.atoms = nn.Parameter(torch.randn(atoms, width))
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.feed_forward = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))

    def forward(self, sequence: Tensor) -> Tensor:
        """Rebuilds each vector from the dictionary's atoms. (batch, length, width) in and out."""
        # Queries do not see one another, so the batch goes in as one long sequence.
        atoms = self.atoms[None]
        rebuilt = self.attention(sequence.flatten(0, 1)[None], atoms, atoms, need_weights=False)[0]
        return (rebuilt + self.feed_forward(rebuilt)).view_as(sequence)

    def usage(self, sequence: Tensor) -> Tensor:
        """For one sequence, each position's attention over the atoms, averaged over the heads."""
        return self.attention(sequence, self.atoms, self.atoms)[1]
