"""Chooses where and how the models run."""

import re
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import torch

from engine.backbones.device_choice import Choice, choose
from engine.environment import environment

Input = TypeVar("Input")
Result = TypeVar("Result")

GPU_BATCHES = 8
"""How many times larger a batch is on CUDA."""

_NO_MEMORY = re.compile("out of memory|Invalid buffer size|_ALLOC_FAILED")

status = ""
"""The choice in words, or the trial that is under way, for a thread that must not wait for either."""

_chosen: Choice | None = None
_choosing = threading.Lock()


def choice(*, again: bool = False) -> Choice:
    """Made once in a process. Only one that has loaded no model may choose `again`."""
    global _chosen, status
    with _choosing:
        if again or not _chosen:
            _chosen = choose(_tell, again=again)
            status = str(_chosen)
            if _chosen.why_no_gpu:
                print(f"warning: The models run on the {status}", file=sys.stderr)
        return _chosen


def _tell(name: str) -> None:
    global status
    status = f"{name}, if it passes the trial that is under way"
    print(f"Trying {name} on the examples. This happens once.", file=sys.stderr)


def use_untried(name: str) -> None:
    """For the trial itself."""
    global _chosen
    _chosen = Choice(name, name)


def device() -> torch.device:
    return torch.device(choice().device)


def device_name() -> str:
    return choice().name


def is_out_of_memory(error: Exception) -> bool:
    """MPS has no class of error for it, and neither have CUDA's driver and libraries."""
    worded = isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error))
    return isinstance(error, torch.OutOfMemoryError) or bool(worded)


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
