"""Backs up a workspace while it is in use, restores it, and moves its database."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from db import copying
from db.connection import Database
from desk.storage import store
from desk.workspace import Workspace
from engine.atomic import atomic_file
from engine.errors import FactloupeError


def back_up(workspace: Workspace, archive: Path) -> None:
    """A ZIP of the workspace, with the database as it stood at one moment, as SQLite whatever its kind."""
    if not store.exists(workspace):
        raise FactloupeError(f"There is no workspace at {workspace.root}.")
    if archive.exists():
        raise FactloupeError(f"{archive} exists already. Choose another name.")
    if archive.resolve().is_relative_to(workspace.root):
        raise FactloupeError("Put the backup outside the workspace, where it will not be lost with it.")
    with store.faults_explained(), tempfile.TemporaryDirectory(prefix=".", dir=archive.parent) as scratch:
        snapshot = Workspace(Path(scratch)).database_file
        with (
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


def restore(workspace: Workspace, archive: Path) -> None:
    """Whole or not at all, and never over a workspace that holds anything."""
    root = workspace.root
    with store.faults_explained():
        if root.exists() and any(root.iterdir()):
            raise FactloupeError(f"{root} is not empty. Move it aside, or restore into another --workspace.")
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=root) as scratch:
            try:
                with zipfile.ZipFile(archive) as zipped:
                    zipped.getinfo(workspace.database_file.name)
                    if sum(entry.file_size for entry in zipped.infolist()) > shutil.disk_usage(root).free:
                        raise FactloupeError("The backup is larger than the free space on this disk.")
                    zipped.extractall(scratch)
            except (zipfile.BadZipFile, zlib.error, KeyError) as error:
                raise FactloupeError(
                    f"{archive} is damaged, or was not made by `factloupe backup`."
                ) from error
            Database(Workspace(Path(scratch)).database_file).close()
            for entry in list(Path(scratch).iterdir()):
                entry.rename(root / entry.name)


def copy_database(workspace: Workspace, url: str) -> None:
    """From the workspace's SQLite file into an empty PostgreSQL database. The file is left as it is."""
    if not workspace.database_file.exists():
        raise FactloupeError(f"There is no database at {workspace.database_file}.")
    old, new = store.database(workspace.database_file), store.database(url)
    with store.faults_explained(), old.reading() as source, new.writing() as target:
        if not copying.is_empty(target):
            raise FactloupeError("That database holds a desk already. Copy into an empty one.")
        copying.copy_rows(source, target)
