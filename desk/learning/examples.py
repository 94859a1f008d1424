"""Labelled examples, from files or from the desk's own verdicts."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from desk.duplicates.linking import copy_groups
from desk.records import Labels
from desk.rows import Row
from desk.scoring.catalogue import Slot, slot_for
from desk.storage.loading import every_item
from desk.storage.pictures import is_intact
from desk.workspace import Workspace
from engine.cases import Case, Example, PairExample, Post, PostExample
from engine.errors import FactloupeError
from engine.pictures import picture_digest

AUXILIARY_WEIGHT = 0.25

_SPLITS = {"": "", "train": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "dev"
)


@dataclass(frozen=True)
class LabelledRow:
    id: str
    example: Example
    columns: dict[str, str]

    @property
    def slot(self) -> Slot:
        return slot_for(self.example.case)


def from_rows(rows: Iterable[Row], source: str = "") -> list[LabelledRow]:
    """Without rows that have no label, or one given in bulk. Group names count within one `source`."""
    labelled = []
    for row in (row for row in rows if not (row.history and row.history.only_bulk)):
        labels = Labels(label=row.label, text_label=row.text_label, image_label=row.image_label)
        group = (
            f"{source} {row.columns['group']}" if "group" in row.columns else _digest(row.case.text or row.id)
        )
        if example := _example(row.case, labels, group, row.columns):
            labelled.append(LabelledRow(row.id, example, row.columns))
    return labelled


def as_auxiliary(labelled: Iterable[LabelledRow]) -> list[LabelledRow]:
    """Rows of another kind than the main ones, such as faked pictures beside unverified reports."""
    return [
        replace(each, example=replace(each.example, weight=AUXILIARY_WEIGHT))
        if isinstance(each.example, PostExample)
        else each
        for each in labelled
    ]


def from_verdicts(workspace: Workspace, slot: Slot) -> list[LabelledRow]:
    """Each item with a considered label, with its entities as corrected and its near-copies as its group."""
    items = [
        item for item in every_item(workspace, judged=True) if item.considered and slot_for(item.case) == slot
    ]
    groups = copy_groups([item.text for item in items], [item.picture for item in items])
    return [
        LabelledRow(item.id, example, item.columns)
        for item, group in zip(items, groups, strict=True)
        if item.settled and (example := _example(item.case, item.settled, items[group].id, {}))
    ]


def readable(labelled: Iterable[LabelledRow], warn: Callable[[str], object]) -> list[LabelledRow]:
    """The desk's items whose stored pictures are whole. `warn` is told of each other one."""
    kept = []
    for each in labelled:
        case = each.example.case
        if all(
            is_intact(path) for path in (*case.pictures.values(), *case.more_images) if isinstance(path, Path)
        ):
            kept.append(each)
        else:
            warn(
                f"The item {each.id} was left out, since a stored picture of it is missing or damaged. "
                "Import its row again to mend it."
            )
    return kept


def case_digest(case: Case) -> str:
    """Tells later which cases a model has learned from, without keeping them."""
    pictures = map(picture_digest, filter(None, case.pictures.values()))
    return _digest(case.text, case.texts.get("document", ""), *pictures)


def _example(case: Case, labels: Labels, group: str, columns: dict[str, str]) -> Example | None:
    split = _split(columns.get("split", ""))
    if isinstance(case, Post):
        return (
            PostExample(case, labels.label, group, columns.get("event", ""), split) if labels.label else None
        )
    return (
        PairExample(case, labels.text_label, labels.image_label, group, split)
        if labels.text_label or labels.image_label
        else None
    )


def _split(given: str) -> str:
    """An unknown one stops the work, since it may mark rows that must not be trained on."""
    if (split := _SPLITS.get(given.strip().lower())) is None:
        raise FactloupeError(
            f"A row's split is {given[:40]!r}. Write train, dev (or val) or test, or leave it empty."
        )
    return split


def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
