"""Keeps this process's vector indexes in step with the database. They are in memory only."""

import threading
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from db import item_vectors, library, stamps, vectors
from db.states import EntryKind
from desk.storage import store
from desk.workspace import Workspace
from engine.retrieval.settings import encoders_name
from engine.retrieval.vector_index import VectorIndex


@dataclass
class _Loaded:
    index: VectorIndex
    discarded: int
    """The stamp of the last time that vectors were discarded before this was begun."""
    reached: int = 0


_loaded: dict[tuple[Path | str, EntryKind | None], _Loaded] = {}
_loading = threading.Lock()


def vectors_usable(connection: Connection) -> bool:
    """Whether the stored vectors come from this version's encoders."""
    return vectors.encoders(connection) == encoders_name()


def text_vectors(workspace: Workspace, kind: EntryKind) -> VectorIndex:
    """The vectors of the checks or of the passages, by their stamps."""
    return _caught_up(workspace, kind)


def all_item_vectors(workspace: Workspace) -> VectorIndex:
    """By the items' keys. Those of erased items stay until the process ends, and lead to nothing."""
    return _caught_up(workspace, None)


def _caught_up(workspace: Workspace, kind: EntryKind | None) -> VectorIndex:
    spaces, name = 1 if kind == EntryKind.DOCUMENT else 2, (store.location(workspace), kind)
    with _loading, store.reading(workspace) as connection:
        if not vectors_usable(connection):
            return VectorIndex(spaces)
        discarded = stamps.last(connection, library.TEXTS_REMOVED)
        if name not in _loaded or _loaded[name].discarded != discarded:
            _loaded[name] = _Loaded(VectorIndex(spaces), discarded)
        loaded = _loaded[name]
        if kind:
            pages, reached = vectors.after(connection, kind, loaded.reached), vectors.reached(connection)
        else:
            pages, reached = (
                item_vectors.after(connection, loaded.reached),
                item_vectors.last_stamp(connection),
            )
        for page in pages:
            for key, content in page:
                loaded.index.put(key, content)
        loaded.reached = max(loaded.reached, reached)
        return loaded.index
