"""Removes an item for good."""

import hashlib
import shutil

from db import items, rematches
from desk.storage import store
from desk.storage.ledger import recount_copies
from desk.storage.leftovers import clear_scratch
from desk.storage.loading import NoSuchItemError
from desk.storage.pictures import changing_pictures
from desk.workspace import Workspace

_UNFINISHED = "erasing-"


def erase_item(workspace: Workspace, id: str) -> int:
    """With its verdicts, analyses, corrections, fingerprints and the pairs made from it.

    Its pictures go unless another item has them too. Returns the number of items erased, which is 0 if it
    only finished an erasure that had failed. It returns only once the text is overwritten.
    """
    clear_scratch(store.require(workspace))
    unfinished = workspace.scratch / f"{_UNFINISHED}{hashlib.sha256(ascii(id).encode()).hexdigest()}"
    with changing_pictures(workspace) as changes, store.writing(workspace) as connection:
        doomed = items.with_ids(connection, [id, *items.derived_ids(connection, id)])
        if not doomed and not unfinished.exists():
            raise NoSuchItemError(id)
        workspace.make(workspace.scratch)
        unfinished.touch(0o600)
        changes.unsettle({picture["name"] for stored in doomed for picture in stored.pictures})
        for stored in doomed:
            items.erase(connection, stored)
            if group := stored.item["copy_group"]:
                recount_copies(workspace, connection, group)
            if any(verdict["rating"] for verdict in stored.verdicts):  # It may have raised other posts.
                rematches.add_unfinished_posts(connection)
    for folder in (workspace.reports, workspace.uploads):  # Any of them may hold its row.
        shutil.rmtree(folder, ignore_errors=True)
    with store.faults_explained():
        if not store.database(store.location(workspace)).clear_log():
            raise store.StorageError(
                "The item has left the desk, but its text is not yet overwritten in factloupe.db, because "
                "another program is reading that file, as a backup does. When it has ended, "
                f"run `factloupe erase` again with the id {id}."
            )
        unfinished.unlink(missing_ok=True)
    return len(doomed)


def unfinished_erasures(workspace: Workspace) -> int:
    return len(list(workspace.scratch.glob(f"{_UNFINISHED}*")))
