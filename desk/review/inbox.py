"""The queue as a table: its pages, its counts, and what is done to many items at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from db import history, holds, queue, steps, verdicts
from db.queue import CANDIDATES, Place
from desk.records import Item, Verdict, new_token, now
from desk.review.people import Person, colleagues, is_team
from desk.review.queue import Filters, as_query
from desk.review.rules import Permission, may_sweep, require
from desk.review.verdicts import append
from desk.states import WANTING_OPINIONS, Status, StepKind
from desk.storage import store
from desk.storage.loading import load_keys
from desk.storage.progress import read_batches
from desk.workspace import Workspace
from engine.errors import FactloupeError

MOST_AT_ONCE = 2000


@dataclass(frozen=True)
class Line:
    """One row of the table."""

    item: Item
    keys: Sequence[int]
    """The item's own, and those of the copies that are folded into its row."""
    copies: int
    """How many near-copies of it the desk holds, whether they pass the filters or not."""
    holders: Sequence[str]
    skipped: bool


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    end: Place | None
    """Where the next page begins, if there is one."""


@dataclass(frozen=True)
class Count:
    items: int
    capped: bool = False
    """Whether counting stopped there."""

    def __str__(self) -> str:
        return f"{self.items:,}{'+' * self.capped}"


@dataclass(frozen=True)
class Day:
    to_review: int
    disputed: int
    assigned: int
    judged: int
    judged_by_you: int


def read_page(
    workspace: Workspace,
    reviewer: str | None,
    filters: Filters,
    size: int,
    after: Place | None = None,
    *,
    folded: bool = True,
) -> Page:
    with store.reading(workspace) as connection:
        selection = queue.Selection(connection, as_query(connection, filters))
        places = selection.first(size + 1, after, folded=folded)
        keys = [place.key for place in places[:size]]
        found = load_keys(workspace, connection, keys)
        groups = {item.copy_group for item in found if item.copy_group}
        sizes, members = queue.group_sizes(connection, groups), selection.members(groups) if folded else {}
        holders, skipped = (
            holds.holders(connection, keys, now()),
            holds.skipped_among(connection, reviewer or "", keys),
        )
    lines = [
        Line(
            item,
            members.get(item.copy_group or 0, [item.key]),
            sizes.get(item.copy_group or 0, 1) - 1,
            holders[item.key],
            item.key in skipped and item.status != Status.DONE,
        )
        for item in found
    ]
    return Page(lines, places[size - 1] if len(places) > size else None)


def count_items(workspace: Workspace, filters: Filters) -> Count:
    """Exact for a batch, a status and a kind, which have counters. Other filters count up to a limit."""
    with store.reading(workspace) as connection:
        query = as_query(connection, filters)
        if query != queue.QueueQuery(query.lanes, query.order, query.batch):
            found = queue.Selection(connection, query).count(CANDIDATES)
            return Count(found, found == CANDIDATES)
        batches = (batch for batch in read_batches(connection) if query.batch in (None, batch.name))
        return Count(sum(batch.lanes[lane] for batch in batches for lane in query.lanes))


def languages(workspace: Workspace) -> list[str]:
    """The codes of those that the model has found in the desk's items."""
    with store.reading(workspace) as connection:
        return list(queue.languages(connection))


def days_work(workspace: Workspace, reviewer: str | None, midnight: datetime) -> Day:
    with store.reading(workspace) as connection:
        batches, judged = read_batches(connection), history.counts_since(connection, midnight)
        assigned = queue.count_assigned(connection, reviewer or "")
    return Day(
        to_review=sum(batch.statuses[status] for batch in batches for status in WANTING_OPINIONS),
        disputed=sum(batch.statuses[Status.DISPUTED] for batch in batches),
        assigned=assigned,
        judged=sum(judged.values()),
        judged_by_you=judged.get(reviewer or "", 0),
    )


def sweep(workspace: Workspace, reviewer: str, keys: Sequence[int]) -> int:
    """Gives "nothing to check" to those of the items that may have it, as one step. Returns their number."""
    _check_size(keys)
    token = new_token()
    with store.writing(workspace) as connection:
        holders = holds.holders(connection, keys, now())
        swept = [
            item
            for item in load_keys(workspace, connection, list(dict.fromkeys(keys)))
            if may_sweep(item, reviewer) and set(holders[item.key]) <= {reviewer}
        ]
        for item in swept:
            own = verdicts.copy_token(token, item.key)
            append(
                workspace,
                connection,
                item,
                Verdict(reviewer=reviewer, label="non-rumor", token=own, bulk=True),
            )
        steps.push(connection, reviewer, StepKind.SWEEP, token, {item.key: item.assignee for item in swept})
    return len(swept)


def assign(workspace: Workspace, reviewer: str, keys: Sequence[int], to: str | None, by: Person) -> int:
    """Reserves for somebody, or frees, those of the items that want an opinion, as one step.

    Returns the number that changed hands.
    """
    _check_size(keys)
    if to and is_team(workspace) and to not in colleagues(workspace):
        raise FactloupeError(f"{to} cannot sign in, so nothing was assigned.")
    with store.writing(workspace) as connection:
        moved = {
            item.key: item.assignee
            for item in load_keys(workspace, connection, keys)
            if item.status in WANTING_OPINIONS and item.assignee != to and to not in item.opinions
        }
        if {to, *moved.values()} - {None, reviewer}:
            require(by, Permission.ASSIGN)
        holds.assign(connection, moved, to)
        steps.push(connection, reviewer, StepKind.ASSIGNMENT, new_token(), moved)
    return len(moved)


def _check_size(keys: Sequence[int]) -> None:
    if len(keys) > MOST_AT_ONCE:
        raise FactloupeError(f"One step takes at most {MOST_AT_ONCE:,} items, copies included. Choose fewer.")
