"""Rows of cells under a header, which may stand below a title."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from statistics import mode
from typing import TypeAlias

from desk.intake.columns import familiarity
from desk.intake.limits import MAX_COLUMNS
from desk.rows import Cells, Rejected
from engine.errors import FactloupeError

TableRow: TypeAlias = Sequence[str] | str
"""A row's cells, or why they cannot be told apart."""

HEADER_WITHIN = 30
"""How many rows from the top the header is looked for."""


def header_merit(row: TableRow) -> tuple[int, int]:
    """Of the top rows, the header is the first that has the most known names, or else the most cells."""
    if isinstance(row, str):
        return (0, 0)
    cells = row[:MAX_COLUMNS]
    return (familiarity(cells), sum(1 for cell in cells if cell.strip()))


def under_header(
    rows: Iterable[TableRow], *, ragged: bool, warnings: tuple[str, ...] = ()
) -> Iterator[Cells | Rejected]:
    """Rows are numbered as in a spreadsheet. In a `ragged` table, a short row is no sign of damage."""
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    if not any(header_merit(row)[1] for _, row in top):
        return
    start, names = _header(top)
    header = _distinct(names)
    needed = max(place for place, name in enumerate(names, 1) if name.strip())
    adrift = False
    for number, row in chain(top[start:], numbered):
        if isinstance(row, str):
            adrift = True
            yield Rejected(number, row)
        elif not "".join(row).strip() or row == names:
            continue
        elif len(row) > len(header) and not ragged and "".join(row[len(header) :]).strip():
            cause = f"It has {len(row)} cells and the header has {len(header)}. A text may lack its quotes."
            yield Rejected(number, cause)
        elif adrift and len(row) < needed:
            yield Rejected(number, "It seems to be a line of the broken text above.")
        else:
            adrift = False
            if len(row) > len(header) and ragged:
                header = _distinct([*names, *[""] * (len(row) - len(names))])
            if len(row) < needed and not ragged:
                warnings += ("The row has fewer cells than the header. The last ones were taken as empty.",)
            cells = row if len(row) >= len(header) else chain(row, repeat(""))
            yield Cells(number, dict(zip(header, cells, strict=False)), warnings)
            warnings = ()


def _header(top: list[tuple[int, TableRow]]) -> tuple[int, Sequence[str]]:
    merits = [header_merit(row) for _, row in top]
    usual = mode([width for _, width in merits if width > 1] or [1])
    first_wide = next(place for place, (_, width) in enumerate(merits) if width >= usual)
    # Below the first full row, a lone known word is a post that reads "photo", not a header.
    places = [place for place, (known, _) in enumerate(merits) if place <= first_wide or known > 1]
    return top[max(places, key=merits.__getitem__)]


def _distinct(names: Sequence[str]) -> list[str]:
    if len(names) > MAX_COLUMNS:
        raise FactloupeError(f"The table has more than {MAX_COLUMNS:,} columns.")
    seen: Counter[str] = Counter()
    header = []
    for place, given in enumerate(names, 1):
        name = given.strip().lstrip("\ufeff") or f"column {place}"
        seen[name] += 1
        header.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return header
