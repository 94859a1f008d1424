"""Unit vectors, stored as one small integer per dimension."""

import numpy as np
import pyarrow as pa

SCALE = 48


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-9)


def pack(vectors: np.ndarray) -> pa.Array:
    rounded = np.rint(unit(vectors) * SCALE).astype(np.int8, order="C")
    return pa.Array.from_buffers(pa.binary(rounded.shape[1]), len(rounded), [None, pa.py_buffer(rounded)])


def unpack(column: pa.ChunkedArray) -> np.ndarray:
    """The integers, not copied where the column is in one piece. `unit` makes vectors of them."""
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    rows = np.frombuffer(
        array.buffers()[1] or b"", dtype=np.int8, count=(array.offset + len(array)) * array.type.byte_width
    )
    return rows.reshape(-1, array.type.byte_width)[array.offset :]
