"""Reads the public sets of pairs, and draws the samples that two cores can afford."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from assets import ASSETS
from benchmarks.pairs.written import written_cases
from engine.cases import Pair, PairExample
from engine.factify.model import FactifyModel

SHIPPED = ASSETS / "models" / "factify"
CLAIM_SETS = ("climate-fever", "healthver", "factcheck-bench")
STANCES = {"agree": "entailed", "disagree": "refuted", "discuss": "not_entailed", "unrelated": "not_entailed"}
TRAIN_PER_CLASS = {"climate-fever": 900, "healthver": 700, "factcheck-bench": 450, "fnc1": 400}
WRITTEN_WEIGHT = 8
FNC1_TEST_ROWS = 1000


def shipped_model() -> FactifyModel:
    return FactifyModel.load(SHIPPED)


def shuffled_rows(data: Path, name: str) -> list[dict[str, Any]]:
    """In the order of their ids' digests, so that any first so many are a repeatable random sample."""
    if name == "fnc1":
        rows = [*_fnc1(data / name, "train", "train"), *_fnc1(data / name, "competition_test", "test")]
    else:
        with (data / name / "pairs.jsonl").open(encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
    return sorted(rows, key=lambda row: hashlib.sha256(row["id"].encode()).hexdigest())


def as_examples(data: Path, name: str, rows: Iterable[dict[str, Any]]) -> list[PairExample]:
    def example(row: dict[str, Any]) -> PairExample:
        pictures = [data / name / row[side] for side in ("claim_image", "document_image") if side in row]
        pair = Pair(row["claim"], row["document"], *pictures)
        group = row.get("group", row["id"])
        return PairExample(pair, row.get("text_label"), row.get("image_label"), group, row.get("split", ""))

    return list(map(example, rows))


def training_sample(data: Path, name: str) -> list[PairExample]:
    """As many rows of each class (for FNC-1, of each stance) as `TRAIN_PER_CLASS` says, or all it has."""
    rows = [row for row in shuffled_rows(data, name) if row["split"] == "train"]
    column = "Stance" if name == "fnc1" else "text_label"
    chosen = []
    for value in sorted({row[column] for row in rows}):
        chosen += [row for row in rows if row[column] == value][: TRAIN_PER_CLASS[name]]
    return as_examples(data, name, chosen)


def scored_sample(data: Path, name: str) -> list[PairExample]:
    """All the test rows, but of FNC-1 a random sample."""
    rows = [row for row in shuffled_rows(data, name) if row["split"] == "test"]
    return as_examples(data, name, rows[:FNC1_TEST_ROWS] if name == "fnc1" else rows)


def text_recipe(data: Path, without: str = "") -> list[PairExample]:
    """What the shipped text head learns from."""
    sampled = [row for name in TRAIN_PER_CLASS if name != without for row in training_sample(data, name)]
    return sampled + [example for _, example in written_cases("train")] * WRITTEN_WEIGHT


def _fnc1(folder: Path, part: str, split: str) -> list[dict[str, Any]]:
    stances, bodies = (pd.read_csv(folder / f"{part}_{table}.csv.gz") for table in ("stances", "bodies"))
    return [
        {
            "id": f"{split}-{place}",
            "claim": row["Headline"],
            "document": row["articleBody"],
            "Stance": row["Stance"],
            "text_label": STANCES[row["Stance"]],
            "group": str(row["Body ID"]),
            "split": split,
        }
        for place, row in enumerate(stances.merge(bodies).to_dict("records"))
    ]
