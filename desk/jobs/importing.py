"""The job that imports an upload."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace

from sqlalchemy import Connection

from desk.intake.importing import Imported, Remark, import_rows
from desk.intake.options import ReadOptions
from desk.intake.readers import source_rows
from desk.intake.sources import Source
from desk.intake.uploads import source_in
from desk.jobs.records import Attempt, Cancelled, Work
from desk.rows import Rejected, Row
from desk.storage import store
from desk.workspace import Workspace
from engine.errors import FactloupeError


class ImportFile(Work):
    """Its folder is a copy of the upload's."""

    queue = "import"

    by: str | None
    """Who was signed in."""
    table: int | None
    """By its place, since a chat's file is named after a person. None takes the pictures as posts."""
    moved: dict[str, str]
    """As `Upload.moved`."""
    options: ReadOptions
    batch: str
    fetch_urls: bool
    with_history: bool
    imported: Imported = Imported()

    def run(self, attempt: Attempt) -> None:
        workspace = attempt.workspace
        if not any(attempt.folder.iterdir()):
            raise FactloupeError("The uploaded files are gone, since a backup holds none.")
        source = source_in(attempt.folder, self.table, self.options, self.moved, workspace)
        stopped = list[BaseException]()
        total = _count_rows(source, attempt)

        def watched(rows: Iterable[Row | Rejected]) -> Iterator[Row | Rejected]:
            """Ends early in place of raising, so that the rows in hand are stored with their pictures."""
            try:
                for read, row in enumerate(rows):
                    attempt.progress(f"Importing: {read:,} of {total:,} rows", read / max(total, 1))
                    yield row
            except (Cancelled, FactloupeError) as error:
                stopped.append(error)

        def remember(connection: Connection, imported: Imported) -> None:
            attempt.remember(connection, self.model_copy(update={"imported": self._with_earlier(imported)}))

        with (
            (workspace.make(workspace.reports) / attempt.token).open("w", encoding="utf-8") as report,
            closing(source_rows(source)) as rows,
        ):
            imported = import_rows(
                workspace,
                watched(rows),
                self.batch,
                lambda remark: print(json.dumps(remark), file=report),
                fetch_urls=self.fetch_urls,
                with_history=self.with_history,
                with_each_chunk=remember,
            )
            report.writelines(f"{json.dumps(Remark(0, 'warning', note))}\n" for note in source.notes)
        with store.writing(workspace) as connection:
            remember(connection, imported)
        if stopped:
            raise stopped[0]

    def _with_earlier(self, now: Imported) -> Imported:
        """Each attempt reads from the top, and finds present the rows that earlier ones added."""
        earlier = self.imported
        return replace(
            now,
            new=now.new + earlier.new,
            present=max(now.present - earlier.new, 0),
            verdicts=now.verdicts + earlier.verdicts,
        )


def remarks_of(workspace: Workspace, token: str) -> list[Remark]:
    """Of an import that has ended, by row."""
    remarks = []
    # Erasing an item deletes the reports, and a kill may cut the last line short.
    with (
        suppress(FileNotFoundError, ValueError),
        (workspace.reports / token).open(encoding="utf-8") as report,
    ):
        for line in report:
            remarks.append(Remark(*json.loads(line)))
    return sorted(remarks)


def _count_rows(source: Source, attempt: Attempt) -> int:
    count = 0
    with suppress(FactloupeError), closing(source.cells()) as cells:  # The import itself will report it.
        for count, _ in enumerate(cells, 1):
            attempt.progress(f"Counting the rows: {count:,}", 0)
    return count
