"""Label Studio's tasks. Each annotation becomes a verdict; skips and predictions do not."""

import hashlib
import zlib
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from desk.intake import labels
from desk.intake.own import LABEL_FIELDS, OWN_MARK
from desk.intake.values import as_text, member, members
from desk.records import Moment, Verdict, now, storable
from desk.rows import Cells
from engine.records import Span

_MOMENT = TypeAdapter(Moment)


def is_task(value: dict[str, Any]) -> bool:
    return isinstance(value.get("data"), dict) and value.keys().isdisjoint(("text", "claim", OWN_MARK))


def result_id(name: str, choice: str) -> str:
    """Marks a choice that we exported. Label Studio keeps the id, so we can tell it from one made there."""
    return f"factloupe-{name}-{choice}"


def evidence_results(document: str, evidence: Iterable[Span]) -> list[dict[str, Any]]:
    """Marked passages as Label Studio's regions, whose offsets count code points as Python's do."""
    return [
        {
            "id": result_id("evidence", f"{span.start}-{span.end}"),
            "from_name": "evidence",
            "to_name": "document",
            "type": "labels",
            "value": {**dict(span), "text": document[span.start : span.end], "labels": ["evidence"]},
        }
        for span in evidence
    ]


def _evidence(annotation: dict[str, Any]) -> tuple[Span, ...]:
    regions = (each for each in members(annotation, "result") if each.get("from_name") == "evidence")
    ends = ((member(each, "value", "start"), member(each, "value", "end")) for each in regions)
    return tuple(
        Span(start=start, end=end) for start, end in ends if isinstance(start, int) and isinstance(end, int)
    )


def annotation_mark(name: str, choice: str, evidence: Iterable[Span]) -> str:
    """The id of an exported choice. It covers the evidence, so that a region taken away is noticed too."""
    spans = sorted((span.start, span.end) for span in evidence)
    return result_id(name, choice) + (f"-{zlib.crc32(repr(spans).encode()):x}" if spans else "")


def task_cells(number: int, task: dict[str, Any]) -> Cells:
    """The task's data, with the choices on which its annotators agree as further columns."""
    values = dict(task["data"])
    done = [each for each in members(task, "annotations") if not each.get("was_cancelled")]
    fresh = [each for each in done if not _exported(each)]
    verdicts = tuple(verdict for each in fresh if (verdict := _verdict(each, task)))
    deciding = [_choices(each) for each in [each for each in done if each.get("ground_truth")] or done]
    if not fresh or not any(deciding):
        return Cells(number, values)

    warnings: tuple[str, ...] = ()
    values |= dict.fromkeys(LABEL_FIELDS) if verdicts else {}
    for name in dict.fromkeys(name for choices in deciding for name in choices):
        chosen = {choices[name] for choices in deciding if name in choices}
        column = f"{name} choice" if name in task["data"] and name not in LABEL_FIELDS else name
        if len(chosen) == 1:
            values[column] = chosen.pop()
        else:
            values |= (
                {} if name in LABEL_FIELDS and verdicts else {f"{name} choices": ", ".join(sorted(chosen))}
            )
            warnings += (f"The annotators disagree on {name!r}.",)
    return Cells(number, values, warnings, verdicts)


def _choices(annotation: dict[str, Any]) -> dict[str, str]:
    """By the name of the question. One that is answered with our labels is the label, whatever its name."""
    found = {}
    for result in members(annotation, "result"):
        if isinstance(choices := member(result, "value", "choices"), list) and choices:
            choice = ", ".join(map(as_text, choices))
            ours = labels.post_label(choice) or any(labels.five_way_label(choice))
            found["label" if ours else as_text(result.get("from_name"))] = choice
    return found


def _exported(annotation: dict[str, Any]) -> bool:
    """Whether it is a verdict of ours, unchanged. The task's data holds those in full."""
    evidence = _evidence(annotation)
    marks = {annotation_mark(name, choice, evidence) for name, choice in _choices(annotation).items()}
    others = (each for each in members(annotation, "result") if each.get("from_name") != "evidence")
    return marks == {as_text(result.get("id")) for result in others}


def _verdict(annotation: dict[str, Any], task: dict[str, Any]) -> Verdict | None:
    choices = _choices(annotation)
    label = labels.post_label(choices.get("label", ""))
    text_label, image_label = labels.five_way_label(choices.get("label", ""))
    text_label = labels.sub_label(choices.get("text_label", "")) or text_label
    image_label = labels.sub_label(choices.get("image_label", "")) or image_label
    if not (label or text_label or image_label):
        return None
    who = annotation.get("completed_by")
    name = as_text(member(who, "email")).strip() or f"Label Studio user {as_text(member(who, 'id') or who)}"
    identity = [task["data"], name, annotation.get("id"), annotation.get("updated_at"), choices]
    return Verdict(
        label=label,
        text_label=text_label,
        image_label=image_label,
        evidence=_evidence(annotation)[:1000] if text_label else (),
        reviewer=storable(name[:200]),
        token=hashlib.sha256(storable(as_text(identity)).encode()).hexdigest()[:32],
        at=_moment(as_text(annotation.get("updated_at") or annotation.get("created_at"))),
        adjudicated=annotation.get("ground_truth") is True,
    )


def _moment(stamp: str) -> datetime:
    try:
        moment = datetime.fromisoformat(stamp)
        return _MOMENT.validate_python(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except ValueError:
        return now()
