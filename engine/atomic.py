"""Writes a file or a folder whole or not at all: as a hidden draft beside it, which is then renamed."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from engine.scratch import Scratch


@contextmanager
def atomic_file(path: Path, *, durable: bool = False, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Opens a draft that replaces `path` if the block ends without an error.

    A `durable` one is on the disk before it has its name. A new file gets `mode`; an old one keeps its own.
    """
    draft = path.with_name(f".{uuid.uuid4().hex}")
    draft.touch(mode)
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Gives a path at which to make the folder. It becomes `folder` if the block ends without an error."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with Scratch(folder.parent) as scratch:
        draft = scratch / folder.name
        yield draft
        draft.rename(folder)
