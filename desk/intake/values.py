"""JSON values of a shape that cannot be counted on."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from desk.rows import Note


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value in ([], {}) or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        # Past 15 digits a float has lost some, and the exponent says so.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14e}"
    return json.dumps(value, ensure_ascii=False)


def member(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def members(value: Any, name: str) -> list[dict[str, Any]]:
    """The objects in a list that an object holds."""
    found = member(value, name)
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def no_posts(passed: Counter[str]) -> Iterator[Note]:
    """Says how many of a chat's messages were passed over, by their kind."""
    return (Note(f"Passed over: {kind} ({count:,}).") for kind, count in passed.items())
