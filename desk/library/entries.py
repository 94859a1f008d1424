"""Adds to the library, lists its sources and removes them. Importing this loads no torch."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from datetime import datetime

from more_itertools import constrained_batches

from db import library
from db.states import EntryKind
from desk.library.merging import EntriesAdded, as_draft, merge_drafts
from desk.library.words import word_index
from desk.records import now, storable
from desk.storage import store
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.records import Progress, quietly
from engine.retrieval.records import Document, FactCheck

__all__ = ["EntriesAdded", "LibrarySource", "add_entries", "is_empty", "remove_source", "sources"]

CHUNK_ENTRIES = 5000
CHUNK_CHARACTERS = 4_000_000
MAX_NAME = 500


@dataclass(frozen=True)
class LibrarySource:
    name: str
    origin: str
    """The URL or the path from which it can be refreshed, if any."""
    added_at: datetime
    """When it was last added or refreshed."""
    checks: int
    documents: int


def add_entries(
    workspace: Workspace,
    source: str,
    origin: str,
    entries: Iterable[FactCheck | Document],
    progress: Progress = quietly,
) -> EntriesAdded:
    """Adds or updates entries, in chunks that each commit, so that it can be stopped and run again.

    Their words are searchable when it returns. An entry with a blank claim or text is passed over.
    """
    source, added = _name(source), EntriesAdded()
    drafts = (draft for entry in entries if (draft := as_draft(entry, source)))
    for chunk in constrained_batches(
        drafts, CHUNK_CHARACTERS, CHUNK_ENTRIES, strict=False, get_len=lambda draft: len(draft.text)
    ):
        with store.writing(workspace) as connection:
            library.put_source(connection, source, storable(origin), now())
            merge_drafts(connection, source, chunk, added)
        share = added.total / len(entries) if isinstance(entries, Sized) else 0.0
        progress(f"Added {added.total:,} entries", share)
    if added.total:
        progress("Indexing words", 1.0)
        _index_words(workspace)
    return added


def sources(workspace: Workspace) -> list[LibrarySource]:
    """By name. An entry that two sources brought counts in both."""
    if not store.exists(workspace):
        return []
    with store.reading(workspace) as connection:
        return [LibrarySource(**row) for row in library.all_sources(connection)]


def is_empty(workspace: Workspace) -> bool:
    """Whether it has no checks and no documents. The desk's own rated items do not count."""
    return not any(source.checks or source.documents for source in sources(workspace))


def remove_source(workspace: Workspace, name: str) -> None:
    """Removes the source, and the entries that no other source brought too."""
    name = _name(name)
    if name not in (source.name for source in sources(workspace)):
        raise FactloupeError(f"The library has no source named {name}. `factloupe library list` names them.")
    more = True
    while more:
        with store.writing(workspace) as connection:
            more = library.release_some(connection, name, CHUNK_ENTRIES)
    _index_words(workspace)


def _name(given: str) -> str:
    return storable(given).strip()[:MAX_NAME].strip() or "Unnamed"


def _index_words(workspace: Workspace) -> None:
    for kind in EntryKind:
        word_index(workspace, kind)
