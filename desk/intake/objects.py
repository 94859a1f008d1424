"""JSON and JSON Lines. Which of the two a file is goes by its content, not its name."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from desk.intake import telegram, x_api, zeeschuimer
from desk.intake.json_stream import Broken, JsonStream, decode, list_named, no_object
from desk.intake.label_studio import is_task, task_cells
from desk.intake.options import ReadOptions
from desk.intake.own import OWN_MARK
from desk.intake.text_files import encoding_notes, open_text, read_lines, start_of
from desk.rows import Cells, Read

_WRAPPERS = ("data", "items", "rows", "posts", "pairs", "records", "results", "tasks")
_FEED = list_named("dataFeedElement")


def read_objects(path: Path, options: ReadOptions) -> Iterator[Read]:
    with open_text(path, options.encoding) as file:
        yield from encoding_notes(file, options.encoding)
        start = start_of(file).lstrip()
        if telegram.is_export(start):
            yield from telegram.read_export(JsonStream(file), senders=options.senders)
        elif start.startswith("{") and _FEED.search(start):
            yield from _feed(JsonStream(file))
        else:
            yield from _rows(file, by_line=_is_by_line(start))


def _rows(file: TextIO, *, by_line: bool) -> Iterator[Read]:
    """They are numbered by line in JSON Lines, and by position otherwise."""
    positions = count(1)
    for line, value in _lines(file) if by_line else enumerate(JsonStream(file).top_values(), 1):
        rows = _unwrapped(value)
        for row, position in zip(rows, positions, strict=False):
            number = line if by_line and len(rows) == 1 else position
            if isinstance(row, x_api.Post):
                yield Cells(number, row.values, row.warnings)
            elif not isinstance(row, dict):
                yield no_object(number, row)
            elif zeeschuimer.is_item(row):
                yield zeeschuimer.item_cells(number, row)
            else:
                yield task_cells(number, row) if is_task(row) else Cells(number, row)


def _feed(stream: JsonStream) -> Iterator[Read]:
    """The elements of a schema.org DataFeed, which is one value of hundreds of megabytes."""
    stream.skip_past(_FEED)
    for number, row in enumerate(stream.elements(), 1):
        yield Cells(number, row) if isinstance(row, dict) else no_object(number, row)


def _is_by_line(start: str) -> bool:
    """Also when the first line is broken, which differs from a value that is laid out over several."""
    first, _, second = (part.strip() for part in start.replace("\r", "\n").partition("\n"))
    if first.startswith("["):
        return first.endswith("]") and second.startswith("{")
    return not first.startswith("{") or first.endswith("}") or not second.startswith(('"', "}"))


def _unwrapped(value: Any) -> list[Any]:
    if not isinstance(value, dict) or OWN_MARK in value or zeeschuimer.is_item(value):
        return [value]
    if x_api.is_response(value) and value.keys().isdisjoint(("annotations", "predictions")):
        return x_api.response_posts(value)
    if value.keys().isdisjoint(("text", "claim", "id", "@graph")):
        for name in value if len(value) == 1 else _WRAPPERS:
            if isinstance(rows := value.get(name), list) and all(isinstance(row, dict) for row in rows):
                return rows
    return [value]


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(file), 1):
        if line := line.strip().lstrip("\ufeff"):
            value, end = decode(line, 0)
            if end and line[end:].strip(" ,"):
                value = Broken(f"It is not valid JSON: more follows the value, at character {end + 1}.")
            yield number, value
