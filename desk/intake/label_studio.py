"""Label Studio's tasks."""

from typing import Any

from desk.intake.own import LABEL_FIELDS, OWN_MARK
from desk.intake.rows import Cells
from desk.intake.values import as_text, member, members


def is_task(value: dict[str, Any]) -> bool:
    return isinstance(value.get("data"), dict) and value.keys().isdisjoint(("text", "claim", OWN_MARK))


def task_cells(number: int, task: dict[str, Any]) -> Cells:
    """The task's data, with the label on which its annotators agree. Skips and predictions are not labels."""
    values = dict(task["data"])
    answers: dict[str, set[str]] = {}
    for annotation in members(task, "annotations"):
        for result in [] if annotation.get("was_cancelled") else members(annotation, "result"):
            if isinstance(choices := member(result, "value", "choices"), list):
                answers.setdefault(as_text(result.get("from_name")), set()).update(map(as_text, choices))
    if len(answers) == 1 and answers.keys().isdisjoint(LABEL_FIELDS):
        answers = {"label": answers.popitem()[1]}

    warnings: tuple[str, ...] = ()
    for name, chosen in answers.items():
        values[name] = min(chosen) if len(chosen) == 1 else None
        if len(chosen) > 1:
            values[f"{name} choices"] = ", ".join(sorted(chosen))
            warnings += (f"The annotators disagree on {name!r}, so it has no value.",)
    return Cells(number, values, warnings)
