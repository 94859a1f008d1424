"""Keeps the library's word indexes in step with the database. They are on disk, and can be deleted."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from more_itertools import chunked
from sqlalchemy import Connection

from db import library, stamps
from db.states import EntryKind
from desk.storage import store
from desk.workspace import Workspace
from engine.retrieval.word_index import FORMAT, WordIndex

PAGE = 5000
MAX_LINGERING = 0.1
"""With a larger share of removed texts in the terms' frequencies, all texts are indexed again."""

_opened: dict[Path, tuple[int, WordIndex]] = {}
"""Each index, after the stamp of the last change that it has."""


def word_index(workspace: Workspace, kind: EntryKind) -> WordIndex:
    """The index of the checks or of the passages, with all that has been committed."""
    folder = workspace.root / ".index" / f"{kind}-words-{FORMAT}"
    with store.reading(workspace) as connection:
        if folder in _opened and _opened[folder][0] == stamps.last(connection, library.TEXTS_CHANGED):
            return _opened[folder][1]
    with store.faults_explained():
        for each in (workspace.root, folder.parent):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The lock comes first, so that nobody takes the index back to an older state of the database.
        with FileLock(folder.with_suffix(".lock")), store.reading(workspace) as connection:
            try:
                index = _caught_up(folder, connection, kind)
            except ValueError:
                index = _rebuilt(folder, connection, kind)
            _opened[folder] = stamps.last(connection, library.TEXTS_CHANGED), index
    return index


def _caught_up(folder: Path, connection: Connection, kind: EntryKind) -> WordIndex:
    folder.mkdir(exist_ok=True)
    index = WordIndex(folder)
    held, wanted = set(index.keys()), set(library.text_stamps(connection, kind))
    if index.lingering() + len(held - wanted) > MAX_LINGERING * len(wanted):
        index.change(_words(connection, sorted(wanted)), held)
    elif held != wanted:
        index.change(_words(connection, sorted(wanted - held)), held - wanted)
    return index


def _rebuilt(folder: Path, connection: Connection, kind: EntryKind) -> WordIndex:
    _opened.pop(folder, None)
    shutil.rmtree(folder)
    try:
        return _caught_up(folder, connection, kind)
    except ValueError as error:
        raise store.StorageError(
            f"The library's index in {folder} cannot be written, and the disk may be full: {error}"
        ) from error


def _words(connection: Connection, wanted: list[int]) -> Iterator[tuple[int, str]]:
    for page in chunked(wanted, PAGE):
        for row in library.texts_with(connection, page):
            yield row["stamp"], f"{row['text']}\n{row['title']}\n{row['subtitle']}"
