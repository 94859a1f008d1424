"""The one way in for files: the app, `import`, `score`, `train` and `evaluate` all read through here."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from desk.intake.columns import Layout, check_mapping, lay_out, listed, unread_columns
from desk.intake.meaning import Reading, understand
from desk.intake.options import ReadOptions
from desk.intake.sources import Source, open_source
from desk.rows import Cells, Rejected, Row
from desk.workspace import Workspace
from engine.errors import FactloupeError

SAMPLE_ROWS = 20
"""The rows whose columns speak for the file. In JSON, each row may have other ones."""


@dataclass(frozen=True)
class Rows:
    """A file's rows in order, read as they are asked for."""

    source: Source
    _rows: Iterator[Row | Rejected]

    def __iter__(self) -> Iterator[Row | Rejected]:
        return self._rows


@contextmanager
def read_rows(
    path: Path, options: ReadOptions | None = None, *, workspace: Workspace | None = None
) -> Iterator[Rows]:
    """A fault of the whole file is raised on entry.

    Given a workspace, an export of it that came without its pictures finds them there.
    """
    with open_source(path, options or ReadOptions()) as source, closing(source_rows(source)) as rows:
        source.folder.store = workspace.images if workspace else None
        first = list(islice(rows, 1))
        yield Rows(source, chain(first, rows))


def source_rows(source: Source, *, ocr: bool = True) -> Generator[Row | Rejected, None, None]:
    mapping, cells = source.options.mapping, source.cells()
    top = list(islice(cells, SAMPLE_ROWS))
    if not top:
        raise FactloupeError(" ".join([f"{source.path.name} holds no rows.", *source.notes]))
    if columns := columns_of(top):
        check_mapping(columns, mapping)
        layout, sound = lay_out(columns, mapping), [row for row in top if isinstance(row, Cells)]
        # Posts and pairs may be mixed, each row with its own columns.
        if layout.problem and all(lay_out(list(row.values), mapping).problem for row in sound):
            has = f" The file has {listed(columns)}. If that is no header, "
            has += "give the header's row with --header-row, or 0 for none."
            raise FactloupeError(layout.problem + ("" if layout.doubts else has))
        for field, column in unread_columns(sound, layout, mapping).items():
            note = f"No column was read as the {field}. If {column!r} holds it, choose that, as in"
            source.notes[f"{note} --column '{field}={column}', and import again."] = None
    yield from _understood(chain(top, cells), Reading(source.folder, source.options, Counter(), ocr))
    source.note_unused_pictures()


def columns_of(rows: Iterable[Cells | Rejected]) -> list[str]:
    return list(dict.fromkeys(name for row in rows if isinstance(row, Cells) for name in row.values))


def _understood(rows: Iterable[Cells | Rejected], reading: Reading) -> Iterator[Row | Rejected]:
    @lru_cache(maxsize=256)
    def layout_of(columns: tuple[str, ...]) -> Layout:
        return lay_out(columns, reading.options.mapping)

    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif (layout := layout_of(tuple(row.values))).doubts:
            yield Rejected(row.number, layout.problem or "")
        else:
            yield understand(row, layout, reading)
