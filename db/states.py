"""The states that rows can be in. The tables accept no others."""

from enum import StrEnum


class Status(StrEnum):
    """Where an item stands with its reviewers."""

    OPEN = "open"
    SECOND = "second"
    """It has a verdict, and another opinion is wanted."""
    DISPUTED = "disputed"
    DONE = "done"


class Scoring(StrEnum):
    """Where an item stands with its model."""

    WAITING = "waiting"
    SCORED = "scored"
    FAILED = "failed"
    """Through a fault of its own."""
    STALLED = "stalled"
    """For want of a model that runs. It is tried again."""


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    """Or it was, when its process died. It is then started again."""
    CANCELLING = "cancelling"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Role(StrEnum):
    REVIEWER = "reviewer"
    ADMIN = "admin"


class StepKind(StrEnum):
    """What a reviewer can undo."""

    VERDICT = "verdict"
    SKIP = "skip"
    SWEEP = "sweep"
    """Many items were given "nothing to check" at once."""
    ASSIGNMENT = "assignment"


class EntryKind(StrEnum):
    """What the library holds."""

    CHECK = "check"
    DOCUMENT = "document"


WANTING_OPINIONS = (Status.OPEN, Status.SECOND)
UNDER_WAY = (JobState.QUEUED, JobState.RUNNING, JobState.CANCELLING)
