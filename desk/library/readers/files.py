"""Reads a file, an archive or a folder into fact-checks and documents. A broken record is skipped."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from desk.intake import documents
from desk.intake.archives import ARCHIVES, unpack
from desk.intake.claim_reviews import checks_in
from desk.intake.columns import listed, simplified
from desk.intake.encoding import checked
from desk.intake.limits import MAX_TEXT
from desk.intake.options import ReadOptions
from desk.intake.sources import READERS, files_in, open_source
from desk.intake.values import as_text
from desk.rows import Cells, Rejected
from engine.errors import FactloupeError
from engine.retrieval.records import Document, FactCheck
from engine.scratch import Scratch

MAX_FIELD = 20_000
"""Characters of a fact-check's claim, title or any other field."""

_DOCUMENTS = tuple(f".{kind}" for kind in documents.DOCUMENT_TYPES)
_PAGES = (".html", ".htm", ".mhtml", ".mht")
SUFFIXES = tuple(dict.fromkeys((*_DOCUMENTS, *READERS)))


class Skipped(NamedTuple):
    file: str
    number: int | None
    """Of the record. None for a whole file."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, record {self.number}: {self.cause}" if self.number else self.cause


Read: TypeAlias = FactCheck | Document | Skipped


def read_entries(
    path: Path, url: str = "", *, encoding: str | None = None, warn: Callable[[str], None] = lambda text: None
) -> Iterator[Read]:
    """`url` is where a single file was downloaded from. `warn` is told of guesses and of OCR."""
    if not path.exists():
        raise FactloupeError(f"There is no file or folder {path}.")
    reader = _Reader(encoding and checked(encoding), warn)
    if path.is_dir():
        yield from reader.folder(path)
    elif path.suffix.lower() in ARCHIVES:
        with Scratch() as scratch:
            yield from read_entries(unpack(path, scratch), encoding=encoding, warn=warn)
    elif path.suffix.lower() in SUFFIXES:
        yield from reader.file(path, path.name, url)
    else:
        raise FactloupeError(
            f"{path.name} cannot be read. Use one of {', '.join(SUFFIXES)}, or a ZIP of them."
        )


@dataclass(frozen=True)
class _Reader:
    encoding: str | None
    warn: Callable[[str], None]

    def folder(self, folder: Path) -> Iterator[Read]:
        for path in files_in(folder, SUFFIXES):
            # A browser keeps a saved page's scripts and frames in a folder beside it.
            beside = path.parent.name.removesuffix("_files")
            if beside == path.parent.name or not any(
                (path.parents[1] / (beside + end)).exists() for end in _PAGES
            ):
                yield from self.file(path, path.relative_to(folder).as_posix())

    def file(self, path: Path, name: str, url: str = "") -> Iterator[Read]:
        try:
            notes: Iterable[str]
            if path.suffix.lower() in _DOCUMENTS:
                found = documents.read_document_file(path, self.encoding)
                yield from _document(found, name, url or found.url)
                notes = () if found.checks else found.notes
            else:
                with open_source(path, ReadOptions(encoding=self.encoding)) as source:
                    yield from _rows(source.cells(), name)
                    notes = source.notes
            for note in notes:
                self.warn(f"{name}: {note}")
        except FactloupeError as error:
            yield Skipped(name, None, str(error))


def _document(found: documents.Extracted, name: str, url: str) -> list[FactCheck] | list[Document]:
    checks = [check.model_copy(update={"url": check.url or url}) for check in found.checks]
    return checks or [Document(id=name, title=found.title or Path(name).stem, url=url, text=found.text)]


def _rows(rows: Iterable[Cells | Rejected], name: str) -> Iterator[Read]:
    for row in rows:
        if isinstance(row, Rejected):
            yield Skipped(name, row.number, row.cause)
        elif entries := [*checks_in(row.values)] or _entries(row):
            yield from (
                Skipped(name, row.number, fault) if (fault := _fault(each)) else each for each in entries
            )
        else:
            has = listed(list(row.values)) or "nothing"
            yield Skipped(name, row.number, f"It holds no review, `claim` or `text`. It has {has}.")


def _entries(row: Cells) -> list[FactCheck | Document]:
    """A row with a claim is a fact-check, and one with only a text a document."""
    cells = {simplified(column): as_text(value).strip() for column, value in row.values.items()}
    if cells.get("claim") or ("claim" in cells and "text" not in cells):
        return [FactCheck.model_validate(cells)]
    return [Document.model_validate(cells)] if "text" in cells else []


def _fault(entry: FactCheck | Document) -> str:
    if isinstance(entry, Document):
        length = len(entry.text)
        return "" if 0 < length <= MAX_TEXT else f"Its text is empty, or over {MAX_TEXT:,} characters."
    if max(map(len, dict(entry).values())) > MAX_FIELD:
        return f"One of its fields is over {MAX_FIELD:,} characters."
    return "" if entry.claim else "It names no claim."
