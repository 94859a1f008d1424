"""Chooses where the models run."""

import os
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
    """Half precision for a backbone's forward pass on CUDA, unless FACTLOUPE_PRECISION is `full`."""
    wanted = device().type == "cuda" and os.environ.get("FACTLOUPE_PRECISION") != "full"
    return torch.autocast("cuda", torch.float16, enabled=wanted)


def batch_size(on_cpu: int) -> int:
    return on_cpu * 8 if device().type == "cuda" else on_cpu
