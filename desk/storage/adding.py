"""Adds rows to the workspace, in chunks that each commit whole, so that an import can be run again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from db import items
from desk.records import History, now, storable
from desk.rows import IdTaken, Rejected, Row
from desk.storage import store
from desk.storage.completing import complete, lacking, mend
from desk.storage.drafts import TEXTS, Draft, same_case
from desk.storage.ledger import merge_history
from desk.storage.loading import as_item
from desk.storage.pictures import PictureChanges, changing_pictures
from desk.storage.recognising import Recogniser
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import PictureError

CHUNK_ROWS = 5000
CHUNK_CHARACTERS = 8_000_000
CHUNK_PICTURES = 1000
MAX_ID = 600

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


def add_rows(
    workspace: Workspace,
    rows: Iterable[Row],
    batch: str,
    with_each_chunk: Callable[[Connection, Added], None] = lambda connection, added: None,
) -> Added:
    """What `with_each_chunk` writes is committed with the chunk, or not at all."""
    added, batch, known = Added(), storable(batch).strip()[:200] or "Unnamed", Recogniser(workspace)
    with changing_pictures(workspace) as pictures:
        # Each row's pictures are staged as it passes, while its reader still has them.
        for chunk in _chunks(draft for row in rows if (draft := _draft(pictures, row, batch, added))):
            known.prepare(chunk)
            with store.writing(workspace) as connection:
                mended = mend(connection, pictures.admit())
                _add_chunk(workspace, connection, chunk, known, added)
                added.warnings += [
                    (draft.number, "Its stored picture was missing or damaged, and has been mended.")
                    for draft in chunk
                    if draft.id in mended
                ]
                with_each_chunk(connection, added)
    return added


def _chunks(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    """Reads no draft ahead, since a chunk takes all the pictures that are staged."""
    chunk, characters, pictures = [], 0, 0
    for draft in drafts:
        chunk.append(draft)
        characters += sum(len(draft.values[name]) for name in TEXTS)
        pictures += len(draft.pictures)
        if len(chunk) >= CHUNK_ROWS or characters >= CHUNK_CHARACTERS or pictures >= CHUNK_PICTURES:
            yield chunk
            chunk, characters, pictures = [], 0, 0
    if chunk:
        yield chunk


def _draft(changes: PictureChanges, row: Row, batch: str, added: Added) -> Draft | None:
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
                pictures[position] = changes.stage(picture)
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
    return Draft(values, pictures, row.number, row.identity, row.history)


def _add_chunk(
    workspace: Workspace, connection: Connection, chunk: Sequence[Draft], known: Recogniser, added: Added
) -> None:
    known.load(connection, chunk)
    new, histories = [], []
    for draft in chunk:
        if (item := known.find(draft)) is None:
            known.learn(draft)
            new.append(draft)
        elif refusal := _refusal(item, draft):
            added.rejected.append(refusal)
            continue
        else:
            added.present += 1
            added.warnings += [(draft.number, warning) for warning in complete(connection, item, draft)]
            draft.values["id"] = item.id
        if draft.history:
            histories.append((draft.id, draft.history))
    items.add(connection, [draft.values for draft in new], [draft.pictures for draft in new])
    added.new += len(new)
    owners = {each.item["id"]: each for each in items.with_ids(connection, {id for id, _ in histories})}
    for id, history in histories:
        added.verdicts += merge_history(workspace, connection, as_item(workspace, owners[id]), history)


def _refusal(item: Draft, draft: Draft) -> Rejected | None:
    advice = "Give this row another id to add it."
    if item.id != draft.id:
        return None
    if not same_case(item, draft):
        cause = f"The id {item.id} is taken by other content, in batch {item.values['batch']}."
        return IdTaken(draft.number, f"{cause} {advice}")
    if item.judged and (parts := lacking(item, draft)) and not (draft.identity and draft.identity.made):
        return Rejected(
            draft.number, f"The item {item.id} was judged without its {' and '.join(parts)}. {advice}"
        )
    return None
