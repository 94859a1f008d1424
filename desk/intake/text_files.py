"""Text files, line by line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from desk.intake.encoding import doubts_about, encoding_of
from desk.intake.limits import MAX_RECORD
from desk.rows import Note
from engine.errors import FactloupeError

START = 2**16
"""The characters at the start of a file that tell what kind it is."""


def open_text(path: Path, encoding: str | None) -> TextIO:
    """Bytes that the encoding lacks become lone surrogates, and so a warning on their own row."""
    with path.open("rb") as file:
        found = encoding_of(file, encoding)
    without_mark = "utf-8-sig" if found == "utf-8" else found  # As when the user has chosen UTF-8.
    return path.open(encoding=without_mark, errors="surrogateescape", newline="")


def start_of(file: TextIO) -> str:
    start = file.read(START)
    file.seek(0)
    return start


def encoding_notes(file: TextIO, chosen: str | None) -> Iterator[Note]:
    return map(Note, doubts_about(file.encoding, chosen))


def read_lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_RECORD + 1):
        if len(line) > MAX_RECORD:
            raise FactloupeError(f"A line is longer than {MAX_RECORD:,} characters.")
        yield line
