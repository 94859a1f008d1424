"""Which labelled rows train and which are scored, with near-copies kept on one side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.cases import Example


class Fold(NamedTuple):
    name: str
    trains: list[bool]
    scored: list[bool]


def customary(examples: Sequence[Example]) -> Fold:
    """Splits the rows for training and scoring.

    By the rows' own `split`. A row with none trains, unless it is a near-copy of a test row.
    """
    tested = {example.group for example in examples if example.split == "test"}
    return Fold(
        "test",
        [e.split in ("train", "dev") or (e.split != "test" and e.group not in tested) for e in examples],
        [e.split == "test" for e in examples],
    )


def leaving_out(examples: Sequence[Example], values: Sequence[str | None]) -> Iterator[Fold]:
    """A fold for each value. A row whose value is None is never scored."""
    for value in sorted({value for value in values if value is not None}):
        scored = [own == value for own in values]
        groups = {example.group for example, is_scored in zip(examples, scored, strict=True) if is_scored}
        yield Fold(value, [example.group not in groups for example in examples], scored)


def k_fold(examples: Sequence[Example], count: int) -> Iterator[Fold]:
    """Deals the groups out in turn, label by label, so that a rare label is in as many folds as it can be."""
    ordered = sorted(examples, key=lambda example: (list(example.labels.values()), example.group))
    groups = dict.fromkeys(example.group for example in ordered)
    dealt = {group: str(turn % count) for turn, group in enumerate(groups)}
    return leaving_out(examples, [dealt[example.group] for example in examples])


def unsplit(examples: Sequence[Example]) -> list[Example]:
    return [replace(example, split="") for example in examples]
