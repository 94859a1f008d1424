"""Chooses where and how the models run."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TypeVar

import torch

from engine.environment import environment

Input = TypeVar("Input")
Result = TypeVar("Result")

GPU_BATCHES = 8
"""How many times larger a batch is on CUDA."""


@cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def device_name() -> str:
    if device().type == "cuda":
        return f"CUDA ({torch.cuda.get_device_name()})"
    return "Apple MPS" if device().type == "mps" else "CPU"


def half_precision() -> torch.dtype | None:
    """The 16-bit type that the device has instructions for, if any. Without them it is far slower."""
    if environment().precision == "full":
        return None
    if device().type == "cuda":
        return torch.float16
    return (
        torch.bfloat16 if device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16") else None
    )


def fast_arithmetic() -> AbstractContextManager[object]:
    """Switches to half precision where that is faster, for a frozen backbone's forward pass."""
    dtype = half_precision()
    return torch.autocast(device().type, dtype) if dtype else nullcontext()


def in_parallel(work: Callable[[Input], Result], inputs: Iterable[Input]) -> list[Result]:
    """Maps `work` over as many threads as PyTorch uses.

    For Pillow, OpenCV and ONNX Runtime, which release Python's lock.
    """
    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        return list(threads.map(work, inputs))


def batch_size(on_cpu: int) -> int:
    return on_cpu * GPU_BATCHES if device().type == "cuda" else on_cpu
