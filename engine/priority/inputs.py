"""The numbers that the priority's terms are linear in."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.claims.records import ClaimReading
from engine.claims.settings import HEADS

SHORT_POST = 4
"""Up to so many sentences, length is no input."""
RUMOR_BOUND = 4.0
"""Either of KhiCL's logits counts no further from zero than this."""
SUMMARY_WIDTH = len(HEADS) + 2
"""How many of the claim inputs come before the vector."""


def claim_inputs(reading: ClaimReading) -> NDArray[np.float64]:
    """The heads' logits, the length, a constant and the post's vector.

    The length lets a fit allow for the odds that many harmless sentences pile up.
    """
    if not reading.vector:
        raise ValueError("The priority needs a reading from the detector. A stored one has no vector.")
    length = math.log(max(reading.sentences / SHORT_POST, 1))
    return np.concatenate([reading.logits, [length, 1.0], np.frombuffer(reading.vector, np.float32)])


def rumor_input(logit: float) -> float:
    return min(max(logit, -RUMOR_BOUND), RUMOR_BOUND)


def mismatch_input(logit: float) -> float:
    """Zero for a picture that fits: it may still be old or from elsewhere, so it earns no trust."""
    return max(rumor_input(logit), 0.0)
