"""Finds verdicts, and says what became of each."""

from enum import StrEnum

from db import history
from db.history import HistoryQuery
from desk.records import Item, Verdict
from desk.states import Status
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace


class Fate(StrEnum):
    STANDS = "stands"
    AWAITING = "awaits another"
    DISPUTED = "disputed"
    REPLACED = "replaced"
    """By a later verdict of the same reviewer, or a later adjudication."""
    OVERRULED = "overruled"
    """By an adjudication that says otherwise."""
    UPHELD = "upheld"
    UNDONE = "undone"


def fate_of(item: Item, verdict: Verdict) -> Fate:
    if verdict.withdrawn_at:
        return Fate.UNDONE
    if verdict in item.deciding:
        return {Status.DONE: Fate.STANDS, Status.DISPUTED: Fate.DISPUTED}.get(item.status, Fate.AWAITING)
    if (ruling := item.adjudication) and verdict in item.opinions.values():
        return Fate.UPHELD if verdict.agrees_with(ruling) else Fate.OVERRULED
    return Fate.REPLACED


def find_verdicts(
    workspace: Workspace, query: HistoryQuery, viewer: str | None, limit: int, offset: int = 0
) -> list[tuple[Item, Verdict]]:
    """Newest first, without those that blind review hides from the viewer."""
    with store.reading(workspace) as connection:
        found = history.newest(connection, query, viewer, limit, offset)
        owners = load_keys(workspace, connection, list({key for key, _ in found}))
    by_token = {verdict.token: (item, verdict) for item in owners for verdict in item.verdicts}
    return [by_token[token] for _, token in found]


def ratings_given(workspace: Workspace) -> list[str]:
    """With those that the scale no longer has."""
    with store.reading(workspace) as connection:
        return list(history.ratings(connection))
