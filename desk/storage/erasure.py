"""Removes an item for good."""

import shutil

from db import items, rematches
from desk.storage import store
from desk.storage.ledger import recount_copies
from desk.storage.loading import NoSuchItemError
from desk.storage.pictures import drop_unused
from desk.workspace import Workspace


def erase_item(workspace: Workspace, id: str) -> int:
    """With its verdicts, analyses, corrections, fingerprints and the pairs made from it.

    Its pictures go unless another item has them too. Returns the number of items erased.
    """
    with store.writing(workspace) as connection:
        doomed = items.with_ids(connection, [id, *items.derived_ids(connection, id)])
        if not doomed:
            raise NoSuchItemError(id)
        for stored in doomed:
            items.erase(connection, stored)
            if group := stored.item["copy_group"]:
                recount_copies(workspace, connection, group)
            if any(verdict["rating"] for verdict in stored.verdicts):  # It may have raised other posts.
                rematches.add_unfinished_posts(connection)
    drop_unused(workspace, {picture["name"] for stored in doomed for picture in stored.pictures})
    shutil.rmtree(workspace.reports, ignore_errors=True)  # Any of them may quote its row.
    with store.faults_explained():
        store.database(store.location(workspace)).clear_log()
    return len(doomed)
