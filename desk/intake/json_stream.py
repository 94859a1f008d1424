"""JSON values out of a file of any size, one at a time, so that memory stays flat.

The standard decoder does the parsing. ijson's turns half an emoji into "?", or stops at it.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from desk.intake.limits import MAX_NESTING, MAX_RECORD
from desk.intake.text_files import START
from desk.rows import Rejected
from engine.errors import FactloupeError

_BETWEEN = re.compile(r"[\s,\]]*")
_DECODER = json.JSONDecoder(strict=False)


class Broken(NamedTuple):
    cause: str


_TOO_DEEP = Broken(f"It is nested more than {MAX_NESTING} levels deep.")


def no_object(number: int, value: object) -> Rejected:
    return Rejected(number, value.cause if isinstance(value, Broken) else "It is not a JSON object.")


def list_named(name: str) -> re.Pattern[str]:
    """Finds where a list begins. No string can hold this, since its quotation marks would be escaped."""
    return re.compile(rf'(?<!\\)"{name}"\s*:\s*\[')


class JsonStream:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text, self._at = file.read(START).lstrip(), 0

    def skip_past(self, pattern: re.Pattern[str]) -> str | None:
        """Returns the last of what it skipped, or None at the end of the file."""
        while not (found := pattern.search(self._text, self._at)):
            if not (more := self._file.read(START)):
                return None
            self._text, self._at = self._text[max(self._at, len(self._text) - START) :] + more, 0
        skipped, self._at = self._text[self._at : found.start()], found.end()
        return skipped

    def top_values(self) -> Iterator[Any]:
        """Each element of the top array, or else each top value."""
        self._at = int(self._text.startswith("["))
        return self._values(one_list=False)

    def elements(self) -> Iterator[Any]:
        """Those of the list whose opening bracket was just skipped."""
        return self._values(one_list=True)

    def _values(self, *, one_list: bool) -> Iterator[Any]:
        while True:
            if between := _BETWEEN.match(self._text, self._at):
                self._at = between.end()
                if one_list and "]" in between[0]:
                    return
            value, end = decode(self._text, self._at)
            left = len(self._text) - self._at
            if 0 < end < len(self._text):
                self._at = end
                yield value
            elif left > MAX_RECORD:
                raise FactloupeError(f"A JSON value is broken, or longer than {MAX_RECORD:,} characters.")
            elif (end or value is not _TOO_DEEP) and (more := self._file.read(max(START, left))):
                self._text, self._at = self._text[self._at :] + more, 0
            else:
                self._text, self._at = "", 0
                if left:
                    yield value if end else Broken(f"{value.cause} The rest of the file was not read.")
                if one_list and (end or not left):
                    yield Broken("The file is cut off here.")
                return


def decode(text: str, start: int) -> tuple[Any, int]:
    """The value and where it ends, which is 0 if that cannot be told."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        return _TOO_DEEP, 0
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos - start + 1}"
        return Broken(f"It is not valid JSON: {cause}."), 0
    except ValueError:
        return Broken("It holds a number with thousands of digits."), 0
    brackets = text.count("[", start, end) + text.count("{", start, end)
    return _TOO_DEEP if brackets > MAX_NESTING and _too_deep(value) else value, end


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [inner for values in nested for inner in values]
    return any(isinstance(inner, dict | list) for inner in level)
