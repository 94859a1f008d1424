"""Files chosen in a browser, laid out as the folder that they came from, and a first look at them."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO

from desk.intake.archives import unpack
from desk.intake.columns import ColumnMapping, Layout, lay_out
from desk.intake.folders import PICTURE_SUFFIXES, PictureFolder, file_name, is_url, references
from desk.intake.readers import SAMPLE_ROWS, columns_of, source_rows
from desk.intake.sources import Source, check_table, tables_in
from desk.rows import Cells, Rejected, Row
from desk.workspace import Workspace
from engine.errors import FactloupeError


class Upload:
    """Its folder is deleted when the object is."""

    def __init__(self, files: Sequence[tuple[str, IO[bytes]]]) -> None:
        self._scratch = TemporaryDirectory()
        self.root = Path(self._scratch.name).resolve() / "files"
        self._arrivals = self.root.with_name("arrivals")
        named = [(PureWindowsPath(name).name, content) for name, content in files]
        counts = Counter(name for name, _ in named if name.lower().endswith(PICTURE_SUFFIXES))
        self._loose = {name for name, count in counts.items() if count == 1}
        self._moved: dict[str, dict[str, Path]] = {}
        zips = sum(name.lower().endswith(".zip") for name, _ in named)
        try:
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
        tables = tables_in(self.root) or sorted(self.root / n for n, _ in named if n.lower().endswith(".txt"))
        self.tables = [table.relative_to(self.root).as_posix() for table in tables]

    def _place(self, path: Path, *, on_top: bool) -> None:
        if path.suffix.lower() == ".zip":
            unpack(path, self.root if on_top else self._free(path.stem))
            return
        if path.suffix.lower() == ".gz":
            path = unpack(path, self._arrivals)
        check_table(path)
        path.rename(self._free(path.name))

    def _free(self, name: str) -> Path:
        path = self.root / name
        while path.exists():
            path = path.with_stem(f"{path.stem}+")
        return path

    def source(self, table: str | None, workspace: Workspace) -> Source:
        """Without a table, the pictures are the posts."""
        path = self.root / table if table else self.root
        base = path.parent if table else self.root
        source = Source(path, PictureFolder(self.root, base, store=workspace.images))
        if table and self._loose:
            if table not in self._moved:
                self._moved[table] = self._by_name(source)
            source.folder.moved = self._moved[table]
        return source

    def copy_to(self, folder: Path) -> None:
        """For a job, which outlasts the page."""
        shutil.copytree(self.root, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        folder.touch()

    def _by_name(self, source: Source) -> dict[str, Path]:
        """Unless two paths end in the same name: nothing says whether 1.jpg was a/1.jpg or b/1.jpg."""
        paths = defaultdict(set)
        for row in source.cells():
            for value in row.values.values() if isinstance(row, Cells) else ():
                for reference in references(value):
                    if file_name(reference) in self._loose:
                        paths[file_name(reference)].add(reference)
        local = {name: [each for each in found if not is_url(each)] for name, found in paths.items()}
        return {found[0]: self.root / name for name, found in local.items() if len(found) == 1}


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    layout: Layout
    """What the columns mean before the user has chosen."""
    rows: list[Row | Rejected]
    problem: str | None = None


def preview(source: Source, mapping: ColumnMapping) -> Preview:
    with closing(source.cells()) as cells:
        columns = columns_of(islice(cells, SAMPLE_ROWS))
    layout = lay_out(columns, {})
    try:
        with closing(source_rows(source, mapping)) as rows:
            return Preview(columns, layout, list(islice(rows, SAMPLE_ROWS)))
    except FactloupeError as error:
        return Preview(columns, layout, [], str(error))
