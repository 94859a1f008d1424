"""Adds rows to the workspace, in chunks that each commit whole, so that an import can be run again."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from more_itertools import constrained_batches
from sqlalchemy import Connection

from db import items, matching
from desk.records import History, now, storable
from desk.rows import Rejected, Row
from desk.storage import store
from desk.storage.ledger import merge_history
from desk.storage.loading import as_item
from desk.storage.pictures import drop_unused, keep_picture
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import PictureError

CHUNK_ROWS = 5000
CHUNK_CHARACTERS = 8_000_000
MAX_ID = 600

_CONTENT = ("kind", "text", "document")
_DETAILS = ("label", "text_label", "image_label", "extra")
_NO_HISTORY = History()


@dataclass
class Added:
    new: int = 0
    present: int = 0
    """Rows that were there already."""
    verdicts: int = 0
    """Verdicts that came with the rows, and were not there already."""
    rejected: list[Rejected] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    """By row number. The rows' own warnings are not repeated here."""


class _Draft(NamedTuple):
    number: int
    values: items.Values
    pictures: dict[int, str]
    history: History


def add_rows(
    workspace: Workspace,
    rows: Iterable[Row],
    batch: str,
    with_each_chunk: Callable[[Connection, Added], None] = lambda connection, added: None,
) -> Added:
    """What `with_each_chunk` writes is committed with the chunk, or not at all."""
    added, batch = Added(), storable(batch).strip()[:200] or "Unnamed"
    # Each row's pictures are stored as it passes, while its reader still has them.
    drafts = (draft for row in rows if (draft := _draft(workspace, row, batch, added)))
    chunks = constrained_batches(
        drafts,
        CHUNK_CHARACTERS,
        CHUNK_ROWS,
        strict=False,
        get_len=lambda draft: len(draft.values["text"]) + len(draft.values["document"]),
    )
    refused_pictures: set[str] = set()
    for chunk in chunks:
        with store.writing(workspace) as connection:
            refused = _add_chunk(workspace, connection, chunk, added)
            with_each_chunk(connection, added)
        refused_pictures.update(name for draft in refused for name in draft.pictures.values())
    drop_unused(workspace, refused_pictures)
    return added


def _draft(workspace: Workspace, row: Row, batch: str, added: Added) -> _Draft | None:
    if len(row.id) > MAX_ID:
        added.rejected.append(Rejected(row.number, f"The id is longer than {MAX_ID} characters."))
        return None
    case, history = row.case, row.history or _NO_HISTORY
    text, document = case.text, case.texts.get("document", "")
    sides = case.picture, case.pictures.get("document_image")
    pictures = {}
    for position, picture in enumerate((*sides, *case.more_images)):
        try:
            if picture is not None:
                pictures[position] = keep_picture(workspace, picture)
        except PictureError as error:
            added.warnings.append((row.number, f"{error} The row was imported without it."))
    given = history.given or row
    values = {
        "id": storable(row.id),
        "batch": history.batch or batch,
        "added_at": history.added_at or now(),
        "parent": history.parent,
        "kind": case.task,
        "text": storable(text),
        "document": storable(document),
        "label": given.label,
        "text_label": given.text_label,
        "image_label": given.image_label,
        "extra": row.columns,
        "missing_images": case.missing_images if isinstance(case, Post) else 0,
    }
    if (values["text"], values["document"]) != (text, document):
        added.warnings.append((row.number, "Broken characters in the text were replaced by \ufffd."))
    return _Draft(row.number, values, pictures, history)


def _add_chunk(
    workspace: Workspace, connection: Connection, chunk: tuple[_Draft, ...], added: Added
) -> list[_Draft]:
    """Returns the drafts that it refused."""
    known = {
        stored.item["id"]: _Draft(
            0, dict(stored.item), {p["position"]: p["name"] for p in stored.pictures}, _NO_HISTORY
        )
        for stored in items.with_ids(connection, {draft.values["id"] for draft in chunk})
    }
    new, refused, histories = [], [], []
    for draft in chunk:
        first = known.setdefault(draft.values["id"], draft)
        if first is draft:
            new.append(draft)
        elif _same_case(first, draft) and _complete(connection, first, draft, added):
            added.present += 1
            if draft.history is _NO_HISTORY and any(first.values[n] != draft.values[n] for n in _DETAILS):
                warning = "It is present already with other labels or columns. The stored ones were kept."
                added.warnings.append((draft.number, warning))
        else:
            cause = (
                f"The id {first.values['id']} is taken by other content, in batch {first.values['batch']}."
            )
            added.rejected.append(Rejected(draft.number, f"{cause} Give this row another id to add it."))
            refused.append(draft)
            continue
        if draft.history is not _NO_HISTORY:
            histories.append(draft)
    items.add(connection, [draft.values for draft in new], [draft.pictures for draft in new])
    added.new += len(new)
    owners = {
        each.item["id"]: each for each in items.with_ids(connection, [d.values["id"] for d in histories])
    }
    for draft in histories:
        added.verdicts += merge_history(
            workspace, connection, as_item(workspace, owners[draft.values["id"]]), draft.history
        )
    return refused


def _same_case(stored: _Draft, draft: _Draft) -> bool:
    """Either may lack pictures that the other has, as a row does that comes back from another tool."""
    same_text = all(stored.values[name] == draft.values[name] for name in _CONTENT)
    return same_text and all(
        stored.pictures.get(place, name) == name for place, name in draft.pictures.items()
    )


def _complete(connection: Connection, stored: _Draft, draft: _Draft, added: Added) -> bool:
    """Gives an item the pictures that it came without, unless somebody has judged it without them."""
    if not (
        missing := {place: name for place, name in draft.pictures.items() if place not in stored.pictures}
    ):
        return True
    for each in items.with_ids(connection, [draft.values["id"]]):
        if each.verdicts:
            return False
        items.add_pictures(connection, each.item["key"], missing, draft.values["missing_images"])
        matching.forget(connection, each.item["key"])
    stored.pictures.update(missing)
    added.warnings.append((draft.number, "It was present without its picture, which has been added."))
    return True
