"""The posts that the model learns from. No test row and nothing of VERITE is among them."""

from collections import Counter
from pathlib import Path

from more_itertools import unique_everseen

from benchmarks.rumor.data import rows_of
from engine.cases import PostExample
from engine.khicl.doubt import unreadable_because
from engine.mismatch.captions import as_caption

PER_GROUP = {"pheme": 1, "mediaeval": 3}
"""MediaEval has few pictures, each with many texts."""


def pictured_posts(data: Path, name: str) -> list[PostExample]:
    """Readable posts with a picture, few of any group of near-copies."""
    examples = [row.example for row in rows_of(data, name) if row.example.split in ("train", "dev")]
    counts: Counter[str] = Counter()
    kept = []
    for example in unique_everseen(examples, lambda each: as_caption(each.case.text)):
        post, wanted = example.case, counts[example.group] < PER_GROUP[name]
        if wanted and post.image and not unreadable_because(post.text, "en"):
            counts[example.group] += 1
            kept.append(example)
    return kept


def training_posts(data: Path) -> list[PostExample]:
    return [example for name in PER_GROUP for example in pictured_posts(data, name)]
