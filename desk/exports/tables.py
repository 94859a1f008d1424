"""CSV and XLSX. No cell of either is run as a formula."""

import codecs
import csv
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from desk.exports.records import Export, record
from desk.intake.limits import SHEET_ROWS
from desk.intake.own import CARRIED_FIELDS, OWN_FIELDS, SHOWN_FIELDS, continued, defused
from desk.intake.values import as_text
from engine.errors import FactloupeError
from engine.scratch import Scratch

CELL_CHARACTERS = 16_000
"""Excel's limit is 32,767 UTF-16 units, and an emoji takes two."""


@contextmanager
def _table(export: Export) -> Iterator[tuple[dict[str, int], Iterator[dict[str, str]]]]:
    """The columns, each with its longest cell, and the rows. These wait on disk until the header is known."""
    longest = dict.fromkeys(("id", "label", *CARRIED_FIELDS), 0)
    with TemporaryFile("w+", encoding="ascii") as spool:
        for item in export.items:
            row = {name: as_text(value) for name, value in record(item, export.place, analyses=False).items()}
            for name, cell in row.items():
                longest[name] = max(longest.get(name, 0), len(cell))
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        order = (*SHOWN_FIELDS, *(name for name in longest if name not in OWN_FIELDS), *CARRIED_FIELDS)
        yield {name: longest[name] for name in order if name in longest}, map(json.loads, spool)


def write_csv(export: Export, out: IO[bytes]) -> None:
    # The byte-order mark tells Excel that this is UTF-8. With every cell quoted, a spreadsheet that
    # splits at semicolons finds no formula in the middle of a text either.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out), quoting=csv.QUOTE_ALL)
    with _table(export) as (columns, rows):
        writer.writerow(map(defused, columns))
        writer.writerows([defused(row.get(name, "")) for name in columns] for row in rows)


def write_xlsx(export: Export, out: IO[bytes]) -> None:
    with _table(export) as (columns, rows), Scratch() as scratch:
        parts = [
            (name, start) for name, size in columns.items() for start in range(0, size or 1, CELL_CHARACTERS)
        ]
        book = xlsxwriter.Workbook(
            path := scratch / "items.xlsx",
            {"constant_memory": True, "tmpdir": scratch, "use_zip64": True},
        )
        sheet = book.add_worksheet("Items")
        # As text, an id keeps its digits and a text stays no formula even when the cell is edited.
        sheet.set_column(0, len(parts) - 1, 18, book.add_format({"num_format": "@"}))
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for place, (name, start) in enumerate(parts):
            _write_text(sheet, 0, place, continued(name, start // CELL_CHARACTERS), bold)
        for number, row in enumerate(rows, 1):
            if number >= SHEET_ROWS:
                raise FactloupeError(f"A sheet holds {SHEET_ROWS:,} rows. Export one batch, or use CSV.")
            for place, (name, start) in enumerate(parts):
                if cell := row.get(name, "")[start : start + CELL_CHARACTERS]:
                    if name in ("priority", "rumor_probability", "mismatch"):
                        sheet.write_number(number, place, float(cell))
                    else:
                        _write_text(sheet, number, place, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        with path.open("rb") as file:
            shutil.copyfileobj(file, out)


def _write_text(
    sheet: xlsxwriter.worksheet.Worksheet, row: int, column: int, text: str, *style: object
) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it into the sheet unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
