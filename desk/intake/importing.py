"""Adds a file's rows to the workspace, and says what became of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from desk.intake.rows import Rejected, Row
from desk.items import add_rows
from desk.settings import read_settings
from desk.workspace import Workspace


class Remark(NamedTuple):
    number: int
    kind: Literal["rejected", "warning"]
    text: str


@dataclass
class Imported:
    new: int = 0
    present: int = 0
    verdicts: int = 0
    rejected: int = 0
    unfetched: int = 0
    """Rows with a picture that is named by URL, and was not asked for."""

    def __str__(self) -> str:
        verdicts = f" Verdicts added: {self.verdicts:,}." if self.verdicts else ""
        return (
            f"{self.new:,} imported, {self.present:,} already present, {self.rejected:,} rejected.{verdicts}"
        )


def import_rows(
    workspace: Workspace,
    rows: Iterable[Row | Rejected],
    batch: str,
    tell: Callable[[Remark], None],
    *,
    fetch_urls: bool = False,
) -> Imported:
    """Safe to stop and to repeat: what was added stays, and is not added twice."""
    imported = Imported()

    def reject(row: Rejected) -> None:
        imported.rejected += 1
        tell(Remark(row.number, "rejected", row.cause))

    def accepted(rows: Iterable[Row | Rejected]) -> Iterator[Row]:
        for row in rows:
            if isinstance(row, Rejected):
                reject(row)
                continue
            for warning in row.warnings:
                tell(Remark(row.number, "warning", warning))
            imported.unfetched += bool(row.image_urls)
            yield row

    if fetch_urls:
        from desk.intake.remote import with_fetched_pictures  # Most imports need no HTTP library.

        rows = with_fetched_pictures(rows, allow_private=read_settings(workspace).allow_private_urls)
    added = add_rows(workspace, accepted(rows), batch)
    for refused in added.rejected:
        reject(refused)
    for number, warning in added.warnings:
        tell(Remark(number, "warning", warning))
    imported.new, imported.present, imported.verdicts = added.new, added.present, added.verdicts
    return imported
