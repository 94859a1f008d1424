"""Files chosen in a browser, laid out as the folder that they came from, and a first look at them."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO

from desk.intake.archives import unpack
from desk.intake.columns import Layout, lay_out, listed, unread_columns
from desk.intake.documents import DOCUMENT_TYPES
from desk.intake.folders import PICTURE_SUFFIXES, Folder, file_name, folded, is_url, references
from desk.intake.options import ReadOptions
from desk.intake.readers import SAMPLE_ROWS, columns_of, source_rows
from desk.intake.sources import READERS, USABLE, Source, check_size, is_litter, tables_in
from desk.rows import Cells, Rejected, Row
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.scratch import Scratch

_NAMED = (*PICTURE_SUFFIXES, *(f".{kind}" for kind in DOCUMENT_TYPES))
"""The kinds of file that a row can name."""


class Upload:
    """Its folder is deleted when the object is, or when any item is erased."""

    def __init__(self, workspace: Workspace, files: Sequence[tuple[str, IO[bytes]]]) -> None:
        named = [(name, file) for given, file in files if not is_litter(name := PureWindowsPath(given).name)]
        counts = Counter(folded(name) for name, _ in named)
        self._workspace = workspace
        self.names = [name for name, _ in named]
        self._loose = {
            folded(n): n for n in self.names if n.lower().endswith(_NAMED) and counts[folded(n)] == 1
        }
        self._moved: dict[tuple[int, str | None, int | None], dict[str, str]] = {}
        self.ignored: list[str] = []
        """Files of a kind that no import reads."""
        zips = sum(name.lower().endswith(".zip") for name in self.names)
        try:
            self._scratch = Scratch(workspace.make(workspace.uploads))
            self.root, self._arrivals = self._scratch.path / "files", self._scratch.path / "arrivals"
            self.root.mkdir()
            self._arrivals.mkdir()
            # A lone ZIP goes first and on top, where a table that came beside it expects its pictures.
            for name, content in sorted(named, key=lambda file: not file[0].lower().endswith(".zip")):
                with (path := self._arrivals / name).open("wb") as file:
                    content.seek(0)
                    shutil.copyfileobj(content, file)
                self._place(path, on_top=zips == 1)
        except (OSError, ValueError) as error:
            raise FactloupeError(
                f"The upload cannot be stored: {getattr(error, 'strerror', error)}."
            ) from error
        if self.ignored and len(self.ignored) == len(named):
            raise FactloupeError(f"{listed(self.ignored)} cannot be read. Use {USABLE}.")
        self.tables = [table.relative_to(self.root).as_posix() for table in _tables(self.root)]

    @property
    def erased(self) -> bool:
        return not self.root.exists()

    def _place(self, path: Path, *, on_top: bool) -> None:
        if path.suffix.lower() == ".zip":
            unpack(path, self.root if on_top else self._free(path.stem))
            path.unlink()
            return
        if path.suffix.lower() == ".gz":
            path = unpack(path, self._arrivals)
        if path.suffix.lower() in (*READERS, *_NAMED):
            check_size(path)
            path.rename(self._free(path.name))
        else:
            self.ignored.append(path.name)

    def _free(self, name: str) -> Path:
        path = self.root / name
        while path.exists():
            path = path.with_stem(f"{path.stem}+")
        return path

    def source(self, table: int | None, options: ReadOptions) -> Source:
        """Of the table at this place in `tables`. Without one, the pictures are the posts."""
        return source_in(self.root, table, options, self.moved(table, options), self._workspace)

    def copy_to(self, folder: Path) -> None:
        """For a job, which outlasts the page."""
        shutil.copytree(self.root, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def moved(self, table: int | None, options: ReadOptions) -> dict[str, str]:
        """The name of each loose file, by the path that the table has for it."""
        if table is None or self._loose.keys() <= {folded(self.tables[table])}:
            return {}
        if (key := (table, options.encoding, options.header_row)) not in self._moved:
            self._moved[key] = self._by_name(
                Source(self.root / self.tables[table], Folder(self.root, self.root), options)
            )
        return self._moved[key]

    def _by_name(self, source: Source) -> dict[str, str]:
        """Unless two paths end in the same name: nothing says whether 1.jpg was a/1.jpg or b/1.jpg."""
        paths = defaultdict(set)
        with suppress(FactloupeError):  # The preview will say what is wrong.
            for row in source.cells():
                for value in row.values.values() if isinstance(row, Cells) else ():
                    for path in references(value):
                        if (name := folded(file_name(path[-300:]))) in self._loose and not is_url(path):
                            paths[name].add(path)
        unique = {name: found for name, found in paths.items() if len(set(map(folded, found))) == 1}
        return {path: self._loose[name] for name, found in unique.items() for path in found}


def source_in(
    root: Path, table: int | None, options: ReadOptions, moved: Mapping[str, str], workspace: Workspace
) -> Source:
    """For an upload's folder, or a copy of it."""
    path = root if table is None else _tables(root)[table]
    places = {old: root / name for old, name in moved.items()}
    folder = Folder(root, root if table is None else path.parent, moved=places, store=workspace.images)
    return Source(path, folder, options, packed=True)


def _tables(root: Path) -> list[Path]:
    """A .txt file that was chosen beside pictures is no stray note."""
    return tables_in(root) or sorted(path for path in root.iterdir() if path.suffix.lower() == ".txt")


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    layout: Layout
    """What the columns mean before the user has chosen."""
    unread: dict[str, str]
    """By field, a column that seems to hold it and is not read so."""
    rows: list[Row | Rejected]
    problem: str | None = None


def preview(source: Source) -> Preview:
    """It runs in the server, which has no OCR."""
    columns, layout, unread = [], Layout(), {}
    try:
        with closing(source.cells()) as cells:
            top = [row for row in islice(cells, SAMPLE_ROWS) if isinstance(row, Cells)]
        mapping, layout = source.options.mapping, lay_out(found := columns_of(top), {})
        columns, unread = found, unread_columns(top, lay_out(found, mapping), mapping)
        with closing(source_rows(source, ocr=False)) as rows:
            return Preview(columns, layout, unread, list(islice(rows, SAMPLE_ROWS)))
    except FactloupeError as error:
        return Preview(columns, layout, unread, [], str(error))
