"""A workspace's database, with its faults put in words."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from db.connection import Database, UnknownRevisionError
from desk.workspace import Workspace
from engine.environment import environment
from engine.errors import FactloupeError

DAMAGED = "The database is damaged. Restore a backup with `factloupe restore`."
_ADVICE = {
    "SQLITE_FULL": "The disk is full. Free some space and try again.",
    "SQLITE_IOERR": "The disk cannot be written to, and may be full. Check it and try again.",
    "SQLITE_BUSY": "Another program has locked the database. Close it and try again.",
    "SQLITE_READONLY": "The database is read-only. Make the workspace writable, or choose another.",
    "SQLITE_CANTOPEN": "The database cannot be opened. Check the workspace's permissions.",
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": "factloupe.db is not a database. Restore a backup with `factloupe restore`.",
}
FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_opened: dict[Path | str, Database] = {}
_opening = threading.Lock()


class StorageError(FactloupeError):
    """The workspace cannot be read or written. What was saved before is untouched."""


def location(workspace: Workspace) -> Path | str:
    return environment().database_url or workspace.database_file


def exists(workspace: Workspace) -> bool:
    where = location(workspace)
    return isinstance(where, str) or where.exists()


def require(workspace: Workspace) -> Workspace:
    """For work that makes no sense on a new workspace, which a mistyped name would create."""
    if not exists(workspace):
        raise FactloupeError(
            f"There is no workspace at {workspace.root}. Check --workspace and FACTLOUPE_WORKSPACE."
        )
    return workspace


def database(where: Path | str) -> Database:
    """Opened, and created or migrated, once per process."""
    with _opening, faults_explained():
        if where not in _opened:
            if isinstance(where, Path):
                _create_privately(where)
            elif not where.startswith("postgres"):
                raise StorageError("A database URL looks like postgresql://user:password@host/name.")
            try:
                _opened[where] = Database(where)
            except ModuleNotFoundError as error:
                raise StorageError("PostgreSQL needs a driver: pip install 'psycopg[binary]'") from error
        return _opened[where]


def _create_privately(file: Path) -> None:
    """SQLite gives its log the permissions of the database."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.touch(0o600, exist_ok=False)
    Workspace(file.parent).make_private()


def close_all() -> None:
    with _opening:
        while _opened:
            _opened.popitem()[1].close()


@contextmanager
def reading(workspace: Workspace) -> Iterator[Connection]:
    with faults_explained(), database(location(workspace)).reading() as connection:
        yield connection


@contextmanager
def writing(workspace: Workspace) -> Iterator[Connection]:
    """Committed, and on disk, when the block ends. After an error nothing of it is."""
    with faults_explained(), database(location(workspace)).writing() as connection:
        yield connection


@contextmanager
def faults_explained() -> Iterator[None]:
    try:
        yield
    except (IntegrityError, ProgrammingError):
        raise  # These are faults of the program, not of the disk.
    except DBAPIError as error:
        family = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
        advice = _ADVICE.get(family, f"The database failed: {error.orig}.")
        raise StorageError(f"{advice} This step was not saved; earlier ones are kept.") from error
    except ArgumentError as error:
        raise StorageError("The database URL cannot be understood.") from error
    except UnknownRevisionError as error:
        raise StorageError(
            "A later version of Factloupe wrote this workspace. Upgrade to open it."
        ) from error
    except OSError as error:
        if error.errno in FULL_DISK:
            raise StorageError(_ADVICE["SQLITE_FULL"]) from error
        raise StorageError(f"The workspace cannot be used: {error}.") from error
