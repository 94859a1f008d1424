"""How far the desk has come, read from counters."""

from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import Connection

from db import settings, tallies
from desk.states import Scoring, Status
from desk.storage import store
from desk.workspace import Workspace
from engine.cases import Task


@dataclass(frozen=True)
class Batch:
    name: str
    opinions: int
    blind: bool
    blind_columns: list[str]
    lanes: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Items by status and kind."""
    statuses: Counter[str] = field(default_factory=Counter)
    scoring: Counter[str] = field(default_factory=Counter)
    """Items that are waiting, scored, failed, or stalled for want of a model."""


def batches(workspace: Workspace) -> list[Batch]:
    """Those that have items, by name."""
    if not store.exists(workspace):
        return []
    with store.reading(workspace) as connection:
        return read_batches(connection)


def read_batches(connection: Connection) -> list[Batch]:
    found = {row["name"]: Batch(**row) for row in settings.all_batches(connection)}
    for tally in tallies.item_tallies(connection):
        batch = found[tally["batch"]]
        batch.lanes[tally["status"], tally["kind"]] += tally["total"]
        batch.statuses[tally["status"]] += tally["total"]
        batch.scoring[tally["scoring"]] += tally["total"]
    return [batch for batch in found.values() if batch.lanes]


def batch_names(workspace: Workspace) -> list[str]:
    return [batch.name for batch in batches(workspace)]


def scoring_counts(workspace: Workspace) -> Counter[str]:
    return sum((batch.scoring for batch in batches(workspace)), Counter())


def left_to_score(counts: Counter[str]) -> int:
    return counts[Scoring.WAITING] + counts[Scoring.STALLED]


def unfinished_count(workspace: Workspace, task: Task) -> int:
    lanes = sum((batch.lanes for batch in batches(workspace)), Counter())
    return sum(total for (status, kind), total in lanes.items() if kind == task and status != Status.DONE)


def verdict_counts(workspace: Workspace) -> dict[str, int]:
    """By reviewer, without the withdrawn."""
    with store.reading(workspace) as connection:
        return tallies.verdict_tallies(connection)
