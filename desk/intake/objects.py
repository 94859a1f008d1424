"""JSON and JSON Lines. Which of the two a file is goes by its content, not its name."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from desk.intake.label_studio import is_task, task_cells
from desk.intake.limits import MAX_NESTING, MAX_RECORD
from desk.intake.own import OWN_MARK
from desk.intake.text_files import encoding_warnings, open_text, read_lines
from desk.intake.x_api import is_response, response_posts
from desk.rows import Cells, Rejected
from engine.errors import FactloupeError

_BLOCK = 2**16
_WRAPPERS = ("data", "items", "rows", "posts", "pairs", "records", "results", "tasks")
_BETWEEN = re.compile(r"[\s,\]]*")
_DECODER = json.JSONDecoder(strict=False)


class _Broken(NamedTuple):
    cause: str


_TOO_DEEP = _Broken(f"It is nested more than {MAX_NESTING} levels deep.")


def read_objects(path: Path) -> Iterator[Cells | Rejected]:
    """Rows are numbered by line in JSON Lines, and by position otherwise."""
    with open_text(path) as file:
        warnings = encoding_warnings(file)
        by_line = _is_by_line(file.read(_BLOCK).lstrip())
        file.seek(0)
        positions = count(1)
        for line, value in _lines(file) if by_line else enumerate(_values(file), 1):
            rows = _unwrapped(value)
            for row in rows:
                position = next(positions)
                number = line if by_line and len(rows) == 1 else position
                if not isinstance(row, dict):
                    yield _no_object(number, row)
                    continue
                cells = task_cells(number, row) if is_task(row) else Cells(number, row)
                yield replace(cells, warnings=warnings + cells.warnings) if warnings else cells
                warnings = ()


def read_member(path: Path, name: str) -> Iterator[Cells | Rejected] | None:
    """The objects in the list that the top object holds under `name`, however long that list is.

    None unless the list begins near the top of the file.
    """
    with open_text(path) as file:
        start = file.read(_BLOCK)
    if not (start.lstrip().startswith("{") and (found := re.search(rf'(?<!\\)"{name}"\s*:\s*(?=\[)', start))):
        return None

    def rows() -> Iterator[Cells | Rejected]:
        with open_text(path) as file:
            file.read(found.end())
            for number, row in enumerate(_values(file, one_array=True), 1):
                yield Cells(number, row) if isinstance(row, dict) else _no_object(number, row)

    return rows()


def _no_object(number: int, value: object) -> Rejected:
    return Rejected(number, value.cause if isinstance(value, _Broken) else "It is not a JSON object.")


def _is_by_line(start: str) -> bool:
    """Also when the first line is broken, which differs from a value that is laid out over several."""
    first, _, second = (part.strip() for part in start.partition("\n"))
    if first.startswith("["):
        return first.endswith("]") and second.startswith("{")
    return not first.startswith("{") or first.endswith("}") or not second.startswith(('"', "}"))


def _unwrapped(value: Any) -> list[Any]:
    if not isinstance(value, dict) or OWN_MARK in value:
        return [value]
    if is_response(value):
        return response_posts(value)
    if value.keys().isdisjoint(("text", "claim", "id", "@graph")):
        for name in value if len(value) == 1 else _WRAPPERS:
            if isinstance(rows := value.get(name), list) and all(isinstance(row, dict) for row in rows):
                return rows
    return [value]


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file), 1):
        if line := line.strip().lstrip("\ufeff"):
            value, end = _decode(line, 0)
            if end and line[end:].strip(" ,"):
                value = _Broken(f"It is not valid JSON: more follows the value, at character {end + 1}.")
            yield number, value


def _values(file: TextIO, one_array: bool = False) -> Iterator[Any]:
    """Each element of the top array, or else each top value, so that memory stays flat.

    The standard decoder does the parsing. ijson's turns half an emoji into "?", or stops at it.
    """
    text, start = file.read(_BLOCK).lstrip().removeprefix("["), 0
    while True:
        if (between := _BETWEEN.match(text, start)) and one_array and "]" in between[0]:
            return
        start = between.end() if between else start
        value, end = _decode(text, start)
        if 0 < end < len(text):
            yield value
            start = end
        elif len(text) - start > MAX_RECORD:
            raise FactloupeError(f"A JSON value is broken, or longer than {MAX_RECORD:,} characters.")
        elif (end or value is not _TOO_DEEP) and (more := file.read(max(_BLOCK, len(text) - start))):
            text, start = text[start:] + more, 0
        else:
            if start < len(text):
                yield value if end else _Broken(f"{value.cause} The rest of the file was not read.")
            return


def _decode(text: str, start: int) -> tuple[Any, int]:
    """The value and where it ends, which is 0 if that cannot be told."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        return _TOO_DEEP, 0
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos - start + 1}"
        return _Broken(f"It is not valid JSON: {cause}."), 0
    except ValueError:
        return _Broken("It holds a number with thousands of digits."), 0
    brackets = text.count("[", start, end) + text.count("{", start, end)
    return _TOO_DEEP if brackets > MAX_NESTING and _too_deep(value) else value, end


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [inner for values in nested for inner in values]
    return any(isinstance(inner, dict | list) for inner in level)
