"""Keeps the priorities of unfinished posts in step with the library and with the desk's own ratings."""

from collections.abc import Sequence
from functools import partial

from db import items, rematches
from desk.records import Item
from desk.scoring.consulting import Enquiry, earlier_checks, raised_by
from desk.states import Status
from desk.storage import store
from desk.storage.ledger import revise_analysis
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.cases import Post
from engine.retrieval.records import Match

BATCH = 8
MOST_PARAPHRASES = 100
"""A new rating is passed on to so many posts that say the same. Others get it when they are next scored."""


def has_rematches(workspace: Workspace) -> bool:
    with store.reading(workspace) as connection:
        return bool(rematches.first(connection, 1))


def rematch_some(workspace: Workspace) -> int:
    """Looks up the earlier checks of the next few posts again. Returns how many items it took."""
    with store.reading(workspace) as connection:
        taken = load_keys(workspace, connection, rematches.first(connection, BATCH))
    affected = {key for item in taken if _was_rated(item) for key in _paraphrases(workspace, item)}
    posts = {
        item.key: Enquiry(item.case, item.analysis, item.id)
        for item in taken
        if isinstance(item.case, Post) and item.analysis and item.status != Status.DONE
    }
    found = dict(zip(posts, earlier_checks(workspace, list(posts.values())), strict=True))
    with store.writing(workspace) as connection:
        for item in load_keys(workspace, connection, list(found)):
            revise_analysis(connection, item, partial(raised_by, matches=found[item.key]))
            if (check := _in_short(found[item.key])) != item.earlier_check:
                items.change(connection, item.key, earlier_check=check)
        # One whose verdicts changed meanwhile stays. No rated one is added, or two would take turns.
        current = load_keys(workspace, connection, [item.key for item in taken])
        before = {item.key: item.verdicts for item in taken}
        rematches.remove(connection, [item.key for item in current if item.verdicts == before[item.key]])
        others = load_keys(workspace, connection, list(affected))
        rematches.add(connection, [item.key for item in others if not _was_rated(item)])
    return len(taken)


def _in_short(matches: Sequence[Match]) -> str | None:
    """Who rated the same claim, and how. It quotes no claim, which may be an item that is later erased."""
    for match in matches:
        if match.same_claim:
            said = f"{match.publisher or 'Checked'}: {match.rating or 'no rating'}"[:100]
            return said + " (the post differs)" * bool(match.differences)
    return None


def _was_rated(item: Item) -> bool:
    return any(verdict.rating for verdict in item.verdicts)


def _paraphrases(workspace: Workspace, item: Item) -> list[int]:
    from desk.library.indexing import query_of
    from desk.library.search import find_paraphrases

    return [key for key, _ in find_paraphrases(workspace, query_of(item), item.id, MOST_PARAPHRASES)]
