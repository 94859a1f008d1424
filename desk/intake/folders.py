"""The pictures and documents that a file's rows name, looked for in its folder and nowhere else."""

import base64
import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

from desk.intake.archives import doubtful_names
from desk.intake.values import as_text
from engine.errors import FactloupeError, PictureError
from engine.pictures import open_picture, picture_bytes
from engine.records import Picture

PICTURE_SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".jfif",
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


class NotFoundError(FactloupeError):
    """A file that a row names is missing, or may not be read."""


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


def folded(path: str) -> str:
    """A path as Windows and macOS compare it: without case, however accents and spaces are spelled."""
    return unicodedata.normalize("NFKC", path.replace("\\", "/").removeprefix("./")).casefold()


@dataclass
class Folder:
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
    used: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._entries: Callable[[Path], Mapping[str, list[Path]]] = cache(_entries)
        self._doubtful: Callable[[Path], Mapping[str, list[tuple[str, Path]]]] = cache(_doubtful)

    def picture(self, reference: str) -> Picture:
        """A picture that is known to open."""
        if reference.startswith("data:"):
            return _embedded(reference)
        path = self.locate(reference, "picture")
        status = path.stat()
        if fault := _fault(path, status.st_mtime_ns, status.st_size):
            raise PictureError(f"{reference!r}: {fault}")
        return picture_bytes(path) if self.temporary else path

    def locate(self, reference: str, what: str) -> Path:
        name = file_name(reference)
        with suppress(OSError, ValueError, RuntimeError):  # A name that no file can have, or a loop of links.
            path = self.moved.get(reference) or self.base / reference.replace("\\", "/")
            if (path := path.resolve()).is_relative_to(self.root) and not path.is_file():
                path = (
                    self._spelled_otherwise(path) or self._in_another_alphabet(reference) or path
                ).resolve()
            if not path.is_relative_to(self.root):
                raise NotFoundError(
                    f"The {what} {reference[:200]!r} is outside the file's folder, and was not read."
                )
            if path.is_file():
                self.used.add(path)
                return path
            if self.store and _CONTENT_NAME.fullmatch(name) and (self.store / name).is_file():
                return self.store / name
        raise NotFoundError(f"The {what} {reference[:200]!r} is missing.")

    def _spelled_otherwise(self, path: Path) -> Path | None:
        """The one file whose path differs only as `folded` allows."""
        found = [self.root]
        for part in path.relative_to(self.root).parts:
            found = [entry for folder in found for entry in self._entries(folder).get(folded(part), ())]
        return found[0] if len(found) == 1 else None

    def _in_another_alphabet(self, reference: str) -> Path | None:
        """The one file of a ZIP that has this path in some encoding."""
        wanted = folded(reference)
        for folder in (self.base, *self.base.parents):
            if folder.is_relative_to(self.root):
                namesakes = self._doubtful(folder).get(file_name(wanted), ())
                if len(found := {path for name, path in namesakes if f"/{name}".endswith(f"/{wanted}")}) == 1:
                    return found.pop()
        return None


def _entries(folder: Path) -> Mapping[str, list[Path]]:
    return map_reduce(folder.iterdir() if folder.is_dir() else (), lambda entry: folded(entry.name))


def _doubtful(folder: Path) -> Mapping[str, list[tuple[str, Path]]]:
    named = ((folded(name), path) for name, path in doubtful_names(folder))
    return map_reduce(named, lambda each: file_name(each[0]))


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
