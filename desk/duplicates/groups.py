"""Puts each post in a group with its near-copies, whose number raises its priority."""

from collections.abc import Mapping

from sqlalchemy import Connection

from db import matching
from desk.duplicates.index import CHUNK, matching_keys
from desk.storage import store
from desk.storage.ledger import recount_copies
from desk.workspace import Workspace


def has_ungrouped(workspace: Workspace) -> bool:
    with store.reading(workspace) as connection:
        return matching.grouped(connection) < matching.reached(connection)


def group_some(workspace: Workspace) -> bool:
    """Groups the next posts that have their fingerprints. Returns whether there were any."""
    with store.reading(workspace) as connection:
        start = matching.grouped(connection)
        if (end := min(start + CHUNK, matching.reached(connection))) <= start:
            return False
        prints = matching.prints_of(connection, matching.posts_among(connection, range(start + 1, end + 1)))
        originals = {
            key: found for key, parts in prints.items() if (found := _original(connection, key, parts))
        }
    with store.writing(workspace) as connection:
        if matching.grouped(connection) == start:  # Else another server was quicker.
            for group, joined in matching.group(connection, originals, end).items():
                recount_copies(workspace, connection, group, joined)
    return True


def _original(connection: Connection, key: int, prints: Mapping[str, bytes]) -> int | None:
    """The key of an earlier post that this one copies, by its text or else by a picture."""

    def earlier_posts(keys: list[int]) -> list[int]:
        earlier = [each for each in keys if each < key]
        return list(matching.posts_among(connection, earlier)) if earlier else []

    for part, fingerprint in sorted(prints.items(), reverse=True):
        if found := next(matching_keys(connection, part.split()[0], fingerprint, earlier_posts), None):
            return found
    return None
