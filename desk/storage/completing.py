"""Gives an item what it came without, when its row is imported again. Nothing that it has is overwritten."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection

from db import items, matching
from desk.states import Scoring
from desk.storage.drafts import TEXTS, Draft, all_pictures, is_part

_LABELS = ("label", "text_label", "image_label")


def lacking(item: Draft, draft: Draft) -> list[str]:
    """The parts of the case that only the draft has."""
    texts = [name for name in TEXTS if not is_part(draft.values[name], item.values[name])]
    return texts + ["picture"] * (all_pictures(item, draft) != item.pictures)


def complete(connection: Connection, item: Draft, draft: Draft) -> Iterator[str]:
    """Yields what the user should know. `item` may be a row of the same chunk, that is not stored yet."""
    parts = lacking(item, draft)
    if parts and item.judged:
        yield f"It is present, and was judged without its {' and '.join(parts)}. So that was not added."
        parts = []
    changes = {name: draft.values[name] for name in TEXTS if name in parts}
    pictures = all_pictures(item, draft) if "picture" in parts else item.pictures
    if item.is_post and not item.judged:
        missing = max(max(item.named_pictures, draft.named_pictures) - len(pictures), 0)
        changes |= {"missing_images": missing} if missing != item.values["missing_images"] else {}
    rescore = bool(parts or changes)

    if not draft.history:
        labels = {name: draft.values[name] for name in _LABELS if draft.values[name]}
        if any(item.values[name] not in (None, label) for name, label in labels.items()) or any(
            item.columns.get(name, value) != value for name, value in draft.columns.items()
        ):
            yield "It is present already with other labels or columns. The stored ones were kept."
        if labels := {name: label for name, label in labels.items() if not item.values[name]}:
            parts.append("label")
        texts = {(item.values | changes)[name] for name in TEXTS}
        both = item.columns | draft.columns | item.columns
        columns = {name: value for name, value in both.items() if value not in texts or name in draft.columns}
        changes |= labels | ({"extra": columns} if columns != item.columns else {})

    if key := item.values.get("key"):
        _store(connection, key, changes, pictures if pictures != item.pictures else None, rescore=rescore)
    item.values |= changes
    item.pictures = pictures
    if parts:
        yield f"It was present without its {' and '.join(parts)}, which has been added."


def _store(
    connection: Connection, key: int, changes: items.Values, pictures: dict[int, str] | None, *, rescore: bool
) -> None:
    if changes:
        items.change(connection, key, **changes)
    if not changes.keys().isdisjoint(TEXTS):
        items.index_again(connection, key)
    if pictures:
        items.set_pictures(connection, key, pictures)
    if rescore:
        items.score_afresh(connection, key)
        matching.forget(connection, key)


def mend(connection: Connection, names: Collection[str]) -> set[str]:
    """Has the items that own these pictures scored and matched again, and returns their ids."""
    owners = items.having_pictures(connection, names)
    for key in owners:
        items.change(connection, key, scoring=Scoring.WAITING, problem=None)
        matching.forget(connection, key)
    return set(owners.values())
