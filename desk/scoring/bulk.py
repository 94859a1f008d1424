"""Where many cases are scored: on this machine, or on a Ray cluster."""

from collections.abc import Callable
from dataclasses import dataclass

from desk.scoring.cluster import cluster
from desk.scoring.predicting import Unscored, predict
from engine.predictions import Prediction


@dataclass(frozen=True)
class Bulk:
    predict: Callable[..., list[Prediction | Unscored]]
    """Takes what `desk.scoring.predicting.predict` takes."""
    scale: int
    """How many times more cases than one processor it should be given at once."""
    place: str


def bulk() -> Bulk:
    from engine.backbones.device import GPU_BATCHES, batch_size, device_name

    if found := cluster():
        scale = found.workers * (GPU_BATCHES if found.gpus else 1)
        return Bulk(found.predict, scale, f"{found.workers} Ray workers")
    return Bulk(predict, batch_size(1), device_name())
