"""Rows of cells under a header, which may stand below a title."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from statistics import mode
from typing import TypeAlias

from desk.intake.columns import familiarity
from desk.intake.limits import MAX_COLUMNS
from desk.rows import Cells, Read, Rejected
from engine.errors import FactloupeError

TableRow: TypeAlias = Sequence[str] | str
"""A row's cells, or why they cannot be told apart."""

PLACEHOLDER = "\ufffc"
"""Stands in a cell that holds only a picture."""

HEADER_WITHIN = 30
"""How many rows from the top the header is looked for."""


def header_merit(row: TableRow) -> tuple[int, int]:
    """Of the top rows, the header is the first that has the most known names, or else the most cells."""
    if isinstance(row, str):
        return (0, 0)
    cells = row[:MAX_COLUMNS]
    return (familiarity(cells), sum(1 for cell in cells if cell.strip() not in ("", PLACEHOLDER)))


def under_header(rows: Iterable[TableRow], chosen: int | None, *, ragged: bool) -> Iterator[Read]:
    """Rows are numbered as in a spreadsheet. In a `ragged` table, a short row is no sign of damage.

    `chosen` is the number of the header's row, or 0 if there is none.
    """
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, max(HEADER_WITHIN, chosen or 0)))
    if not any(header_merit(row)[1] for _, row in top):
        return
    start, names = _header(top) if chosen is None else _chosen_header(top, chosen)
    header = _distinct(names)
    needed = max((place for place, name in enumerate(names, 1) if name.strip()), default=0)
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
            short = "The row has fewer cells than the header. The last ones were taken as empty."
            cells = row if len(row) >= len(header) else chain(row, repeat(""))
            values = dict(zip(header, cells, strict=False))
            yield Cells(number, values, (short,) if len(row) < needed and not ragged else ())


def _header(top: list[tuple[int, TableRow]]) -> tuple[int, Sequence[str]]:
    merits = [header_merit(row) for _, row in top]
    usual = mode([width for _, width in merits if width > 1] or [1])
    first_wide = next(place for place, (_, width) in enumerate(merits) if width >= usual)
    if first_wide and merits[first_wide][0] < 2 and _has_gaps(top[first_wide - 1][1], top[first_wide][1]):
        first_wide -= 1
        merits[first_wide] = merits[first_wide][0], usual
    # Below the first full row, a lone known word is a post that reads "photo", not a header.
    places = [place for place, (known, _) in enumerate(merits) if place <= first_wide or known > 1]
    return top[max(places, key=merits.__getitem__)]


def _has_gaps(above: TableRow, full: TableRow) -> bool:
    """Whether the row above the first full one is a header in which some names are blank, and no title."""
    if isinstance(above, str) or not (names := header_merit(above)[1]):
        return False
    width = header_merit(full)[1]
    # pandas and R leave the name of their first column blank, and a header has no bare numbers.
    unnamed_first = not above[0].strip() and bool(full[0].strip()) and names == width - 1
    numbers = any(cell.strip().isdigit() for cell in full)
    return unnamed_first or (names > 1 and numbers and not any(cell.strip().isdigit() for cell in above))


def _chosen_header(top: list[tuple[int, TableRow]], number: int) -> tuple[int, Sequence[str]]:
    if not number:
        width = max(len(row) for _, row in top if not isinstance(row, str))
        return 0, ["text"] if width == 1 else [""] * width
    if number > len(top) or not header_merit(top[number - 1][1])[1]:
        raise FactloupeError(f"Row {number} is empty or broken, so it cannot be the header.")
    return top[number - 1]


def _distinct(names: Sequence[str]) -> list[str]:
    if len(names) > MAX_COLUMNS:
        raise FactloupeError(f"The table has more than {MAX_COLUMNS:,} columns.")
    seen: Counter[str] = Counter()
    header = []
    for place, given in enumerate(names, 1):
        name = given.strip().lstrip(f"\ufeff{PLACEHOLDER}") or f"column {place}"
        seen[name] += 1
        header.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return header
