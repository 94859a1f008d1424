"""Decides which entry a fact-check or a document is, and brings that entry up to date."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from db import library, stamps
from db.items import Values
from db.states import EntryKind
from desk.records import storable
from engine.retrieval.passages import cut_passages
from engine.retrieval.records import Document, FactCheck

_DETAILS = ("id", "title", "subtitle", "url", "rating", "date", "publisher")


@dataclass
class EntriesAdded:
    new: int = 0
    updated: int = 0
    unchanged: int = 0

    @property
    def total(self) -> int:
        return self.new + self.updated + self.unchanged


class EntryDraft(NamedTuple):
    kind: EntryKind
    known_by: int
    link: int
    details: dict[str, str]
    text: str
    """The claim, or the whole document."""


def as_draft(entry: FactCheck | Document, source: str) -> EntryDraft | None:
    """None if it has no words. An id counts within its publisher, or for want of one within its source."""
    details = {name: storable(vars(entry).get(name, "")).strip() for name in _DETAILS}
    text = storable(entry.claim if isinstance(entry, FactCheck) else entry.text).strip()
    publisher = details["publisher"].casefold()
    if isinstance(entry, FactCheck):
        kind, link = EntryKind.CHECK, _digest("check", details["url"] or publisher, text)
    else:
        kind, link = EntryKind.DOCUMENT, _digest("document", text)
    known_by = _digest(kind, publisher, "" if publisher else source, details["id"]) if details["id"] else link
    return EntryDraft(kind, known_by, link, details, text) if text else None


def merge_drafts(
    connection: Connection, source: str, drafts: Sequence[EntryDraft], added: EntriesAdded
) -> None:
    """Adds the drafts that are new, updates the others, and counts both in `added`."""
    known = _Known(connection, drafts)
    before = {stamp: dict(row) for stamp, row in known.rows.items()}
    unused, texts = iter(stamps.take(connection, len(drafts))), {}
    for draft in drafts:
        old = known.find(draft)
        row = _merged(old or {"stamp": next(unused)}, draft)
        added.new += old is None
        added.updated += old not in (None, row)
        added.unchanged += old == row
        known.put(row)
        texts[row["stamp"]] = draft.text

    rows = [known.rows[stamp] for stamp in texts]
    new = [row for row in rows if row["stamp"] not in before]
    changed = [row for row in rows if before.get(row["stamp"], row) != row]
    reworded = [row for row in changed if before[row["stamp"]]["wording"] != row["wording"]]
    library.change_entries(connection, changed)
    library.add_entries(connection, new)
    library.remove_texts(connection, [row["stamp"] for row in reworded])
    library.add_texts(
        connection, [each for row in reworded + new for each in _texts(row, texts[row["stamp"]])]
    )
    library.hold(connection, source, {row["stamp"]: row["kind"] for row in rows})


class _Known:
    """The entries that a chunk's drafts may turn out to be."""

    def __init__(self, connection: Connection, drafts: Sequence[EntryDraft]) -> None:
        self.rows: dict[int, Values] = {}
        self._by_name: dict[int, int] = {}
        self._by_link: dict[int, list[int]] = defaultdict(list)
        for column in ("known_by", "link"):
            for row in library.entries_with(connection, column, {getattr(each, column) for each in drafts}):
                self.put(dict(row))

    def put(self, row: Values) -> None:
        self.rows[row["stamp"]] = row
        self._by_name[row["known_by"]] = row["stamp"]
        self._by_link[row["link"]].append(row["stamp"])

    def find(self, draft: EntryDraft) -> Values | None:
        """The entry of that id, or else one with the same link and text that no other id sets apart."""
        named = self.rows.get(self._by_name.get(draft.known_by, 0))
        if named and named["known_by"] == draft.known_by:
            return named
        if draft.kind == EntryKind.DOCUMENT and draft.details["id"]:
            return None  # Two sources may each have a report.pdf, and each may change its own.
        alike = (self.rows[stamp] for stamp in self._by_link.get(draft.link, ()))
        id = draft.details["id"]
        return next(
            (row for row in alike if row["link"] == draft.link and (not id or row["id"] in ("", id))), None
        )


def _merged(old: Values, draft: EntryDraft) -> Values:
    """A blank field leaves what is known, so that a poorer source takes nothing from a richer one."""
    details = {name: value or old.get(name, "") for name, value in draft.details.items()}
    return details | {
        "stamp": old["stamp"],
        "kind": draft.kind,
        "known_by": old["known_by"] if old.get("id") else draft.known_by,
        "link": old["link"] if old.get("url") and _lacks_link(draft) else draft.link,
        "wording": _digest(draft.text, details["title"], details["subtitle"]),
    }


def _lacks_link(draft: EntryDraft) -> bool:
    return draft.kind == EntryKind.CHECK and not draft.details["url"]


def _texts(row: Values, text: str) -> list[Values]:
    pieces = [text] if row["kind"] == EntryKind.CHECK else cut_passages(text)
    return [{"entry": row["stamp"], "kind": row["kind"], "text": piece} for piece in pieces]


def _digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest(), signed=True)
