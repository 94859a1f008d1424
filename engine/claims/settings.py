"""What a claim detector is made of."""

from typing import Literal, TypeAlias, get_args

from engine.backbones.pinned import MULTILINGUAL_MINILM, Backbone
from engine.records import Record

ClaimHead: TypeAlias = Literal["checkworthy", "verifiable", "public"]
"""Is it worth checking? Could it be checked at all? Is it about public matters, not everyday life?"""

HEADS: tuple[ClaimHead, ...] = get_args(ClaimHead)


class DetectorSettings(Record):
    backbone: Backbone = MULTILINGUAL_MINILM
    frozen_layers: int = 8
    """The layers above these have adapters."""
    rank: int = 16
    claim_from: float = 0.25
    """A sentence is marked when it is verifiable or worth checking with this probability.

    It marks about one in twelve of the everyday `dev` posts.
    """
