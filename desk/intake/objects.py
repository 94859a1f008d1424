"""JSON and JSON Lines. Which of the two a file is goes by its content, not its name."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO

import ijson

from desk.intake.label_studio import is_task, task_cells
from desk.intake.limits import MAX_NESTING, MAX_RECORD
from desk.intake.lines import encoding_warnings, open_text, read_lines
from desk.intake.own import OWN_MARK
from desk.intake.rows import Cells, Rejected
from desk.intake.x_api import is_response, response_posts
from engine.errors import FactloupeError

_TOO_DEEP = f"It is nested more than {MAX_NESTING} levels deep."
_WRAPPERS = ("data", "items", "rows", "posts", "pairs", "records", "results", "tasks")
_DECODER = json.JSONDecoder(strict=False)


def read_objects(path: Path) -> Iterator[Cells | Rejected]:
    """Rows are numbered by line in JSON Lines, and by position otherwise."""
    with open_text(path) as file:
        warnings = encoding_warnings(file)
        start = file.read(2**16).lstrip()
        file.seek(0)
        by_line = not start.startswith("[") and not _spans_lines(start)
        positions = count(1)
        for line, value in _lines(file) if by_line else enumerate(_values(file, start.startswith("[")), 1):
            rows = _unwrapped(value)
            for row in rows:
                position = next(positions)
                number = line if by_line and len(rows) == 1 else position
                if isinstance(row, dict):
                    yield task_cells(number, row) if is_task(row) else Cells(number, row, warnings)
                    warnings = ()
                else:
                    yield Rejected(
                        number, str(row) if isinstance(row, ValueError) else "It is not a JSON object."
                    )


def _spans_lines(start: str) -> bool:
    """Whether the first object is laid out over several lines, rather than broken off on its own."""
    first, _, rest = start.partition("\n")
    return (
        first.startswith("{") and not first.rstrip().endswith("}") and rest.lstrip().startswith(('"', "{ "))
    )


def _unwrapped(value: Any) -> list[Any]:
    if not isinstance(value, dict) or OWN_MARK in value:
        return [value]
    if is_response(value):
        return response_posts(value)
    if value.keys().isdisjoint(("text", "claim", "id")):
        for name in value if len(value) == 1 else _WRAPPERS:
            if isinstance(rows := value.get(name), list) and all(isinstance(row, dict) for row in rows):
                return rows
    return [value]


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file), 1):
        if line.isspace():
            continue
        try:
            value = _DECODER.decode(line.lstrip("\ufeff"))
            if line.count("[") + line.count("{") > MAX_NESTING and _too_deep(value):
                value = ValueError(_TOO_DEEP)
        except RecursionError:
            value = ValueError(_TOO_DEEP)
        except json.JSONDecodeError as error:
            value = ValueError(
                f"It is not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}."
            )
        except ValueError:
            value = ValueError("It holds a number with thousands of digits.")
        yield number, value


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [inner for values in nested for inner in values]
    return any(isinstance(inner, dict | list) for inner in level)


class _Metered:
    """Feeds the parser, and stops it when one value outgrows the limit."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.spent = 0

    def read(self, size: int) -> bytes:
        text = self.file.read(size)
        self.spent += len(text)
        if self.spent > MAX_RECORD:
            raise FactloupeError(f"A JSON value is longer than {MAX_RECORD:,} characters. Use JSON Lines.")
        return text.encode(errors="replace")


def _values(file: TextIO, in_array: bool) -> Iterator[Any]:
    """Each top value, or each element of the top array, built one at a time so that memory stays flat."""
    source = _Metered(file)
    builder, depth = ijson.ObjectBuilder(), 0
    try:
        for event, value in ijson.basic_parse(source, multiple_values=True):
            change = event.startswith("start") - event.startswith("end")
            depth += change
            if depth > MAX_NESTING + in_array:
                yield ValueError(f"{_TOO_DEEP} The rest of the file was not read.")
                return
            if in_array and (depth, change) in ((1, 1), (0, -1)):
                continue
            builder.event(event, value)
            if depth <= in_array:
                yield builder.value
                builder, source.spent = ijson.ObjectBuilder(), 0
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        yield ValueError(f"It is not valid JSON ({cause}). The rest of the file was not read.")
