"""Whatever the user names, opened: a table, a chat, an archive, a folder or a picture."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from desk.intake import telegram, whatsapp
from desk.intake.archives import ARCHIVES, unpack
from desk.intake.columns import listed
from desk.intake.delimited import read_delimited
from desk.intake.encoding import NotTextError, checked
from desk.intake.folders import PICTURE_SUFFIXES, Folder
from desk.intake.limits import MAX_FILE_BYTES, MAX_ROWS
from desk.intake.objects import read_objects
from desk.intake.options import ReadOptions
from desk.intake.plain import is_table, read_plain
from desk.intake.text_files import open_text, start_of
from desk.rows import Cells, Note, Read, Rejected
from engine.errors import FactloupeError
from engine.scratch import Scratch

USABLE = "CSV, TSV, TXT, XLSX, JSON, JSONL, a picture, or a ZIP"


def _read_workbook(path: Path, options: ReadOptions) -> Iterator[Read]:
    from desk.intake.workbooks import read_workbook  # openpyxl is slow to import.

    return read_workbook(path, options)


READERS: dict[str, Callable[[Path, ReadOptions], Iterator[Read]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_plain,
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
    folder: Folder
    options: ReadOptions
    packed: bool = False
    """Whether the folder was given as a whole, so that each of its pictures is meant for some row."""
    notes: dict[str, None] = field(default_factory=dict)
    """What has been said so far about the whole file."""

    def cells(self) -> Generator[Cells | Rejected, None, None]:
        read = READERS.get(self.path.suffix.lower(), self._loose) if self.path.is_file() else self._loose
        try:
            for count, row in enumerate(read(self.path, self.options), 1):
                if isinstance(row, Note):
                    self.notes[row.text] = None
                elif count > MAX_ROWS:
                    raise FactloupeError(f"{self.path.name} has more than {MAX_ROWS:,} rows. Split it.")
                else:
                    yield row
        except OSError as error:
            raise _unreadable(self.path, error) from error
        except (UnicodeError, NotTextError) as error:
            kind = f"text in {self.options.encoding}" if self.options.encoding else "text"
            raise FactloupeError(f"{self.path.name} is damaged, or is not {kind}.") from error

    @property
    def is_chat(self) -> bool:
        return _is_whatsapp(self.path) or _is_telegram(self.path)

    def batch_name(self, file_name: str) -> str:
        """WhatsApp names its file after the person that the chat is with."""
        return "WhatsApp chat" if _is_whatsapp(self.path) and not self.options.senders else file_name

    def note_unused_pictures(self) -> None:
        """Call it once every row has been read."""
        pictures = files_in(self.folder.root, PICTURE_SUFFIXES) if self.packed else ()
        unused = [path for path in pictures if path not in self.folder.used and "_thumb" not in path.name]
        if names := [path.relative_to(self.folder.root).as_posix() for path in unused]:
            self.notes[
                f"Pictures that no row names, and that were left out: {len(names):,} ({listed(names)})."
            ] = None

    def _loose(self, path: Path, options: ReadOptions) -> Iterator[Cells]:
        """A post for each picture."""
        for number, picture in enumerate(files_in(path, PICTURE_SUFFIXES) if path.is_dir() else [path], 1):
            name = picture.relative_to(self.folder.base).as_posix()
            yield Cells(number, {"image": [name], "file": name})


@contextmanager
def open_source(path: Path, options: ReadOptions) -> Iterator[Source]:
    if options.encoding:
        checked(options.encoding)
    with ExitStack() as stack:
        try:
            path = path.parent.resolve() / path.name
            path.stat()
            source = _source(path, options, lambda: stack.enter_context(Scratch()))
        except OSError as error:
            raise _unreadable(path, error) from error
        yield source


def _source(path: Path, options: ReadOptions, scratch: Callable[[], Path]) -> Source:
    root = path = path.resolve() if path.is_dir() else path
    temporary = False
    if not path.is_dir():
        root = path.parent
        if path.suffix.lower() in ARCHIVES:
            path = unpack(path, scratch())
            root, temporary = (path, True) if path.is_dir() else (root, False)
    base, packed = root, path.is_dir()
    if packed and (tables := tables_in(path)):
        if len(tables) > 1:
            names = listed([table.relative_to(root).as_posix() for table in tables])
            raise FactloupeError(f"There are several tables: {names}. Unpack them and import each.")
        path, base = tables[0], tables[0].parent
    if not path.is_dir() and path.suffix.lower() not in (*READERS, *PICTURE_SUFFIXES):
        raise FactloupeError(f"{path.name} cannot be read. Use {USABLE}.")
    check_size(path)
    return Source(path, Folder(root, base, temporary), options, packed)


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise FactloupeError(f"{path.name} is larger than {MAX_FILE_BYTES >> 30} GB. Split it.")


def tables_in(folder: Path) -> list[Path]:
    """Beside a chat, other files are its attachments. Beside a table or pictures, a plain .txt is a note."""
    files = files_in(folder, tuple(READERS))
    texts = [
        path for path in files if path.suffix.lower() == ".txt" and len(path.relative_to(folder).parts) < 3
    ]
    return (
        [
            *filter(_is_whatsapp, texts),
            *(path for path in files if path.name == "result.json" and _is_telegram(path)),
        ]
        or [path for path in files if path.suffix.lower() != ".txt"]
        or [path for path in texts if is_table(_start(path), ReadOptions())]
        or ([] if files_in(folder, PICTURE_SUFFIXES) else files)
    )


def _is_whatsapp(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and whatsapp.is_chat(_start(path))


def _is_telegram(path: Path) -> bool:
    return path.suffix.lower() == ".json" and telegram.is_export(_start(path).lstrip())


def _start(path: Path) -> str:
    with suppress(FactloupeError, UnicodeError, OSError), open_text(path, None) as file:
        return start_of(file)
    return ""


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Those with one of the suffixes."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not any(map(is_litter, path.relative_to(folder).parts))
        and path.is_file()
        and not path.is_symlink()
    )


def is_litter(name: str) -> bool:
    """Whether it is a file or folder that macOS, Windows or Office leaves behind."""
    return name.startswith((".", "__MACOSX", "~$")) or name.lower() in (
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
    )


def _unreadable(path: Path, error: OSError) -> FactloupeError:
    return FactloupeError(f"{path.name} cannot be read: {error.strerror or error}.")
