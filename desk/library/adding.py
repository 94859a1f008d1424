"""Adds a file, a folder or a link to the library, reads one again, or removes it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from db import rematches
from desk.intake.fetch import Terms, download
from desk.library.entries import add_entries, remove_source, sources
from desk.library.readers.files import Skipped, read_entries
from desk.storage import store
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.environment import environment
from engine.records import Progress, quietly
from engine.retrieval.records import Document, FactCheck
from engine.scratch import Scratch

FEED = "Data Commons ClaimReview feed"
MAX_DOWNLOAD = 2 * 2**30
DOWNLOAD_SECONDS = 3600.0
LISTED = 100


@dataclass
class Shelved:
    """What became of a source's records."""

    new: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    causes: list[str] = field(default_factory=list)
    """Of the first that were skipped."""
    warnings: list[str] = field(default_factory=list)
    """The first, about how files were read."""

    @property
    def taken(self) -> int:
        return self.new + self.updated + self.unchanged

    def __str__(self) -> str:
        if not (self.taken or self.skipped):
            return "No fact-check or document was found in it."
        counts = {
            "added": self.new,
            "updated": self.updated,
            "unchanged": self.unchanged,
            "skipped": self.skipped,
        }
        return ", ".join(f"{count:,} {what}" for what, count in counts.items()) + "."


def is_link(origin: str) -> bool:
    return origin.lower().startswith(("http://", "https://"))


def safe_name(name: str) -> str:
    """A file name that keeps the suffix and leads nowhere else."""
    return re.sub(r"[^\w .-]", "_", name)[-60:].lstrip(".") or "download"


def name_for(workspace: Workspace, origin: str) -> str:
    """The name of the source that comes from there. Files of one name in two places are two sources."""
    known = {source.name: source.origin for source in sources(workspace)}
    if named := [name for name, its in known.items() if its == origin]:
        return named[0]
    if origin == environment().feed_url:
        return FEED
    wanted = origin.partition("://")[2].partition("?")[0] if is_link(origin) else Path(origin).name
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if name not in known)


def add_source(
    workspace: Workspace,
    origin: str,
    name: str | None = None,
    progress: Progress = quietly,
    *,
    lasting: bool = True,
    encoding: str | None = None,
) -> Shelved:
    """`origin` is a path or a link. Unless it is `lasting`, as an upload is not, it cannot be refreshed."""
    outcome = Shelved()

    def warn(warning: str) -> None:
        if len(outcome.warnings) < LISTED:
            outcome.warnings.append(warning)

    def sound(path: Path) -> Iterator[FactCheck | Document]:
        for each in read_entries(path, origin if is_link(origin) else "", encoding=encoding, warn=warn):
            if not isinstance(each, Skipped):
                yield each
                continue
            outcome.skipped += 1
            if outcome.skipped <= LISTED:
                outcome.causes.append(str(each))

    kept = origin if is_link(origin) else str(Path(origin).resolve())
    with _as_file(workspace, origin, progress) as path:
        added = add_entries(
            workspace, name or name_for(workspace, kept), kept if lasting else "", sound(path), progress
        )
    if added.new or added.updated:
        _rematch(workspace)
    outcome.new, outcome.updated, outcome.unchanged = added.new, added.updated, added.unchanged
    return outcome


def drop_source(workspace: Workspace, name: str) -> None:
    remove_source(workspace, name)
    _rematch(workspace)


def _rematch(workspace: Workspace) -> None:
    with store.writing(workspace) as connection:
        rematches.add_unfinished_posts(connection)


@contextmanager
def _as_file(workspace: Workspace, origin: str, progress: Progress) -> Iterator[Path]:
    if not is_link(origin):
        yield Path(origin)
        return
    private = origin == environment().feed_url or read_settings(workspace).allow_private_urls
    with Scratch() as scratch:
        with (draft := scratch / "download").open("wb") as file:
            name = download(origin, file, Terms(MAX_DOWNLOAD, DOWNLOAD_SECONDS, private, progress=progress))
        yield draft.rename(draft.with_name(safe_name(name)))
