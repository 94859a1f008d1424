"""A .txt file: a WhatsApp chat, a table, or a list with one tip on each line."""

from collections.abc import Iterator
from pathlib import Path

from desk.intake import whatsapp
from desk.intake.columns import familiarity, simplified
from desk.intake.delimited import SEPARATORS, read_delimited
from desk.intake.options import ReadOptions
from desk.intake.tables import HEADER_WITHIN
from desk.intake.text_files import encoding_notes, open_text, read_lines, start_of
from desk.rows import Cells, Read
from engine.errors import FactloupeError


def read_plain(path: Path, options: ReadOptions) -> Iterator[Read]:
    with open_text(path, options.encoding) as file:
        start = start_of(file)
        if not (chat := whatsapp.is_chat(start)) and is_table(start, options):
            yield from read_delimited(path, options)
            return
        yield from encoding_notes(file, options.encoding)
        if chat:
            yield from whatsapp.read_chat(read_lines(file), senders=options.senders)
            return
        if options.header_row is None and whatsapp.resembles_chat(start):
            raise FactloupeError(
                f"{path.name} seems to be a chat, but the form of its dates is unknown. To take each line as "
                "a tip, with its date and its sender's name, give 0 as the header row (--header-row 0)."
            )
        for number, line in enumerate(read_lines(file), 1):
            if tip := line.strip():
                yield Cells(number, {"text": tip})


def is_table(start: str, options: ReadOptions) -> bool:
    """Whether it has a header, or lines that are divided alike. Commas are no sign: tips have them."""
    if options.header_row is not None:
        return options.header_row > 0
    lines = [line for line in start.splitlines()[:HEADER_WITHIN] if line.strip()]
    chosen = {simplified(name) for name in options.mapping.values()} - {"", "text"}
    for separator in SEPARATORS:
        rows = [line.split(separator) for line in lines]
        for place, row in enumerate(rows):
            names_only = all(len(cell.split()) <= 3 for cell in row)
            if familiarity(row) > (0 if place == 0 and names_only else 1):
                return True
            if not chosen.isdisjoint(simplified(cell) for cell in row if len(cell) < 200):
                return True
        if separator != "," and len(rows) > 1 and all(len(row) == len(rows[0]) > 1 for row in rows):
            return True
    return False
