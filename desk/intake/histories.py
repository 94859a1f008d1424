"""The verdicts, analyses, corrections, wordings and sources that come with a row."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from desk.intake.own import own_fields
from desk.intake.values import as_text
from desk.records import History, Verdict, lie_within
from desk.rows import Carried
from engine.cases import Case
from engine.errors import FactloupeError

_SHOWN_APART = {"verdicts": "verdicts", "sources": "item_sources"}
"""The parts of a history whose standing entries an export has in a field of their own."""


def read_history(own: dict[str, Any], annotations: Sequence[Verdict], case: Case) -> History:
    """From the fields of an export of ours, and from what annotators added in Label Studio."""
    try:
        rest = json.loads(as_text(own.get("history")) or "{}")
        for part, field in _SHOWN_APART.items():
            standing = json.loads(as_text(own.get(field)) or "[]") if field in own_fields(own) else []
            rest[part] = standing + rest.get(part, [])
        history = Carried.model_validate(rest)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise FactloupeError(f"Its verdicts or history are damaged at {place!r}: {fault['msg']}.") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise FactloupeError("Its verdicts or history are not the JSON that an export writes.") from error

    foreign = ("text_label", "image_label") if case.task == "post" else ("label",)
    if any(getattr(verdict, name) for verdict in history.verdicts for name in foreign):
        raise FactloupeError("Its verdicts mix a post's label with a pair's.")
    added = [annotation.model_copy(update=dict.fromkeys(foreign)) for annotation in annotations]
    if not all(
        lie_within(each.evidence, case.texts.get("document", "")) for each in (*history.verdicts, *added)
    ):
        raise FactloupeError("Its evidence lies outside its document, which may have been edited since.")
    return history.model_copy(update={"verdicts": (*history.verdicts, *(v for v in added if any(v.choice)))})
