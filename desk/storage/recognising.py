"""Finds the item that a row already is, although their ids differ.

An id that we made changes when a column is mapped anew or a picture's file is renamed. The ids that
version 0.1.0 made hashed every column too, so its items can only be found by their content.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlalchemy import Connection

from db import items
from desk.rows import MADE_ID, wording
from desk.storage import store
from desk.storage.drafts import TEXTS, Draft, pictures_conflict, same_case, same_text
from desk.workspace import Workspace

MOST_CANDIDATES = 50
"""Items with the same text that one row is compared with."""

_OLD_ID = re.compile(r".*-[0-9a-f]{16}")
_OLD_PATTERNS = (f"row-{'_' * 16}", f"%+%-{'_' * 16}")
_URL_COLUMNS = ("image_url", "claim_image_url", "document_image_url")


class Recogniser:
    """Serves one import, in which no item stands for two different rows."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._old: dict[bytes, list[str]] | None = None
        """The ids that 0.1.0 made, by their items' content, newest first."""
        self._claims: dict[str, str] = {}
        """The id of an item, by that of the row which was taken for it."""
        self._claimants: dict[str, str] = {}
        """The reverse, also for some that have the same id."""
        self._known: dict[str, Draft] = {}
        self._by_picture: defaultdict[tuple[str, str], list[str]] = defaultdict(list)

    def prepare(self, chunk: Sequence[Draft]) -> None:
        """Does what may be slow before the database is locked."""
        if self._old is None and any(draft.identity for draft in chunk):
            self._old = {}
            with store.reading(self._workspace) as connection:
                for id, text, document, columns in items.with_id_like(connection, *_OLD_PATTERNS):
                    self._old.setdefault(_old_key(text, document, columns), []).append(id)

    def load(self, connection: Connection, chunk: Sequence[Draft]) -> None:
        """Reads every item that a row of the chunk could be."""
        ids = {draft.id for draft in chunk}
        unsure = [draft for draft in chunk if draft.identity]
        for draft in unsure:
            ids.update(draft.identity.former_ids if draft.identity else (), [_spare_id(draft)])
            ids.add(self._claims.get(draft.id, draft.id))
        for key, rows in Counter(key for draft in unsure for key in self._old_keys(draft)).items():
            ids.update(self._oldest(key, rows + MOST_CANDIDATES))
        names = {name for draft in unsure for name in draft.pictures.values()}
        texts = {"", *(draft.values["text"] for draft in unsure if draft.pictures)}
        ids.update(items.having_pictures(connection, names, texts).values())
        self._known.clear()
        self._by_picture.clear()
        for stored in sorted(items.with_ids(connection, ids), key=lambda each: each.item["key"]):
            self.learn(Draft.of(stored))

    def learn(self, item: Draft) -> None:
        self._known[item.id] = item
        for name in item.pictures.values():
            self._by_picture[item.values["text"], name].append(item.id)

    def find(self, draft: Draft) -> Draft | None:
        """The item that it is, or that has its id. Without one, the draft is left with an id that is free."""
        holder = self._known.get(draft.id)
        if not (identity := draft.identity):
            return holder
        if holder and not identity.made:
            return holder
        free = not holder or (
            same_case(holder, draft) and self._claimants.get(draft.id, draft.id) == draft.id
        )
        if free and (identity.rounded or (holder and not identity.pictures)):
            self._claimants[draft.id] = draft.id
        if free and holder:
            return holder
        if (claim := self._known.get(self._claims.get(draft.id, ""))) and same_case(claim, draft):
            return claim
        shared = [
            id
            for text in {draft.values["text"], ""}
            for name in draft.pictures.values()
            for id in self._by_picture.get((text, name), ())
        ]
        old = (id for key in self._old_keys(draft) for id in self._oldest(key, MOST_CANDIDATES))
        for ids in (shared, identity.former_ids, old):
            if found := self._likest(draft, ids):
                self._claims[draft.id] = found.id
                self._claimants[found.id] = draft.id
                return found
        if holder:  # Every phone has an IMG_0001.
            draft.values["id"] = _spare_id(draft)
            return self._known.get(draft.id)
        return None

    def _old_keys(self, draft: Draft) -> set[bytes]:
        """With and without each part whose column may not have been mapped."""
        if not self._old:
            return set()
        text, document = (draft.values[name] for name in TEXTS)
        keys = {_old_key(text, document, columns) for columns in (draft.columns, {})}
        keys |= {_old_key("", document, draft.columns), _old_key(text, "", draft.columns)}
        return keys - {_old_key("", "", {})}

    def _oldest(self, key: bytes, count: int) -> Iterator[str]:
        ids = (self._old or {}).get(key, [])
        while ids and ids[-1] in self._claimants:
            ids.pop()
        return islice((id for id in reversed(ids) if id not in self._claimants), count)

    def _likest(self, draft: Draft, ids: Iterable[str]) -> Draft | None:
        known = filter(None, map(self._known.get, ids))
        free = (item for item in known if item.id not in self._claimants or _is_renamed(item, draft))
        same = (item for item in islice(free, MOST_CANDIDATES) if _was_this_row(item, draft))
        return max(same, key=lambda item: len(item.columns.items() & draft.columns.items()), default=None)


def _was_this_row(item: Draft, draft: Draft) -> bool:
    """Whatever only one of them has as a field, the other must have among its columns."""
    if not draft.identity or item.is_post != draft.is_post or pictures_conflict(item, draft):
        return False
    parts = [(_given_id(item.id), _given_id(draft.id)), *((item.values[n], draft.values[n]) for n in TEXTS)]
    for stored, read in parts:
        mapped_now = not stored.strip() and item.has_in_columns({read, *draft.identity.files})
        if not (
            same_text(stored, read) or mapped_now or (not read.strip() and draft.has_in_columns({stored}))
        ):
            return False
    named = draft.identity.pictures
    if item.named_pictures == named or item.has_in_columns(draft.identity.files):
        return True
    # Of the pictures that an item lacked, 0.1.0 kept no trace but their URLs.
    same_urls = all(item.columns.get(name) == draft.columns.get(name) for name in _URL_COLUMNS)
    return bool(_OLD_ID.fullmatch(item.id)) and item.named_pictures < named and same_urls


def _is_renamed(item: Draft, draft: Draft) -> bool:
    """Whether it has the same pictures, so that the row can only be a repeat."""
    whole = bool(draft.identity and draft.pictures and len(draft.pictures) == draft.identity.pictures)
    return whole and item.pictures == draft.pictures and not _given_id(draft.id)


def _given_id(id: str) -> str:
    """What the file had for an id."""
    return made["rounded"] or "" if (made := MADE_ID.fullmatch(id)) else id


def _spare_id(draft: Draft) -> str:
    """For a row whose id is that of other files with the same names."""
    content = _digest(draft.id, draft.values["document"], *draft.pictures.values())
    return f"{draft.id.rpartition('-')[0]}-{content.hex()[:20]}"


def _old_key(text: str, document: str, columns: dict[str, str]) -> bytes:
    return _digest(wording(text), wording(document), *(columns.get(name, "") for name in _URL_COLUMNS))


def _digest(*parts: str) -> bytes:
    return hashlib.sha256("\0".join(parts).encode()).digest()[:12]
