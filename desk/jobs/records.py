"""What a job is: its work, its state, and the attempt under way."""

import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from sqlalchemy import Connection

from db import jobs
from desk.states import UNDER_WAY, JobState
from desk.storage import store
from desk.workspace import Workspace
from engine.records import Record

PROGRESS_SECONDS = 0.5


class Cancelled(BaseException):
    """Not an `Exception`, which the code around a model catches."""


class Work(Record):
    """A kind of job. Its fields are stored, so they hold no post: its arguments, and what it has found.

    The class's name is stored too. `desk.jobs.kinds` lists the kinds.
    """

    queue: ClassVar[str]
    """The jobs of one queue run one at a time, in order."""
    needs_models: ClassVar[bool] = False
    """Such a queue runs in the model process. Any other has a process of its own."""
    attempts: ClassVar[int] = 3
    """How often it is started, if its process keeps dying."""
    one_at_most: ClassVar[bool] = False
    """Whether it is refused while its queue has a job under way."""

    @classmethod
    def is_due(cls, workspace: Workspace) -> bool:
        """Whether to start one, with no arguments, though nobody has asked."""
        return False

    @abstractmethod
    def run(self, attempt: "Attempt") -> None:
        """Must be safe to run again after a kill. A `FactloupeError` fails the job with its message."""


WorkT = TypeVar("WorkT", bound=Work, covariant=True)


@dataclass(frozen=True)
class Job(Generic[WorkT]):
    token: str
    work: WorkT
    state: JobState
    attempts: int
    step: str
    """What it is doing, or why it failed."""
    done: float

    @property
    def under_way(self) -> bool:
        return self.state in UNDER_WAY


@dataclass
class Attempt:
    """What running work can ask of the runner."""

    workspace: Workspace
    token: str
    number: int
    _told_at: float = 0.0

    @property
    def folder(self) -> Path:
        """For the job's files. It outlasts a kill, and is deleted when the job ends."""
        return self.workspace.make(self.workspace.jobs / self.token)

    def progress(self, step: str, done: float) -> None:
        """A `Progress` that raises `Cancelled`. Cheap enough to call for every row."""
        if time.monotonic() > self._told_at + PROGRESS_SECONDS:
            with store.writing(self.workspace) as connection:
                self._change(connection, step=step, done=min(done, 1.0))
            self._told_at = time.monotonic()

    def remember(self, connection: Connection, work: Work) -> None:
        """Stores the work's fields in the caller's transaction, for the pages and for the next attempt."""
        jobs.change(connection, self.token, UNDER_WAY, work=work.model_dump(mode="json"))

    @contextmanager
    def finishing(self, work: Work) -> Iterator[None]:
        """For a last step that must not follow a cancel. One that comes meanwhile finds the job done."""
        with store.writing(self.workspace) as connection:
            self._change(connection, state=JobState.DONE, work=work.model_dump(mode="json"))
            yield

    def _change(self, connection: Connection, **values: object) -> None:
        if not jobs.change(connection, self.token, [JobState.RUNNING], **values):
            raise Cancelled
