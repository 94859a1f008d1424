"""Keeps what a frozen backbone made of an input, so that it runs once for all its uses."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import torch
from cachetools import LRUCache

from engine.atomic import atomic_file
from engine.environment import environment
from engine.pictures import picture_digest
from engine.records import Picture
from engine.scratch import Scratch

Input = TypeVar("Input", bound=str | Picture | tuple[str, ...])
Output = TypeVar("Output")

_recent: LRUCache[str, Any] = LRUCache(maxsize=1024)
_lock = threading.Lock()
_scratch: ContextVar[Path | None] = ContextVar("scratch", default=None)


def cached(
    what: str, inputs: Sequence[Input], compute: Callable[[list[Input]], Sequence[Output]]
) -> list[Output]:
    """`compute(inputs)`, run only on the distinct inputs that `what` has not met lately.

    Results are tensors on the CPU, numbers and strings, or lists, tuples and dicts of them. With
    FACTLOUPE_FEATURE_CACHE set to a folder they are also kept there, for repeated training runs.
    """
    keys = [_key(what, value) for value in inputs]
    known = {key: found for key in set(keys) if (found := _recall(key)) is not None}
    missing = {key: value for key, value in zip(keys, inputs, strict=True) if key not in known}
    if missing:
        for key, result in zip(missing, compute(list(missing.values())), strict=True):
            known[key] = result
            _keep(key, result)
    return [known[key] for key in keys]


@contextmanager
def disk_cache() -> Iterator[None]:
    """Keeps results in a temporary folder, for work that passes over many inputs many times."""
    with Scratch() as folder:
        outer = _scratch.set(_scratch.get() or folder)
        try:
            yield
        finally:
            _scratch.reset(outer)


def clear_cache() -> None:
    with _lock:
        _recent.clear()


def _key(what: str, value: str | Picture | tuple[str, ...]) -> str:
    content = picture_digest(value) if isinstance(value, Path | bytes) else value
    return hashlib.sha256(ascii((what, content)).encode()).hexdigest()


def _file(key: str) -> Path | None:
    folder = environment().feature_cache or _scratch.get()
    return Path(folder, key[:2], key) if folder else None


def _recall(key: str) -> Any:
    with _lock:
        found = _recent.get(key)
    if found is None and (file := _file(key)) and file.exists():
        return torch.load(file, weights_only=True)
    return found


def _keep(key: str, result: object) -> None:
    with _lock:
        _recent[key] = result
    if file := _file(key):
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(file) as draft:
            torch.save(result, draft)
