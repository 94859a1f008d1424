"""The log. It holds no post and no token, so our own messages must name none."""

import logging
import sys
import traceback
from logging.handlers import RotatingFileHandler

from filelock import FileLock

from desk.workspace import Workspace

MAX_BYTES = 2_000_000
OLDER_FILES = 3

_OURS = ("cli", "desk", "engine", "explain", "ui")
"""Other people's loggers stay out, since nothing says what they quote."""


class _Discreet(logging.Formatter):
    """Gives an exception's type and frames. Its message may quote a post, as a KeyError's does."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} [{record.process}] {record.getMessage()}"]
        error = record.exc_info[1] if record.exc_info else None
        seen: set[int] = set()
        while error is not None and id(error) not in seen:
            lines.append(f"  {'after ' if seen else ''}{type(error).__module__}.{type(error).__qualname__}")
            lines += [
                f"    {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
                for frame, line in traceback.walk_tb(error.__traceback__)
            ]
            seen.add(id(error))
            error = error.__cause__ or error.__context__
        return "\n".join(lines)


class _SharedFile(RotatingFileHandler):
    """Open only while it writes, under a lock, so that any process may rotate it, on Windows too."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.log_file, "a", MAX_BYTES, OLDER_FILES, "utf-8", delay=True)
        self._workspace = workspace

    def emit(self, record: logging.LogRecord) -> None:
        file = self._workspace.log_file
        try:
            with FileLock(self._workspace.make(file.parent) / "lock", timeout=5):
                super().emit(record)
                if self.stream:
                    stream, self.stream = self.stream, None
                    stream.close()
                file.chmod(0o600)
        except OSError:
            self.handleError(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """As when the disk is full."""
        print(self.format(record), file=sys.stderr)


def start_log(workspace: Workspace | None = None) -> None:
    """Sends this process's records to the workspace's log, or without a workspace to stderr."""
    handler = _SharedFile(workspace) if workspace else logging.StreamHandler()
    handler.setFormatter(_Discreet())
    for name in _OURS:
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [handler], False  # A library's root handler would quote posts.
        logger.setLevel(logging.INFO if workspace else logging.WARNING)
