"""Cases that are pasted or uploaded one at a time, and the items that they are or become."""

import hashlib
from pathlib import Path

from db import casework, matching
from desk.records import Item
from desk.review.queue import Filters, list_items
from desk.rows import Row
from desk.states import Status
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.ledger import correct
from desk.storage.loading import find_item, load, load_keys
from desk.workspace import Workspace
from engine.cases import Case, Post
from engine.errors import FactloupeError
from engine.pictures import picture_digest

CHECKED = "Checked"
"""Their batch."""
PREFIX = "check-"
COMPARED = 50


def checked_id(case: Case) -> str:
    """The same for the same content, so that checking it again adds to one history."""
    content = ascii(
        [*case.texts.values(), *(each and picture_digest(each) for each in case.pictures.values())]
    )
    return PREFIX + hashlib.sha256(content.encode()).hexdigest()[:12]


def stored_as(workspace: Workspace, case: Case) -> Item | None:
    """The item that the case was stored as, or else a judged one of any batch with the very same content."""
    if not store.exists(workspace):
        return None
    if item := find_item(workspace, checked_id(case)):
        return item
    content = _content(case)
    if case.picture:
        with store.reading(workspace) as connection:
            keys = matching.judged_with_picture(connection, picture_digest(case.picture), COMPARED)
            alike = load_keys(workspace, connection, keys)
    else:
        judged = Status.SECOND, Status.DISPUTED, Status.DONE
        words = " ".join(case.text.split()[:50])[:2000]
        alike = (
            list_items(workspace, Filters(statuses=judged, search=words, order="age"), COMPARED)
            if words
            else []
        )
    return next((item for item in alike if _content(item.case) == content), None)


def store_checked(workspace: Workspace, case: Case, reviewer: str) -> str:
    """Stores a case with its corrected entities, unless it is stored already. Returns its id."""
    if rejected := add_rows(workspace, [Row(1, id := checked_id(case), case)], CHECKED).rejected:
        raise FactloupeError(rejected[0].cause)
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        casework.tie_drafts(connection, id, item.key)
        if (
            isinstance(case, Post)
            and isinstance(item.case, Post)
            and case.entities not in (None, item.case.entities)
        ):
            correct(connection, item, reviewer, case.entities or ())
    return id


def _content(case: Case) -> list[object]:
    """Without differences of white space. A stored picture is named for its digest, and need not be read."""
    pictures = [
        each.stem if isinstance(each, Path) and len(each.stem) == 64 else each and picture_digest(each)
        for each in case.pictures.values()
    ]
    return [*(text.split() for text in case.texts.values()), *pictures]
