"""Chooses where the models run."""

from contextlib import AbstractContextManager
from functools import cache

import torch


@cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def device_name() -> str:
    if device().type == "cuda":
        return f"CUDA ({torch.cuda.get_device_name()})"
    return "Apple MPS" if device().type == "mps" else "CPU"


def fast_arithmetic() -> AbstractContextManager[object]:
    """Half precision for a backbone's forward pass on CUDA. Elsewhere it changes nothing."""
    return torch.autocast("cuda", torch.float16, enabled=device().type == "cuda")


def batch_size(on_cpu: int) -> int:
    return on_cpu * 8 if device().type == "cuda" else on_cpu
