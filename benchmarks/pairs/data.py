"""Reads the public sets of pairs, and draws the samples that two cores can afford."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from assets import ASSETS
from engine.cases import Pair, PairExample
from engine.factify.model import FactifyModel
from engine.factify.text.search import has_words

SHIPPED = ASSETS / "models" / "factify"
CLAIM_SETS = ("climate-fever", "healthver", "factcheck-bench")
FNC1_LABELS = {
    "agree": "entailed",
    "disagree": "refuted",
    "discuss": "not_entailed",
    "unrelated": "not_entailed",
}
FNC1_TEST_ROWS = 1000
FILES = {"articles": "politifact/pairs.jsonl", "articles-no-ruling": "politifact/pairs-no-ruling.jsonl"}


@cache
def shipped_model() -> FactifyModel:
    return FactifyModel.load(SHIPPED)


@cache
def shuffled_rows(data: Path, name: str) -> list[dict[str, Any]]:
    """In the order of their ids' digests, so that any first so many are a repeatable random sample."""
    if name == "fnc1":
        rows = [*_fnc1(data / name, "train", "train"), *_fnc1(data / name, "competition_test", "test")]
    else:
        with (data / FILES.get(name, f"{name}/pairs.jsonl")).open(encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
    return sorted(rows, key=lambda row: hashlib.sha256(row["id"].encode()).hexdigest())


def as_examples(data: Path, name: str, rows: Iterable[dict[str, Any]]) -> list[PairExample]:
    def example(row: dict[str, Any]) -> PairExample:
        pictures = [data / name / row[side] for side in ("claim_image", "document_image") if side in row]
        pair = Pair(row["claim"], row["document"], *pictures)
        group = row.get("group", row["id"])
        return PairExample(pair, row.get("text_label"), row.get("image_label"), group, row.get("split", ""))

    return list(map(example, rows))


def class_sample(data: Path, name: str, split: str, most: int) -> list[PairExample]:
    """So many rows of each class (for FNC-1, of each stance), or all it has."""
    rows = [row for row in shuffled_rows(data, name) if row["split"] == split and has_words(row["document"])]
    column = "Stance" if name == "fnc1" else "text_label"
    chosen = []
    for value in sorted({row[column] for row in rows}):
        chosen += [row for row in rows if row[column] == value][:most]
    return as_examples(data, name, chosen)


def wice(data: Path, half: str) -> list[dict[str, Any]]:
    """The rows with gold evidence. The set has no split, so every other one is `dev`."""
    return [row for row in shuffled_rows(data, "wice") if row["gold_spans"]][half == "test" :: 2]


def scored_sample(data: Path, name: str) -> list[PairExample]:
    """All the test rows, but of FNC-1 a random sample."""
    rows = [row for row in shuffled_rows(data, name) if row["split"] == "test"]
    return as_examples(data, name, rows[:FNC1_TEST_ROWS] if name == "fnc1" else rows)


def _fnc1(folder: Path, part: str, split: str) -> list[dict[str, Any]]:
    stances, bodies = (pd.read_csv(folder / f"{part}_{table}.csv.gz") for table in ("stances", "bodies"))
    return [
        {
            "id": f"{split}-{place}",
            "claim": row["Headline"],
            "document": row["articleBody"],
            "Stance": row["Stance"],
            "text_label": FNC1_LABELS[row["Stance"]],
            "group": str(row["Body ID"]),
            "split": split,
        }
        for place, row in enumerate(stances.merge(bodies).to_dict("records"))
    ]
