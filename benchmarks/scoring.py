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
from collections.abc import Sequence
from operator import eq
from pathlib import Path
from typing import Any

import transformers
from more_itertools import chunked
from sklearn.metrics import f1_score

from assets import ASSETS
from engine.backbones.cache import clear_cache
from engine.backbones.device import batch_size, device_name
from engine.cases import Pair, Post
from engine.contract import Context, Model
from engine.factify.model import FactifyModel
from engine.khicl.model import KhiclModel

PICTURES = ("image", "claim_image", "document_image")
WARM_UP = 4


def give_random_weights(folder: Path) -> None:
    for file in folder.glob("*/*/config.json"):
        config = transformers.AutoConfig.from_pretrained(file.parent)
        getattr(transformers, config.architectures[0])(config).save_pretrained(file.parent)
    os.environ["FACTLOUPE_BACKBONES"] = str(folder)


def examples(file: Path, count: int) -> list[tuple[Any, str]]:
    """Cases with their true labels. No two share a picture or, having none, a document."""
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    distinct = {row.get("image") or row.get("claim_image") or row.get("document"): row for row in rows}

    def example(row: dict[str, Any]) -> tuple[Any, str]:
        pictures = [file.parent / row[side] for side in PICTURES if row.get(side)]
        if "claim" in row:
            return Pair(row["claim"], row["document"], *pictures), row["text_label"]
        return Post(row["text"], *pictures), row["label"]

    return [example(row) for key, row in distinct.items() if key][:count]


def timed(model: Model, items: Sequence[Any], size: int) -> tuple[list[float], list[Any]]:
    clear_cache()
    seconds, analyses = [], []
    for chunk in chunked(items, size):
        started = time.perf_counter()
        analyses += model.predict(chunk, Context())
        seconds.append(time.perf_counter() - started)
    return seconds, analyses


def compare(name: str, model: Model, labelled: list[tuple[Any, str]]) -> None:
    model.predict([case for case, _ in labelled[:WARM_UP]], Context())
    items, truth = zip(*labelled[WARM_UP:], strict=True)
    os.environ["FACTLOUPE_PRECISION"] = "full"
    plain, plain_analyses = timed(model, items, 1)
    del os.environ["FACTLOUPE_PRECISION"]
    bulk, bulk_analyses = timed(model, items, batch_size(64))
    before, after = (
        [(a.leaning, None) if a.kind == "post" else (a.text.label, a.label) for a in analyses]
        for analyses in (plain_analyses, bulk_analyses)
    )
    plain_f1, bulk_f1 = (
        f1_score(truth, [label for label, _ in said], average="macro") for said in (before, after)
    )
    print(
        f"{len(items)} {name}: one at a time {sum(plain) / len(items):.3f} s each (median "
        f"{statistics.median(plain):.3f}), in bulk {sum(bulk) / len(items):.3f} s, ratio "
        f"{sum(plain) / sum(bulk):.1f}, labels that agree {statistics.mean(map(eq, before, after)):.1%}, "
        f"change in macro-F1 {bulk_f1 - plain_f1:+.3f}",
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
    of_posts = KhiclModel.load(ASSETS / "models/khicl")
    of_pairs = FactifyModel.load(ASSETS / "models/factify")
    for name, model, file in [
        ("posts with a picture", of_posts, "pheme/posts.jsonl"),
        ("captions with two pictures", of_pairs, "verite/pairs.jsonl"),
        ("claims with a whole web page", of_pairs, "wice/pairs.jsonl"),
    ]:
        compare(name, model, examples(arguments.data / file, arguments.items + WARM_UP))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")
