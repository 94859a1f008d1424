"""Excel workbooks."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from more_itertools import map_reduce, padded, rstrip
from openpyxl.utils.escape import unescape

from desk.intake.archives import check_archive
from desk.intake.columns import listed
from desk.intake.limits import MAX_COLUMNS, SHEET_ROWS
from desk.intake.options import ReadOptions
from desk.intake.own import OWN_MARK, rejoined
from desk.intake.tables import HEADER_WITHIN, PLACEHOLDER, header_merit, under_header
from desk.intake.workbook_pictures import pictures_in
from desk.rows import Cells, Note, Read
from engine.errors import FactloupeError
from engine.pictures import MAX_BYTES

# It warns of styles and validation rules that it would drop on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")

_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, EOFError)


def read_workbook(path: Path, options: ReadOptions) -> Iterator[Read]:
    """The rows of the sheet that looks most like posts or pairs."""
    try:
        with zipfile.ZipFile(path) as archive, path.open("rb") as file:
            check_archive(archive, path)
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                known = {sheet: _known_names(sheet) for sheet in book.worksheets}
                chosen = max(known, key=known.__getitem__)
                if unread := [sheet.title for sheet in known if sheet is not chosen and known[sheet][0]]:
                    yield Note(
                        f"Only the sheet {chosen.title!r} was read. Save {listed(unread)} apart to import it."
                    )
                yield from _read_sheet(archive, chosen, options)
    except _DAMAGE as error:
        raise FactloupeError(f"{path.name} is damaged, or is not an XLSX workbook.") from error


def _read_sheet(archive: zipfile.ZipFile, sheet: Any, options: ReadOptions) -> Iterator[Read]:
    found = pictures_in(archive, sheet._worksheet_path)
    pictures = dict(map_reduce(sorted(found), lambda place: place[0], lambda place: place[1]))
    for row in under_header(_with_placeholders(_rows(sheet), pictures), options.header_row, ragged=True):
        if isinstance(row, Cells) and (columns := pictures.pop(row.number, None)):
            names = list(row.values)
            placed = [
                (names[c - 1], _content(archive, name)) for c in columns for name in found[row.number, c]
            ]
            values = {name: "" if cell == PLACEHOLDER else cell for name, cell in row.values.items()}
            row = replace(row, values=values, placed=tuple(placed))
        own = isinstance(row, Cells) and OWN_MARK in row.values
        yield replace(row, values=rejoined(row.values)) if isinstance(row, Cells) and own else row
    if pictures:
        yield Note(f"Pictures in or above the header were left out, in row {', '.join(map(str, pictures))}.")


def _with_placeholders(rows: Iterator[list[str]], pictures: dict[int, list[int]]) -> Iterator[list[str]]:
    """Fills each cell that holds nothing but a picture, so that its row does not pass for empty."""
    last = min(max(pictures, default=0), SHEET_ROWS)
    for number, row in enumerate(padded(rows, [], last) if last else rows, 1):
        for column in pictures.get(number, ()):
            row = [*row, *[""] * (min(column, MAX_COLUMNS + 1) - len(row))]
            if row[column - 1] in ("", "#VALUE!") or "DISPIMG(" in row[column - 1]:
                row[column - 1] = PLACEHOLDER
        yield row


def _content(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(MAX_BYTES + 1)


def _known_names(sheet: Any) -> tuple[int, int]:
    sheet.reset_dimensions()  # Some writers state them wrongly, which would cut rows off.
    return max(map(header_merit, islice(_rows(sheet), HEADER_WITHIN)), default=(0, 0))


def _rows(sheet: Any) -> Iterator[list[str]]:
    """Without the empty cells on the right, which a formatted row has by the thousand."""
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > SHEET_ROWS:
            raise FactloupeError(f"The sheet has more than {SHEET_ROWS:,} rows, so it is damaged.")
        yield list(rstrip(map(_text, row), lambda cell: not cell))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return unescape(value)
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case float() if value >= 1e15:  # Excel keeps 15 digits, so this is how a damaged id looks.
            return f"{value:.14e}"
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)
