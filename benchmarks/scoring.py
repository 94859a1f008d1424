"""Bulk scoring against the same models run the plain way: fp32, one item at a time.

    python -m benchmarks.scoring DATA [--items N] [--untrained FOLDER]

Both ways start from picture files, with empty caches. On a machine that cannot download models, --untrained
names a folder of the backbones' configurations and tokenizers, which are then given random weights.
"""

import argparse
import json
import os
import resource
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import transformers
from more_itertools import chunked

from assets import ASSETS
from engine.cache import forget_recent
from engine.cases import Pair, Post
from engine.device import batch_size, device_name
from engine.factify.models import load
from engine.graph.graph import open_graph
from engine.khicl.model import RumorModel


def give_random_weights(folder: Path) -> None:
    for file in folder.glob("*/*/config.json"):
        config = transformers.AutoConfig.from_pretrained(file.parent)
        getattr(transformers, config.architectures[0])(config).save_pretrained(file.parent)
    os.environ["FACTLOUPE_BACKBONES"] = str(folder)


def cases(file: Path, count: int) -> list[Any]:
    """Each with a picture of its own."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    distinct = {row.get("image") or row.get("claim_image"): row for row in rows}
    kept = [row for picture, row in distinct.items() if picture][:count]
    if "claim" in kept[0]:
        return [
            Pair(r["claim"], r["document"], file.parent / r["claim_image"], file.parent / r["document_image"])
            for r in kept
        ]
    return [Post(row["text"], file.parent / row["image"]) for row in kept]


def timed(
    analyse: Callable[[Sequence[Any]], list[Any]], items: list[Any], size: int
) -> tuple[list[float], list[Any]]:
    forget_recent()
    seconds, labels = [], []
    for chunk in chunked(items, size):
        started = time.perf_counter()
        labels += [each.leaning if each.kind == "post" else each.label for each in analyse(chunk)]
        seconds.append(time.perf_counter() - started)
    return seconds, labels


def compare(name: str, analyse: Callable[[Sequence[Any]], list[Any]], items: list[Any]) -> None:
    warm_up, items = items[:4], items[4:]
    analyse(warm_up)
    os.environ["FACTLOUPE_PRECISION"] = "full"
    plain, plain_labels = timed(analyse, items, 1)
    del os.environ["FACTLOUPE_PRECISION"]
    bulk, bulk_labels = timed(analyse, items, batch_size(64))
    agreement = statistics.mean(a == b for a, b in zip(plain_labels, bulk_labels, strict=True))
    print(
        f"{len(items)} {name}: one at a time {sum(plain) / len(items):.3f} s each (median "
        f"{statistics.median(plain):.3f}), in bulk {sum(bulk) / len(items):.3f} s, ratio "
        f"{sum(plain) / sum(bulk):.1f}, labels that agree {agreement:.1%}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--untrained", type=Path)
    arguments = parser.parse_args()
    os.environ.pop("FACTLOUPE_FEATURE_CACHE", None)
    if arguments.untrained:
        give_random_weights(arguments.untrained)
    print(device_name(), "with untrained backbones" if arguments.untrained else "")
    posts, pairs = (
        cases(arguments.data / file, arguments.items + 4)
        for file in ("pheme/posts.jsonl", "verite/pairs.jsonl")
    )
    compare("posts", partial(RumorModel.load(ASSETS / "models/khicl").analyse, graph=open_graph()), posts)
    compare("pairs", load(ASSETS / "models/factify").analyse, pairs)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")
