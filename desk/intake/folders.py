"""The pictures that a file's rows name, looked for in its folder and nowhere else."""

import base64
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from desk.intake.values import as_text
from engine.errors import PictureError
from engine.pictures import open_picture, picture_bytes
from engine.records import Picture

PICTURE_SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".png",
    ".webp",
    ".gif",
    ".avif",
    ".heic",
    ".heif",
    ".bmp",
    ".tif",
    ".tiff",
)
_CONTENT_NAME = re.compile(r"[0-9a-f]{64}\.[a-z]+")


def is_url(reference: str) -> bool:
    return reference[:8].lower().startswith(("http://", "https://"))


def references(value: Any) -> list[str]:
    """The pictures in one cell: a path, a JSON list, or paths or URLs joined by commas."""
    if isinstance(value, str) and value.startswith('["'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    parts = [as_text(part) for part in value] if isinstance(value, list) else _joined(as_text(value).strip())
    return [part.rstrip(",|; ") if is_url(part) else part for part in map(str.strip, parts) if part]


def _joined(cell: str) -> list[str]:
    """A comma may also stand inside a URL or a file's name."""
    if is_url(cell):
        return re.split(r"(?i)[,|;\s](?=https?://)", cell)
    parts = re.split("[,|;]", cell)
    return parts if all(part.rstrip().lower().endswith(PICTURE_SUFFIXES) for part in parts) else [cell]


def file_name(reference: str) -> str:
    return reference.replace("\\", "/").rpartition("/")[2]


@dataclass
class PictureFolder:
    root: Path
    """No path leads out of this."""
    base: Path
    """Paths start here."""
    temporary: bool = False
    """Whether the folder goes when reading ends, so that rows must hold their pictures' content."""
    moved: Mapping[str, Path] = field(default_factory=dict)
    """Files that lost their folders on the way, as those chosen in a browser do, by their old paths."""
    store: Path | None = None
    """The workspace's own pictures, which an export without its pictures names by their content."""

    def picture(self, reference: str) -> Picture:
        """A picture that is known to open."""
        if reference.startswith("data:"):
            return _embedded(reference)
        path = self._locate(reference)
        status = path.stat()
        if fault := _fault(path, status.st_mtime_ns, status.st_size):
            raise PictureError(f"{reference!r}: {fault}")
        return picture_bytes(path) if self.temporary else path

    def _locate(self, reference: str) -> Path:
        if reference in self.moved:
            return self.moved[reference]
        try:
            path = (self.base / reference.replace("\\", "/")).resolve()
            if not path.is_relative_to(self.root):
                raise PictureError(
                    f"The picture {reference[:200]!r} is outside the file's folder, and was not read."
                )
            if path.is_file():
                return path
            name = file_name(reference)
            if self.store and _CONTENT_NAME.fullmatch(name) and (self.store / name).is_file():
                return self.store / name
        except (OSError, ValueError, RuntimeError):
            pass  # A name that no file can have, or a loop of links.
        raise PictureError(f"The picture {reference[:200]!r} is missing.")


@lru_cache(maxsize=4096)
def _fault(path: Path, *version: int) -> str | None:
    """Remembered, since one picture may carry a thousand posts."""
    try:
        open_picture(path)
    except PictureError as error:
        return str(error)
    return None


def _embedded(uri: str) -> bytes:
    try:
        content = base64.b64decode(uri.partition(",")[2])
    except ValueError as error:
        raise PictureError("The picture in the data: address is damaged.") from error
    open_picture(content)
    return content
