"""The pairs of pictures: CASIA in two halves, and a model-labelled check from PHEME and MediaEval."""

import csv
from pathlib import Path

from benchmarks.pairs.data import as_examples, shuffled_rows
from engine.cases import Pair, PairExample, SubLabel

FINDING_LABELS: dict[str, SubLabel] = {
    "repost": "entailed",
    "same_scene": "entailed",
    "doctored": "refuted",
    "unrelated": "not_entailed",
}


def casia(data: Path, split: str) -> list[PairExample]:
    """Every other original is for training, with the three pairs made from it."""
    rows = shuffled_rows(data, "casia")
    groups = sorted({row["group"] for row in rows})[split == "test" :: 2]
    return as_examples(data, "casia", [row for row in rows if row["group"] in groups])


def scenes(data: Path, split: str) -> list[tuple[str, PairExample]]:
    """Each with the finding that a language model gave it from thumbnails."""
    with Path(__file__).with_name("scenes.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    found = []
    for row in rows:
        folder = data / row["set"] / "images"
        pair = Pair(claim_image=folder / row["claim_image"], document_image=folder / row["document_image"])
        found.append((row["finding"], PairExample(pair, None, FINDING_LABELS[row["finding"]], row["group"])))
    return found


def picture_recipe(data: Path) -> list[PairExample]:
    """What the shipped picture heads learn from."""
    return casia(data, "train") + [example for _, example in scenes(data, "train")]
