"""The numbers that the priority's terms are linear in."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.claims.records import ClaimReading
from engine.claims.settings import HEADS

SHORT_POST = 4
"""Up to so many sentences, length is no input."""
RUMOR_BOUND = 4.0
"""KhiCL's logit counts no further from zero than this."""
SUMMARY_WIDTH = len(HEADS) + 2


def claim_summary(reading: ClaimReading) -> NDArray[np.float64]:
    """The heads' logits, the length and a constant. Length offsets the odds that many sentences pile up."""
    return np.array([*reading.logits, math.log(max(reading.sentences / SHORT_POST, 1)), 1.0])


def claim_inputs(reading: ClaimReading) -> NDArray[np.float64]:
    """The summary, then the post's vector, which only a desk's own model has weights for."""
    return np.concatenate([claim_summary(reading), np.frombuffer(reading.vector, np.float32)])


def rumor_input(logit: float) -> float:
    return min(max(logit, -RUMOR_BOUND), RUMOR_BOUND)
