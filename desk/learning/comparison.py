"""Whether a retrained model is better than the one it came from."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from desk.scoring.predicting import Analysis, judge_with
from desk.workspace import Workspace
from engine.cases import PostLabel, SubLabel
from engine.metrics import Estimate, macro_f1_gain, score_labels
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


class Answer(NamedTuple):
    """One label of one case, beside what a model made of it."""

    side: str
    truth: str
    said: str
    probabilities: dict[str, float]


def answers(
    label: PostLabel | None, text: SubLabel | None, image: SubLabel | None, analysis: Analysis
) -> list[Answer]:
    """A post gives one answer; a pair gives one for each side that is both labelled and judged."""
    if analysis.kind == "post":
        chances = {"rumor": analysis.rumor_probability, "non-rumor": 1 - analysis.rumor_probability}
        return [Answer("post", label, analysis.leaning, chances)] if label else []
    sides = [("text", text, analysis.text), ("picture", image, analysis.image)]
    return [
        Answer(
            side, truth, judged.label, {str(name): chance for name, chance in judged.probabilities.items()}
        )
        for side, truth, judged in sides
        if truth and judged
    ]


def answers_to(example: Any, analysis: Analysis) -> list[Answer]:
    labels = (getattr(example, name, None) for name in ("label", "text_label", "image_label"))
    return answers(next(labels), next(labels), next(labels), analysis)


def hold_out(examples: Sequence[Any], seen: Sequence[bool]) -> list[bool]:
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


def compare(workspace: Workspace, old: Any, new: Any, examples: Sequence[Any]) -> Comparison | None:
    """None if the held-out labels are all the same, which says nothing of a model."""
    cases = [example.case for example in examples]
    analyses = zip(
        examples, judge_with(workspace, old)(cases), judge_with(workspace, new)(cases), strict=True
    )
    rows = [
        (
            f"{before.side} {before.truth}",
            f"{before.side} {before.said}",
            f"{before.side} {after.said}",
            example.group,
        )
        for example, old_analysis, new_analysis in analyses
        for before in answers_to(example, old_analysis)
        for after in answers_to(example, new_analysis)
        if before.side == after.side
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
