"""Adds a file's rows to the workspace, and says what became of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from desk.rows import Carried, IdTaken, Rejected, Row
from desk.storage import store
from desk.storage.adding import Added, add_rows
from desk.storage.progress import batch_names
from desk.storage.settings import read_settings, set_review
from desk.workspace import Workspace


class Remark(NamedTuple):
    number: int
    """0 for the whole file."""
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
    taken: int = 0
    """Rejected rows whose id is another item's."""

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
    with_history: bool = True,
    with_each_chunk: Callable[[Connection, Imported], None] = lambda connection, imported: None,
) -> Imported:
    """Safe to stop and to repeat: what was added stays, and is not added twice."""
    imported, known = Imported(), set(batch_names(workspace)) if store.exists(workspace) else set()
    reviews: dict[str, tuple[int, bool, tuple[str, ...]]] = {}

    def reject(row: Rejected) -> None:
        imported.rejected += 1
        imported.taken += isinstance(row, IdTaken)
        tell(Remark(row.number, "rejected", row.cause))

    def accepted(rows: Iterable[Row | Rejected]) -> Iterator[Row]:
        for row in rows:
            if isinstance(row, Rejected):
                reject(row)
                continue
            if not with_history and row.history and row.history.has_work:
                reject(
                    Rejected(row.number, "It carries verdicts or analyses, which only an admin may import.")
                )
                continue
            if isinstance(row.history, Carried) and (name := row.history.batch) and name not in known:
                reviews[name] = row.history.opinions, row.history.blind, row.history.blind_columns
            for warning in row.warnings:
                tell(Remark(row.number, "warning", warning))
            imported.unfetched += bool(row.image_urls)
            yield row

    def count(connection: Connection, added: Added) -> None:
        imported.new, imported.present, imported.verdicts = added.new, added.present, added.verdicts
        with_each_chunk(connection, imported)

    if fetch_urls:
        from desk.intake.remote import with_fetched_pictures  # Most imports need no HTTP library.

        rows = with_fetched_pictures(rows, allow_private=read_settings(workspace).allow_private_urls)
    try:
        added = add_rows(workspace, accepted(rows), batch, count)
    finally:
        for name, review in reviews.items():
            if review != (1, False, ()):
                set_review(workspace, name, *review)
    for refused in added.rejected:
        reject(refused)
    for number, warning in added.warnings:
        tell(Remark(number, "warning", warning))
    return imported
