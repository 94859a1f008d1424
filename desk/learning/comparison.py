"""Whether a retrained model is better than the one it came from."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.cases import Case, Example, Question
from engine.contract import Context, Model
from engine.evaluation import predict_examples
from engine.metrics import Estimate, macro_f1_gain, score_labels
from engine.predictions import Output, Prediction
from engine.records import Record

FEWEST_HELD_OUT = 20


class Comparison(Record):
    labels: int
    old: Estimate
    new: Estimate
    gain: Estimate

    def __str__(self) -> str:
        if self.gain.low > 0:
            finding = "The new model is better."
        elif self.gain.high < 0:
            finding = "The new model is worse."
        else:
            finding = "These labels are too few to tell the two apart."
        return (
            f"{finding} On {self.labels} labels that neither saw, macro-F1 is {self.old} for the old model "
            f"and {self.new} for the new. The difference is {self.gain}."
        )


class Graded(NamedTuple):
    """One label of one case, beside what a model made of it."""

    question: Question
    truth: str
    output: Output


def graded(labels: Mapping[Question, str], prediction: Prediction) -> list[Graded]:
    """One for each question that is both labelled and answered."""
    outputs = prediction.outputs
    return [
        Graded(question, truth, outputs[question])
        for question, truth in labels.items()
        if question in outputs
    ]


def hold_out(examples: Sequence[Example], seen: Sequence[bool]) -> list[bool]:
    """About a third of the examples, in whole groups that the old model never saw. None, if too few."""
    sizes = Counter(example.group for example in examples)
    spoilt = {example.group for example, was_seen in zip(examples, seen, strict=True) if was_seen}
    chosen: set[str] = set()
    count = 0
    for group in sorted(sizes.keys() - spoilt, key=lambda group: zlib.crc32(group.encode())):
        if count + sizes[group] <= len(examples) / 3:
            chosen.add(group)
            count += sizes[group]
    return [count >= FEWEST_HELD_OUT and example.group in chosen for example in examples]


def compare(
    old: Model[Case], new: Model[Case], examples: Sequence[Example], context: Context
) -> Comparison | None:
    """None if the held-out labels are all the same, which says nothing of a model."""
    both = zip(
        predict_examples(old, examples, context), predict_examples(new, examples, context), strict=True
    )
    rows = [
        (
            *(f"{question} {label}" for label in (truth, output.label, after.outputs[question].label)),
            example.group,
        )
        for (example, before), (_, after) in both
        for question, truth, output in graded(example.labels, before)
        if question in after.outputs
    ]
    if len({truth for truth, *_ in rows}) < 2:
        return None
    truth, said_before, said_after, groups = zip(*rows, strict=True)
    return Comparison(
        labels=len(rows),
        old=score_labels(truth, said_before, groups).macro_f1,
        new=score_labels(truth, said_after, groups).macro_f1,
        gain=macro_f1_gain(truth, said_before, said_after, groups),
    )
