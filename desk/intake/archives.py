"""Unpacks ZIP and gzip files, within limits."""

import gzip
import zipfile
import zlib
from pathlib import Path

from desk.intake.limits import FREE_EXPANSION_BYTES, MAX_ARCHIVE_FILES, MAX_EXPANSION, MAX_FILE_BYTES
from engine.errors import FactloupeError

ARCHIVES = (".zip", ".gz")


def unpack(path: Path, folder: Path) -> Path:
    """The folder with a ZIP's files in it, or the one file that a gzip holds."""
    try:
        if path.suffix.lower() == ".gz":
            return _gunzip(path, folder / path.stem)
        with zipfile.ZipFile(path) as archive:
            check_archive(archive, path)
            archive.extractall(folder)  # It drops ".." and roots from names, and makes no links.
        return folder
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        raise FactloupeError(f"{path.name} is damaged or incomplete.") from error
    except RuntimeError as error:
        raise FactloupeError(
            f"{path.name} has a password or an unusual compression. Unpack it first."
        ) from error


def check_archive(archive: zipfile.ZipFile, path: Path) -> None:
    """The sizes that a ZIP declares can be trusted, since `zipfile` reads no further."""
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_FILES:
        raise FactloupeError(f"{path.name} holds more than {MAX_ARCHIVE_FILES:,} files. Split it.")
    _check_expansion(path, sum(member.file_size for member in members))


def _gunzip(path: Path, target: Path) -> Path:
    with gzip.open(path) as packed, target.open("wb") as file:
        while block := packed.read(2**22):
            _check_expansion(path, file.tell() + len(block))
            file.write(block)
    return target


def _check_expansion(path: Path, size: int) -> None:
    allowed = min(MAX_FILE_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * path.stat().st_size))
    if size > allowed:
        raise FactloupeError(
            f"{path.name} unpacks to more than {allowed >> 20:,} MB, the limit for its size."
        )
