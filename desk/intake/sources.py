"""Whatever the user names, opened: a table, an archive, a folder or a picture."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from desk.intake.archives import ARCHIVES, unpack
from desk.intake.columns import listed
from desk.intake.delimited import read_delimited
from desk.intake.folders import PICTURE_SUFFIXES, PictureFolder
from desk.intake.limits import MAX_FILE_BYTES, MAX_ROWS
from desk.intake.objects import read_objects
from desk.rows import Cells, Rejected
from engine.errors import FactloupeError


def _read_workbook(path: Path) -> Iterator[Cells | Rejected]:
    from desk.intake.workbooks import read_workbook  # openpyxl is slow to import.

    return read_workbook(path)


READERS: dict[str, Callable[[Path], Iterator[Cells | Rejected]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": _read_workbook,
    ".json": read_objects,
    ".jsonld": read_objects,
    ".jsonl": read_objects,
    ".ndjson": read_objects,
}


@dataclass(frozen=True)
class Source:
    path: Path
    """A table, a picture, or a folder of pictures."""
    folder: PictureFolder

    def cells(self) -> Generator[Cells | Rejected, None, None]:
        read = READERS.get(self.path.suffix.lower(), self._loose) if self.path.is_file() else self._loose
        try:
            for count, row in enumerate(read(self.path), 1):
                if count > MAX_ROWS:
                    raise FactloupeError(f"{self.path.name} has more than {MAX_ROWS:,} rows. Split it.")
                yield row
        except OSError as error:
            raise _unreadable(self.path, error) from error
        except UnicodeError as error:
            raise FactloupeError(f"{self.path.name} is damaged, or is not text.") from error

    def _loose(self, path: Path) -> Iterator[Cells]:
        """A post for each picture. Its id comes from its content, since every phone has an IMG_0001."""
        for number, picture in enumerate(files_in(path, PICTURE_SUFFIXES) if path.is_dir() else [path], 1):
            name = picture.relative_to(self.folder.base).as_posix()
            yield Cells(number, {"image": [name], "file": name})


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    with ExitStack() as stack:
        try:
            path = path.parent.resolve() / path.name
            path.stat()
            source = _source(path, lambda: Path(stack.enter_context(TemporaryDirectory())).resolve())
        except OSError as error:
            raise _unreadable(path, error) from error
        yield source


def _source(path: Path, scratch: Callable[[], Path]) -> Source:
    root = path = path.resolve() if path.is_dir() else path
    temporary = False
    if not path.is_dir():
        root = path.parent
        if path.suffix.lower() in ARCHIVES:
            path = unpack(path, scratch())
            root, temporary = (path, True) if path.is_dir() else (root, False)
    base = root
    if path.is_dir() and (tables := tables_in(path)):
        if len(tables) > 1:
            names = listed([table.relative_to(root).as_posix() for table in tables])
            raise FactloupeError(f"There are several tables: {names}. Unpack them and import each.")
        path, base = tables[0], tables[0].parent
    check_table(path)
    return Source(path, PictureFolder(root, base, temporary))


def check_table(path: Path) -> None:
    if not path.is_dir() and path.suffix.lower() not in (*READERS, *PICTURE_SUFFIXES):
        raise FactloupeError(
            f"{path.name} cannot be read. Use CSV, TSV, XLSX, JSON, JSONL, a picture, or a ZIP."
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise FactloupeError(f"{path.name} is larger than {MAX_FILE_BYTES >> 30} GB. Split it.")


def tables_in(folder: Path) -> list[Path]:
    """A .txt file among others is a note, not a table."""
    return files_in(folder, tuple(suffix for suffix in READERS if suffix != ".txt"))


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Those with one of the suffixes, without the hidden ones that macOS and Office leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not any(part.startswith((".", "__MACOSX", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
        and not path.is_symlink()
    )


def _unreadable(path: Path, error: OSError) -> FactloupeError:
    return FactloupeError(f"{path.name} cannot be read: {error.strerror or error}.")
