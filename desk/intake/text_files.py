"""Text files, line by line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import chardet

from desk.intake.limits import MAX_RECORD
from engine.errors import FactloupeError

# What spreadsheets write. A longer list would only add wrong guesses on short files.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")


def open_text(path: Path) -> TextIO:
    """Bytes that the encoding lacks become lone surrogates, and so a warning on their own row."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(2**16), b"")
        telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        sample = telling + file.read(2**16)
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return path.open(encoding=found["encoding"] or "utf-8", errors="surrogateescape", newline="")


def encoding_warnings(file: TextIO) -> tuple[str, ...]:
    if file.encoding.startswith("utf"):
        return ()
    return (
        f"The file is not UTF-8 and was read as {file.encoding}. If letters look wrong, save it as UTF-8.",
    )


def read_lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_RECORD + 1):
        if len(line) > MAX_RECORD:
            raise FactloupeError(f"A line is longer than {MAX_RECORD:,} characters.")
        yield line
