"""`factloupe import`, and what every command that reads a file shares."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from desk.intake.rows import Rejected, Row

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column that holds a field, as in text=Message. Repeat it for other fields.",
    ),
]


def column_mapping(choices: list[str] | None) -> dict[str, str]:
    from desk.intake.columns import FIELDS

    mapping = {}
    for choice in choices or ():
        field, equals, column = choice.partition("=")
        if not equals or field not in FIELDS:
            raise typer.BadParameter(f"Write FIELD=NAME. Fields: {', '.join(FIELDS)}.", param_hint="--column")
        mapping[field] = column
    return mapping


class RowReporter:
    """Tells stderr of rejected rows and of warnings as they come, and sets the exit status."""

    REPEATS = 5
    """How often the same warning is spelled out before it is only counted."""

    def __init__(self) -> None:
        self.rejected = 0
        self._warnings: Counter[str] = Counter()

    def accepted(self, rows: Iterable["Row | Rejected"], file: str = "") -> Iterator["Row"]:
        """The good rows. Give the `file`'s name when a command reads several."""
        from desk.intake.rows import Rejected

        for row in rows:
            if isinstance(row, Rejected):
                self.reject(row.number, row.cause, file)
                continue
            for warning in row.warnings:
                self.warn(row.number, warning, file)
            yield row

    def reject(self, number: int, cause: str, file: str = "") -> None:
        self.rejected += 1
        _tell(file, f"row {number}: rejected: {cause}")

    def warn(self, number: int, warning: str, file: str = "") -> None:
        if len(self._warnings) < 1000 or warning in self._warnings:
            self._warnings[warning] += 1
        if self._warnings[warning] <= self.REPEATS:
            _tell(file, f"row {number}: warning: {warning}")

    def finish(self) -> None:
        """Call last: it exits with status 1 if a row was rejected."""
        for warning, count in self._warnings.items():
            if count > self.REPEATS:
                _tell("", f"{count - self.REPEATS:,} more rows: warning: {warning}")
        if self.rejected:
            raise typer.Exit(1)


def _tell(file: str, message: str) -> None:
    print(f"{file}, {message}" if file else message, file=sys.stderr)
