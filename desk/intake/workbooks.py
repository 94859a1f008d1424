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
from more_itertools import rstrip
from openpyxl.utils.escape import unescape

from desk.intake.archives import check_archive
from desk.intake.columns import listed
from desk.intake.limits import SHEET_ROWS
from desk.intake.own import OWN_MARK, rejoined
from desk.intake.tables import HEADER_WITHIN, header_merit, under_header
from desk.rows import Cells, Rejected
from engine.errors import FactloupeError

# It warns of styles and validation rules that it would drop on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module="openpyxl")

_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, EOFError)


def read_workbook(path: Path) -> Iterator[Cells | Rejected]:
    """The rows of the sheet that looks most like posts or pairs."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_archive(archive, path)
        with (
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            known = {sheet: _known_names(sheet) for sheet in book.worksheets}
            chosen = max(known, key=known.__getitem__)
            unread = [sheet.title for sheet in known if sheet is not chosen and known[sheet][0]]
            note = f"Only the sheet {chosen.title!r} was read. Save {listed(unread)} apart to import it."
            for row in under_header(_rows(chosen), ragged=True, warnings=(note,) if unread else ()):
                own = isinstance(row, Cells) and OWN_MARK in row.values
                yield replace(row, values=rejoined(row.values)) if isinstance(row, Cells) and own else row
    except _DAMAGE as error:
        raise FactloupeError(f"{path.name} is damaged, or is not an XLSX workbook.") from error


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
