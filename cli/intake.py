"""`factloupe import`, and what every command that reads a file shares."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import EncodingOption, WorkspaceOption

if TYPE_CHECKING:
    from desk.intake.options import ReadOptions
    from desk.intake.readers import Rows
    from desk.rows import Rejected, Row

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column that holds a field, as in text=Message. Repeat it for other fields.",
    ),
]
HeaderOption = Annotated[
    int | None,
    typer.Option(
        "--header-row",
        metavar="N",
        min=0,
        max=10_000,
        help="The header's row, or 0 for none. Default: it is found.",
    ),
]


def import_file(
    file: Annotated[
        Path,
        typer.Argument(help="A table, JSON, a list of tips, a chat's export, a ZIP, a picture, or a folder."),
    ],
    columns: ColumnOption = None,
    encoding: EncodingOption = None,
    header_row: HeaderOption = None,
    senders: Annotated[
        bool, typer.Option("--senders", help="Keep the names and numbers of a chat's senders.")
    ] = False,
    batch: Annotated[str | None, typer.Option(help="The batch to add to. Default: the file's name.")] = None,
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Download pictures and documents that are given as URLs.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Add a file's rows to the workspace. Running it again adds no row twice."""
    from desk.intake.importing import Remark, import_rows
    from desk.intake.readers import read_rows
    from desk.workspace import Workspace

    desk, reporter = Workspace.find(workspace), RowReporter()

    def tell(remark: Remark) -> None:
        (reporter.reject if remark.kind == "rejected" else reporter.warn)(remark.number, remark.text)

    try:
        with read_rows(file, read_options(columns, encoding, header_row, senders), workspace=desk) as rows:
            batch = batch or rows.source.batch_name(file.resolve().name)
            imported = import_rows(desk, _counted(rows), batch, tell, fetch_urls=fetch)
    except KeyboardInterrupt:
        sys.exit("Stopped. The rows imported so far are kept. Run the same command again to add the rest.")
    reporter.note(rows)
    _tell("", str(imported))
    if imported.unfetched:
        _tell(
            "",
            f"Rows whose pictures are URLs: {imported.unfetched:,}. Add --fetch to download them.",
        )
    if imported.taken:
        _tell("", "If the file's ids only number its rows, ignore them: import it again with --column id=")
    reporter.finish()


def _counted(rows: Iterable["Row | Rejected"]) -> Iterable["Row | Rejected"]:
    from tqdm import tqdm

    return tqdm(rows, unit=" rows", delay=1, leave=False, disable=None)


def read_options(
    choices: list[str] | None, encoding: str | None, header_row: int | None = None, senders: bool = False
) -> "ReadOptions":
    from desk.intake.columns import FIELDS
    from desk.intake.options import ReadOptions

    mapping = {}
    for choice in choices or ():
        field, equals, column = choice.partition("=")
        if not equals or field not in FIELDS:
            raise typer.BadParameter(f"Write FIELD=NAME. Fields: {', '.join(FIELDS)}.", param_hint="--column")
        mapping[field] = column
    return ReadOptions(mapping=mapping, encoding=encoding, header_row=header_row, senders=senders)


class RowReporter:
    """Tells stderr of rejected rows and of warnings as they come, and sets the exit status."""

    REPEATS = 5
    """How often the same warning is spelled out before it is only counted."""

    def __init__(self) -> None:
        self.rejected = 0
        self._warnings: Counter[str] = Counter()

    def accepted(self, rows: "Rows", file: str = "") -> Iterator["Row"]:
        """The good rows. Give the `file`'s name when a command reads several."""
        from desk.rows import Rejected

        for row in rows:
            if isinstance(row, Rejected):
                self.reject(row.number, row.cause, file)
                continue
            for warning in row.warnings:
                self.warn(row.number, warning, file)
            yield row
        self.note(rows, file)

    def note(self, rows: "Rows", file: str = "") -> None:
        """What there is to say about the whole file, once it has been read."""
        for note in rows.source.notes:
            _tell(file, f"warning: {note}")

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
