"""Groups texts of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.device import batch_size, device

TOKENS = 640


def padded_batches(tokenizer: Any, ids: Sequence[list[int]]) -> Iterator[tuple[list[int], Any]]:
    """Each batch's places in `ids`, with its `input_ids` and `attention_mask` on the device."""
    waiting = sorted(range(len(ids)), key=lambda place: -len(ids[place]))
    while waiting:
        count = max(1, batch_size(TOKENS) // len(ids[waiting[0]]))
        places, waiting = waiting[:count], waiting[count:]
        batch = tokenizer.pad({"input_ids": [ids[place] for place in places]}, return_tensors="pt")
        yield places, batch.to(device())
