"""Adds to an item's history inside a transaction, and keeps its place in the queue in step."""

from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import Connection

from db import casework, item_vectors, items, library, matching, rematches, tables, verdicts
from db.states import EntryKind
from desk.records import Correction, History, Item, Scored, Verdict, later_than
from desk.states import Scoring, Status
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.entities.records import Entity
from engine.khicl.records import lettering_of
from engine.predictions import PostPrediction
from engine.priority.records import MOST_COPIES


def next_moment(item: Item) -> datetime:
    """The time for a new analysis or correction, which must come after the others whatever the clock did."""
    return later_than([*(each.at for each in item.analyses), *(each.at for each in item.corrections)])


def enter_analysis(connection: Connection, key: int, scored: Scored) -> None:
    values = {"at": scored.at, "analysis": scored.analysis.model_dump(mode="json")}
    items.attach(connection, tables.analyses, key, values)
    risk, doubt = scored.analysis.risk, scored.analysis.uncertainty
    language = getattr(scored.analysis, "language", None)
    items.change(
        connection, key, risk=risk, doubt=doubt, language=language, scoring=Scoring.SCORED, problem=None
    )
    if lettering_of(scored.analysis):
        item_vectors.queue_again(connection, key)


def copies_of(connection: Connection, item: Item) -> int:
    """How many near-copies of it the desk holds, up to `MOST_COPIES`."""
    return len(matching.members(connection, item.copy_group, MOST_COPIES + 1)) - 1 if item.copy_group else 0


def revise_analysis(
    connection: Connection, item: Item, revise: Callable[[PostPrediction], PostPrediction]
) -> None:
    """Brings an unfinished post's priority up to date with the desk. A judged analysis is kept too."""
    if item.status == Status.DONE or not (item.analysis and item.analysis.kind == "post"):
        return
    if item.analysis_outdated or (revised := revise(item.analysis)) == item.analysis:
        return
    if item.verdicts:
        items.attach(
            connection,
            tables.analyses,
            item.key,
            {"at": next_moment(item), "analysis": revised.model_dump(mode="json")},
        )
    else:
        items.replace_latest_analysis(connection, item.key, revised.model_dump(mode="json"))
    items.change(connection, item.key, risk=revised.risk, doubt=revised.uncertainty)


def recount_copies(
    workspace: Workspace, connection: Connection, group: int, joined: Collection[int] = ()
) -> None:
    """Revises a group's posts after it has grown or shrunk. `joined` are those that are new to it."""
    oldest = matching.members(connection, group, MOST_COPIES + 1)
    for item in load_keys(workspace, connection, list({*oldest, *joined})):
        revise_analysis(connection, item, lambda analysis: analysis.with_copies(len(oldest) - 1))


def enter_correction(connection: Connection, key: int, correction: Correction) -> None:
    items.attach(connection, tables.corrections, key, correction.model_dump())
    items.change(connection, key, scoring=Scoring.WAITING)


def correct(connection: Connection, item: Item, reviewer: str, entities: tuple[Entity, ...]) -> None:
    enter_correction(
        connection, item.key, Correction(at=next_moment(item), reviewer=reviewer, entities=entities)
    )


def enter_verdict(connection: Connection, key: int, verdict: Verdict) -> bool:
    """Whether it was new. Follow it with `restate`."""
    new = verdicts.append(connection, key, verdict.model_dump(exclude={"withdrawn_at"}))
    if verdict.withdrawn_at:
        verdicts.withdraw(connection, verdict.token, verdict.reviewer, verdict.withdrawn_at)
    return new


def restate(workspace: Workspace, connection: Connection, key: int) -> Item:
    (item,) = load_keys(workspace, connection, [key])
    items.change(connection, key, status=item.status, opinions=len(item.opinions))
    if any(verdict.rating for verdict in item.verdicts):
        rematches.add(connection, [key])
    return item


def merge_history(workspace: Workspace, connection: Connection, item: Item, history: History) -> int:
    """Enters what the item lacks of an imported history. Returns the number of new verdicts."""
    # The latest is the one in force, so an older export must not come after what the desk has done since.
    for correction in history.corrections:
        if not item.corrections or correction.at > item.corrections[-1].at:
            enter_correction(connection, item.key, correction)
    for scored in history.analyses:
        if scored.analysis.kind == item.kind and (not item.analyses or scored.at > item.analyses[-1].at):
            enter_analysis(connection, item.key, scored)
            if library.holds_any(connection, EntryKind.CHECK):  # No export carries its earlier check.
                rematches.add(connection, [item.key])
    worded = {wording.reviewer: wording.at for wording in item.wordings}
    for wording in history.wordings:
        if wording.reviewer not in worded or wording.at > worded[wording.reviewer]:
            casework.put_wording(connection, item.key, wording.model_dump())
    changed = {source.token: source.changed_at for source in item.sources}
    for source in history.sources:
        if source.token not in changed or source.changed_at > changed[source.token]:
            casework.put_source(connection, item.key, source.model_dump())
    if history.assignee and not (item.assignee or item.verdicts):
        items.change(connection, item.key, assignee=history.assignee)
    entered = sum(enter_verdict(connection, item.key, verdict) for verdict in history.verdicts)
    if history.verdicts:
        restate(workspace, connection, item.key)
    return entered
