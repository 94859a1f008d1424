"""The text of a document as a reader sees it: plain text, a PDF, a Word file or a saved web page."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path, PurePath

from desk.intake.documents.records import DocumentError, Extracted, Findings
from desk.intake.encoding import NotTextError, checked
from engine.errors import FactloupeError

MAX_BYTES = 50 * 2**20

# By module and function, since each library takes a while to import.
_READERS = {
    "txt": "plain.read_text",
    "md": "plain.read_text",
    "pdf": "pdf.read_pdf",
    "docx": "word.read_word",
    "html": "pages.read_page",
    "htm": "pages.read_page",
    "mhtml": "pages.read_archive",
    "mht": "pages.read_archive",
}
DOCUMENT_TYPES = tuple(_READERS)


def extract_text(name: str, content: bytes, encoding: str | None = None, *, ocr: bool = True) -> Extracted:
    """The kind is told by the name's ending. Nothing that the document links to is fetched.

    OCR imports torch, so a page calls this in the model process, or with `ocr` off.
    """
    if (kind := PurePath(name).suffix.lower().removeprefix(".")) not in _READERS:
        raise DocumentError(
            f"{name} is none of {', '.join(DOCUMENT_TYPES)}. Save it as one, or paste its text."
        )
    if len(content) > MAX_BYTES:
        raise DocumentError(f"{name} is larger than {MAX_BYTES >> 20} MB. Paste the part that matters.")
    module, function = _READERS[kind].split(".")
    read = getattr(import_module(f"{__name__}.{module}"), function)
    findings = Findings(ocr, encoding and checked(encoding))
    try:
        read(content, findings)
    except DocumentError as error:
        raise DocumentError(f"{name} {error}") from error
    except NotTextError as error:
        raise DocumentError(f"{name} is not a text file.") from error
    except FactloupeError:
        raise
    except Exception as error:  # On a damaged file each parser raises whatever it happens to meet.
        raise DocumentError(
            f"{name} is damaged, or is not what its name says. Paste its text instead."
        ) from error
    if not (found := findings.extracted()).text:
        raise DocumentError(" ".join([f"No text was found in {name}.", *found.notes]))
    return found


def read_document_file(path: Path, encoding: str | None = None, *, ocr: bool = True) -> Extracted:
    try:
        status = path.stat()
        return _read_file(path, encoding, ocr, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise DocumentError(f"{path.name} cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=32)
def _read_file(path: Path, encoding: str | None, ocr: bool, *version: int) -> Extracted:
    """Remembered, since one document may be the source for a hundred claims."""
    with path.open("rb") as file:
        return extract_text(path.name, file.read(MAX_BYTES + 1), encoding, ocr=ocr)
