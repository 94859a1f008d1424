"""The text of an uploaded document: plain text, a PDF, a Word file or a saved web page."""

import email
import email.policy
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import Any

from engine.errors import FactloupeError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_PAGES = 500
MAX_CHARACTERS = 1_000_000


class DocumentError(FactloupeError):
    """A document cannot be read, or holds no text."""


def read_document(name: str, content: bytes) -> str:
    """The kind is told by the name's ending. Nothing that the document links to is fetched."""
    reader = _READERS.get(PurePath(name).suffix.lower().removeprefix("."))
    if reader is None:
        raise DocumentError(
            f"{name} is none of {', '.join(DOCUMENT_TYPES)}. Save it as one, or paste its text."
        )
    if len(content) > MAX_BYTES:
        raise DocumentError(f"{name} is larger than {MAX_BYTES >> 20} MB. Paste the part that matters.")
    try:
        text = _joined(reader(content))
    except DocumentError as error:
        raise DocumentError(f"{name} {error}") from error
    except Exception as error:  # On a damaged file each parser raises whatever it happens to meet.
        raise DocumentError(
            f"{name} is damaged, or is not what its name says. Paste its text instead."
        ) from error
    if not text:
        raise DocumentError(f"No text was found in {name}. If it is a scan or a picture, paste its text.")
    return text


def _joined(parts: Iterable[str]) -> str:
    kept, length = [], 0
    for part in parts:
        if (length := length + len(part) + 1) > MAX_CHARACTERS:
            raise DocumentError(f"has more than {MAX_CHARACTERS:,} characters. Paste the part that matters.")
        kept.append(part)
    return "\n".join(kept).replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode().strip()


def _plain(content: bytes) -> Iterator[str]:
    import chardet

    if (encoding := chardet.detect(content, compat_names=False)["encoding"]) is None:
        raise DocumentError("is not a text file.")
    yield content.decode(encoding, errors="replace")


def _pdf(content: bytes) -> Iterator[str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = PdfReader(io.BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            raise DocumentError(f"has more than {MAX_PAGES} pages. Upload the pages that matter.")
        yield from (page.extract_text() for page in pages)
    except FileNotDecryptedError as error:
        raise DocumentError("needs a password. Save a copy without one.") from error


def _word(content: bytes) -> Iterator[str]:
    from docx import Document

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise DocumentError(f"unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
    yield from _blocks(Document(io.BytesIO(content)))


def _blocks(container: Any) -> Iterator[str]:
    """Paragraphs and table rows, in the order of the page."""
    from docx.table import Table

    for block in container.iter_inner_content():
        if isinstance(block, Table):
            yield from (" | ".join(" ".join(_blocks(cell)) for cell in row.cells) for row in block.rows)
        else:
            yield block.text


def _web_page(content: bytes | str) -> Iterator[str]:
    import trafilatura

    yield trafilatura.extract(content, include_comments=False) or ""


def _web_archive(content: bytes) -> Iterator[str]:
    yield from _web_page(page_in_archive(content))


def page_in_archive(content: bytes) -> bytes:
    """The HTML of a page that was saved as one MHTML file. Empty if it has none."""
    page: Any = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
    return page.get_payload(decode=True) if page else b""


_READERS: dict[str, Callable[[bytes], Iterable[str]]] = {
    "txt": _plain,
    "md": _plain,
    "pdf": _pdf,
    "docx": _word,
    "html": _web_page,
    "htm": _web_page,
    "mhtml": _web_archive,
    "mht": _web_archive,
}
DOCUMENT_TYPES = tuple(_READERS)
