"""Unpacks ZIP and gzip files, within limits."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from desk.intake.encoding import ENCODINGS, EncodingEra, NotTextError, guess_encoding
from desk.intake.limits import FREE_EXPANSION_BYTES, MAX_ARCHIVE_FILES, MAX_EXPANSION, MAX_FILE_BYTES
from engine.errors import FactloupeError

ARCHIVES = (".zip", ".gz")

_UTF_8 = 0x800
_DOUBTFUL = ".doubtful names"


def unpack(path: Path, folder: Path) -> Path:
    """The folder with a ZIP's files in it, or the one file that a gzip holds."""
    try:
        if path.suffix.lower() == ".gz":
            return _gunzip(path, folder / path.stem)
        _unzip(path, folder)
        return folder
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError, NotTextError) as error:
        raise FactloupeError(f"{path.name} is damaged or incomplete.") from error
    except RuntimeError as error:
        raise FactloupeError(
            f"{path.name} has a password or an unusual compression. Unpack it first."
        ) from error


def _unzip(path: Path, folder: Path) -> None:
    """A name without the UTF-8 flag is in the code page of whoever packed it, which can only be guessed."""
    with zipfile.ZipFile(path) as archive:
        check_archive(archive, path)
        unflagged = {
            place: member.orig_filename.encode("cp437")
            for place, member in enumerate(archive.infolist())
            if not member.flag_bits & _UTF_8 and not member.orig_filename.isascii()
        }
        doubtful = {}
        encoding = guess_encoding(b"\n".join(unflagged.values()), EncodingEra.MODERN_WEB | EncodingEra.DOS)
        for place, member in enumerate(archive.infolist()):
            if name := unflagged.get(place):
                member.filename = name.decode(encoding, "backslashreplace").replace("\\x", "%")
            member.filename = member.filename.replace("\\", "/")  # As PowerShell used to write them.
            file = archive.extract(member, folder)  # It drops ".." and roots from names, and makes no links.
            if name:
                doubtful[Path(file).relative_to(folder).as_posix()] = name.hex()
    folder.mkdir(exist_ok=True)
    (folder / _DOUBTFUL).write_text(json.dumps(doubtful))


def doubtful_names(folder: Path) -> Iterator[tuple[str, Path]]:
    """For a ZIP that was unpacked here, each name that a file may have had, since the guess may be wrong."""
    with suppress(OSError, ValueError, TypeError, AttributeError):  # It is no ZIP's folder.
        for file, name in json.loads((folder / _DOUBTFUL).read_bytes()).items():
            readings = {bytes.fromhex(name).decode(encoding, "replace") for encoding in ENCODINGS}
            yield from ((each, folder / file) for each in readings if "\ufffd" not in each)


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
