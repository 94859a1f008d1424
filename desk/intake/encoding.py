"""The one place that tells how bytes become text, for tables, documents and the names in a ZIP."""

import codecs
from typing import IO

import chardet
from chardet import EncodingEra
from chardet.registry import REGISTRY

from engine.errors import FactloupeError

ENCODINGS = tuple(name for name, each in REGISTRY.items() if not each.era & EncodingEra.MAINFRAME)
"""To choose from. `--encoding` takes any that Python knows."""

ENCODING_FLAG = " with --encoding NAME"

_SAMPLE_BYTES = 2**16


class NotTextError(FactloupeError):
    pass


def guess_encoding(sample: bytes, era: EncodingEra = EncodingEra.MODERN_WEB) -> str:
    found = chardet.detect(sample, encoding_era=era, max_bytes=_SAMPLE_BYTES, compat_names=False)
    if not found["encoding"]:
        raise NotTextError("It is not a text file.")
    return found["encoding"]


def encoding_of(file: IO[bytes], chosen: str | None, head: bytes = b"") -> str:
    """The user's choice, or a guess from the lines that are not ASCII, however far down they are.

    `head` is the part of a web page in which it may name its encoding.
    """
    if chosen:
        return checked(chosen)
    sample = bytearray()
    while len(sample) <= _SAMPLE_BYTES and (line := file.readline(_SAMPLE_BYTES)):
        if not line.isascii() or b"\0" in line:
            sample += line
        elif not sample:
            head = head or b"\n"  # Further down, "ID3" or "%PDF" begins a line and no file of that kind.
    return guess_encoding(bytes(head + sample) if sample else b"")


def checked(name: str) -> str:
    """Python's name for an encoding that the user gave."""
    try:
        b"text".decode(name, "replace")
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise FactloupeError(
            f"There is no encoding {name!r}. Common ones are utf-8, utf-16, cp1252, cp1251 and gb18030."
        ) from error


def doubts_about(encoding: str, chosen: str | None) -> tuple[str, ...]:
    if chosen or encoding.startswith("utf"):
        return ()
    return (
        f"The file is not Unicode, and was read as {described(encoding)}. If letters look wrong, "
        f"choose its encoding{ENCODING_FLAG}, or save it as UTF-8.",
    )


def described(encoding: str) -> str:
    """With the name that Windows has for it."""
    return f"windows-{encoding[2:]} ({encoding})" if encoding.startswith("cp125") else encoding
