"""The one way in for files: the app, `import`, `score`, `train` and `evaluate` all read through here."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from desk.intake.columns import ColumnMapping, Layout, check_mapping, lay_out, listed
from desk.intake.folders import PictureFolder
from desk.intake.meaning import understand
from desk.intake.sources import Source, open_source
from desk.rows import Cells, Rejected, Row
from desk.workspace import Workspace
from engine.errors import FactloupeError

SAMPLE_ROWS = 20
"""The rows whose columns speak for the file. In JSON, each row may have other ones."""


@contextmanager
def read_rows(
    path: Path, mapping: ColumnMapping | None = None, *, workspace: Workspace | None = None
) -> Iterator[Iterator[Row | Rejected]]:
    """The file's rows in order, read as they are asked for. A fault of the whole file is raised on entry.

    Given a workspace, an export of it that came without its pictures finds them there.
    """
    with open_source(path) as source, closing(source_rows(source, mapping or {})) as rows:
        source.folder.store = workspace.images if workspace else None
        first = list(islice(rows, 1))
        yield chain(first, rows)


def source_rows(source: Source, mapping: ColumnMapping) -> Generator[Row | Rejected, None, None]:
    cells = source.cells()
    top = list(islice(cells, SAMPLE_ROWS))
    if not top:
        raise FactloupeError(f"{source.path.name} holds no rows.")
    if columns := columns_of(top):
        check_mapping(columns, mapping)
        layout = lay_out(columns, mapping)
        # Posts and pairs may be mixed, each row with its own columns.
        if layout.problem and all(
            lay_out(list(c.values), mapping).problem for c in top if isinstance(c, Cells)
        ):
            raise FactloupeError(
                layout.problem + ("" if layout.doubts else f" The file has {listed(columns)}.")
            )
    yield from understood(chain(top, cells), mapping, source.folder)


def columns_of(rows: Iterable[Cells | Rejected]) -> list[str]:
    return list(dict.fromkeys(name for row in rows if isinstance(row, Cells) for name in row.values))


def understood(
    rows: Iterable[Cells | Rejected], mapping: ColumnMapping, folder: PictureFolder
) -> Iterator[Row | Rejected]:
    @lru_cache(maxsize=256)
    def layout_of(columns: tuple[str, ...]) -> Layout:
        return lay_out(columns, mapping)

    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif (layout := layout_of(tuple(row.values))).doubts:
            yield Rejected(row.number, layout.problem or "")
        else:
            yield understand(row, layout, folder)
