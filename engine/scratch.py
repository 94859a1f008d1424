"""Folders for files that must not outlast the work on them, even if its process is killed.

Each has a lock beside it, which ends with its process. So whoever gets the lock may delete the folder.
"""

import shutil
import tempfile
import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

PREFIX = ".factloupe-scratch-"


class Scratch:
    """A private folder in `parent`, or among the system's temporary files. It goes when the object does."""

    def __init__(self, parent: Path | None = None) -> None:
        self.path = Path(parent or tempfile.gettempdir()).resolve() / f"{PREFIX}{uuid.uuid4().hex}"
        self.path.parent.stat()  # The lock would create a folder that is missing.
        self._lock = _locked(self.path)
        self._delete = weakref.finalize(self, _delete, self.path, self._lock)
        self.path.mkdir(mode=0o700)

    def finish(self, last_step: Callable[[Path], object]) -> None:
        """Deletes it after a last step. If that fails, it is left for `clear_abandoned` to try again."""
        self._delete.detach()
        _finish(self.path, self._lock, last_step)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self._delete()


def clear_abandoned(parent: Path | None = None, finish: Callable[[Path], object] = lambda _: None) -> None:
    """Deletes the scratch folders of dead processes, each after `finish` has seen it."""
    for folder in Path(parent or tempfile.gettempdir()).glob(f"{PREFIX}*/"):
        with suppress(OSError):  # It is in use, or is another user's.
            if folder.is_dir() and not folder.is_symlink():
                _finish(folder, _locked(folder), finish)


def _locked(folder: Path) -> FileLock:
    lock = FileLock(f"{folder}.lock", timeout=0, mode=0o600, thread_local=False)
    lock.acquire()
    return lock


def _finish(folder: Path, lock: FileLock, last_step: Callable[[Path], object]) -> None:
    try:
        last_step(folder)
        _delete(folder, lock)
    finally:
        lock.release()


def _delete(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
