"""CSV and TSV. The separator is the one that yields a header, whatever the file is called."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from desk.intake.limits import MAX_RECORD
from desk.intake.options import ReadOptions
from desk.intake.own import OWN_MARK, restored
from desk.intake.tables import HEADER_WITHIN, TableRow, header_merit, under_header
from desk.intake.text_files import encoding_notes, open_text, read_lines
from desk.rows import Cells, Read

SEPARATORS = ",\t;|"

csv.field_size_limit(MAX_RECORD)


def read_delimited(path: Path, options: ReadOptions) -> Iterator[Read]:
    with open_text(path, options.encoding) as file:
        yield from encoding_notes(file, options.encoding)
        lines = read_lines(file)
        top = list(islice(lines, HEADER_WITHIN))
        starts = [line[:20_000] for line in top]
        separator = max(SEPARATORS, key=lambda candidate: _merit(starts, candidate))
        rows = _split(chain(top, lines), separator, padded=_padded(top, separator))
        for row in under_header(rows, options.header_row, ragged=False):
            if isinstance(row, Cells) and OWN_MARK in row.values:
                row = replace(row, values={restored(name): restored(v) for name, v in row.values.items()})
            yield row


def _merit(top: list[str], separator: str) -> tuple[int, int]:
    """The known names in the best header, and then how many lines the separator divides."""
    merits = [header_merit(row) for row in _split(iter(top), separator, padded=_padded(top, separator))]
    divided = sum(width > 1 for _, width in merits) if merits and merits[0][1] > 1 else 0
    return max((known for known, _ in merits), default=0), divided


def _padded(top: list[str], separator: str) -> bool:
    """Whether the file was typed with a space after each separator."""
    first = next((line for line in top if separator in line), "")
    return first.count(separator) == first.count(f"{separator} ") > 0 and not first.startswith(" ")


def _split(lines: Iterator[str], separator: str, *, padded: bool) -> Iterator[TableRow]:
    """A quote left open swallows the lines below it. They are read again, so only its own row is lost."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=padded):
                taken.clear()
                yield row
            return
        except csv.Error:
            first = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            if separator == "\t" and first.count('"') % 2 == 0:  # Plain TSV has no quoting.
                yield first.rstrip("\r\n").split(separator)
            else:
                yield "A quotation mark is left open, or one inside a quoted text is not doubled."
