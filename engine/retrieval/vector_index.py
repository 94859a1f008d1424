"""Exact search among 8-bit vectors in memory, by NumKong's SIMD kernels."""

from collections.abc import Collection
from typing import TypeAlias

import numkong
import numpy as np
from numpy.typing import NDArray

Vectors: TypeAlias = NDArray[np.float32]
"""A text's unit vector in each space: (spaces, width)."""

WIDTH = 384
SCALE = 508
"""Eight bits then reach to 0.25, which is five standard deviations of a unit vector's entries."""
BLOCK = 16_384
"""The index grows by so many rows, and so never copies those that it has."""


def packed(vectors: Vectors) -> bytes:
    return np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8).tobytes()


def unpacked(content: bytes) -> Vectors:
    return (np.frombuffer(content, np.int8).reshape(-1, WIDTH) / np.float32(SCALE)).astype(np.float32)


class VectorIndex:
    """One thread may put while others search."""

    def __init__(self, spaces: int) -> None:
        self._spaces = spaces
        self._keys: list[int] = []
        self._rows: dict[int, int] = {}
        self._blocks: list[NDArray[np.int8]] = []  # Each (spaces, BLOCK, WIDTH)

    def __len__(self) -> int:
        return len(self._keys)

    def put(self, key: int, content: bytes) -> None:
        """Adds a text's `packed` vectors, or replaces them."""
        row = self._rows.get(key, len(self._keys))
        if row == BLOCK * len(self._blocks):
            self._blocks.append(np.zeros((self._spaces, BLOCK, WIDTH), np.int8))
        self._blocks[row // BLOCK][:, row % BLOCK] = np.frombuffer(content, np.int8).reshape(-1, WIDTH)
        if row == len(self._keys):
            self._keys.append(key)
            self._rows[key] = row

    def nearest(self, query: Vectors, limit: int, among: Collection[int] | None = None) -> list[int]:
        """The keys of the `limit` nearest texts in each space."""
        rows = np.arange(len(self._keys)) if among is None else self._rows_of(among)
        if not len(rows):
            return []
        found: list[int] = []
        for space, vector in enumerate(
            np.frombuffer(packed(query[: self._spaces]), np.int8).reshape(-1, WIDTH)
        ):
            distances = -self._products(space, vector)[rows]
            best = np.argpartition(distances, min(limit, len(rows)) - 1)[:limit]
            found += [self._keys[row] for row in rows[best]]
        return found

    def _rows_of(self, keys: Collection[int]) -> NDArray[np.intp]:
        return np.array([self._rows[key] for key in keys if key in self._rows], np.intp)

    def _products(self, space: int, vector: NDArray[np.int8]) -> NDArray[np.float64]:
        count = len(self._keys)
        filled = (self._blocks[start // BLOCK][space, : count - start] for start in range(0, count, BLOCK))
        return np.concatenate([np.asarray(numkong.cdist(rows, vector[None], "dot")) for rows in filled])[:, 0]
