"""Backs up a workspace while it is in use, restores it, and moves its database."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from db import copying
from db.connection import Database
from desk.storage import store
from desk.storage.pictures import with_broken_pictures
from desk.workspace import Workspace
from engine.atomic import atomic_file
from engine.errors import FactloupeError
from engine.scratch import Scratch, clear_abandoned

_DESTINATION = "destination"
_UNPACKED = "unpacked"


def back_up(workspace: Workspace, archive: Path) -> list[str]:
    """A ZIP of the workspace, with the database as it stood at one moment, as SQLite whatever its kind.

    Returns the ids of the items that have a picture which is missing or damaged, here and so in the backup.
    """
    store.require(workspace)
    folder = archive.resolve().parent
    if archive.exists():
        raise FactloupeError(f"{archive} exists already. Choose another name.")
    if folder.is_relative_to(workspace.root):
        raise FactloupeError("Put the backup outside the workspace, where it will not be lost with it.")
    if not folder.is_dir():
        raise FactloupeError(f"There is no folder {folder} to put the backup in. Create it first.")
    clear_abandoned(folder)
    try:
        with ExitStack() as stack:
            with suppress(OSError):  # A workspace whose disk is full needs its backup most.
                note = stack.enter_context(Scratch(workspace.make(workspace.scratch)))
                (note / _DESTINATION).write_bytes(os.fsencode(folder))
            scratch = stack.enter_context(Scratch(folder))
            _write_archive(workspace, scratch, draft := scratch / "backup.zip")
            draft.rename(archive)
    except OSError as error:
        cause = "The disk is full" if error.errno in store.FULL_DISK else error.strerror
        place = error.filename if str(error.filename).startswith(f"{workspace.root}{os.sep}") else folder
        raise FactloupeError(f"The backup was not written. {cause}: {place}.") from error
    return with_broken_pictures(workspace)


def _write_archive(workspace: Workspace, scratch: Path, archive: Path) -> None:
    snapshot = Workspace(scratch).database_file
    snapshot.touch(0o600)
    with (
        store.faults_explained(),
        closing(Database(snapshot)) as copy,
        copy.writing() as target,
        store.reading(workspace) as source,
    ):
        copying.copy_rows(source, target)
    # The pictures come second: each is on disk before the row that names it, so none can be missed.
    with (
        atomic_file(archive, durable=True, mode=0o600) as draft,
        zipfile.ZipFile(draft, "w", strict_timestamps=False) as zipped,
    ):
        zipped.write(snapshot, snapshot.name, zipfile.ZIP_DEFLATED, compresslevel=1)
        for file in _files(workspace):
            with suppress(FileNotFoundError):  # Erased meanwhile.
                zipped.write(file, file.relative_to(workspace.root))


def _files(workspace: Workspace) -> Iterator[Path]:
    """All but the live database, and the drafts of files that are being written."""
    for file in workspace.root.rglob("*"):
        parts = file.relative_to(workspace.root).parts
        skipped = parts[0].startswith(workspace.database_file.name) or any(
            part.startswith(".") for part in parts
        )
        if file.is_file() and not skipped:
            yield file


def clear_destination(note: Path) -> None:
    """Deletes what a killed backup left beside its archive, given its scratch folder in the workspace."""
    if (note / _DESTINATION).exists():
        clear_abandoned(Path(os.fsdecode((note / _DESTINATION).read_bytes())))


def restore(workspace: Workspace, archive: Path) -> None:
    """Whole or not at all, and never over a workspace that holds anything."""
    root = workspace.root
    clear_abandoned(root, finish_restoring)
    with store.faults_explained():
        if root.exists() and any(root.iterdir()):
            raise FactloupeError(f"{root} is not empty. Move it aside, or restore into another --workspace.")
        with Scratch(workspace.make(root)) as scratch:
            _unpack(archive, draft := Workspace(scratch / "draft"))
            draft.make_private()
            Database(draft.database_file).close()
            try:
                draft.root.rename(scratch / _UNPACKED)
                finish_restoring(scratch)
            finally:  # Once it has begun, Ctrl-C must not leave half a workspace.
                finish_restoring(scratch)


def _unpack(archive: Path, draft: Workspace) -> None:
    try:
        with zipfile.ZipFile(archive) as zipped:
            zipped.getinfo(draft.database_file.name)
            if (
                sum(entry.file_size for entry in zipped.infolist())
                > shutil.disk_usage(draft.root.parent).free
            ):
                raise FactloupeError("The backup is larger than the free space on this disk.")
            zipped.extractall(draft.root)
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise FactloupeError(f"{archive} is damaged, or was not made by `factloupe backup`.") from error


def finish_restoring(scratch: Path) -> None:
    """Moves a backup that is wholly unpacked from a scratch folder into the workspace around it."""
    for entry in list((scratch / _UNPACKED).glob("*")):
        entry.rename(scratch.parent / entry.name)


def copy_database(workspace: Workspace, url: str) -> None:
    """From the workspace's SQLite file into an empty PostgreSQL database. The file is left as it is."""
    if not workspace.database_file.exists():
        raise FactloupeError(f"There is no database at {workspace.database_file}.")
    old, new = store.database(workspace.database_file), store.database(url)
    with store.faults_explained(), old.reading() as source, new.writing() as target:
        if not copying.is_empty(target):
            raise FactloupeError("That database holds a desk already. Copy into an empty one.")
        copying.copy_rows(source, target)
