"""Writes and reads the library's sources, entries and texts."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import Connection, RowMapping, bindparam, select

from db import stamps
from db.connection import upsert
from db.items import Values
from db.states import EntryKind
from db.tables import library_entries as entries
from db.tables import library_holdings as holdings
from db.tables import library_sources as sources
from db.tables import library_texts as texts

TEXTS_CHANGED = "library texts changed"
TEXTS_REMOVED = "library texts removed"

TEXTS = select(
    texts.c.stamp,
    texts.c.entry,
    texts.c.kind,
    texts.c.text,
    *entries.c["id", "title", "subtitle", "url", "rating", "date", "publisher"],
).join(entries)
"""Each text with what its entry says."""


def all_sources(connection: Connection) -> Sequence[RowMapping]:
    return connection.execute(select(sources).order_by(sources.c.name)).mappings().all()


def put_source(connection: Connection, name: str, origin: str, at: datetime) -> None:
    values = {"origin": origin, "added_at": at}
    replace = upsert(connection, sources).on_conflict_do_update(index_elements=["name"], set_=values)
    connection.execute(replace, {"name": name} | values)


def holds_any(connection: Connection, kind: EntryKind) -> bool:
    return connection.scalar(select(texts.c.stamp).where(texts.c.kind == kind).limit(1)) is not None


def entries_with(connection: Connection, column: str, digests: Collection[int]) -> Sequence[RowMapping]:
    """The entries with one of these digests, oldest first."""
    found = select(entries).where(entries.c[column].in_(list(digests))).order_by(entries.c.stamp)
    return connection.execute(found).mappings().all()


def add_entries(connection: Connection, rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(entries.insert(), rows)


def change_entries(connection: Connection, rows: Sequence[Values]) -> None:
    if rows:
        change = entries.update().where(entries.c.stamp == bindparam("which"))
        connection.execute(
            change, [{"which" if name == "stamp" else name: row[name] for name in row} for row in rows]
        )


def add_texts(connection: Connection, rows: Sequence[Values]) -> None:
    if rows:
        stamped = zip(rows, stamps.take(connection, len(rows)), strict=True)
        connection.execute(texts.insert(), [row | {"stamp": stamp} for row, stamp in stamped])
        stamps.mark(connection, TEXTS_CHANGED)


def remove_texts(connection: Connection, owners: Collection[int]) -> None:
    """Removes the texts of these entries, and their vectors."""
    if owners:
        connection.execute(texts.delete().where(texts.c.entry.in_(list(owners))))
        _mark_removal(connection)


def hold(connection: Connection, source: str, kinds: dict[int, EntryKind]) -> None:
    """Records that the source brought these entries, and counts those that are new to it."""
    held = select(holdings.c.entry).where(holdings.c.source == source, holdings.c.entry.in_(list(kinds)))
    if new := sorted(kinds.keys() - set(connection.scalars(held))):
        connection.execute(holdings.insert(), [{"source": source, "entry": entry} for entry in new])
        _count(connection, source, [kinds[entry] for entry in new], +1)


def release_some(connection: Connection, source: str, limit: int) -> bool:
    """Takes entries from the source, and removes those that no other holds. With none left, the source goes.

    Returns whether there is more to do.
    """
    some = select(entries.c.stamp, entries.c.kind).join(holdings).where(holdings.c.source == source)
    kinds = {row.stamp: row.kind for row in connection.execute(some.limit(limit))}
    if not kinds:
        connection.execute(sources.delete().where(sources.c.name == source))
        return False
    connection.execute(
        holdings.delete().where(holdings.c.source == source, holdings.c.entry.in_(list(kinds)))
    )
    still_held = select(holdings).where(holdings.c.entry == entries.c.stamp).exists()
    connection.execute(entries.delete().where(entries.c.stamp.in_(list(kinds)), ~still_held))
    _count(connection, source, list(kinds.values()), -1)
    _mark_removal(connection)
    return True


def text_stamps(connection: Connection, kind: EntryKind) -> Sequence[int]:
    return connection.scalars(select(texts.c.stamp).where(texts.c.kind == kind)).all()


def texts_with(connection: Connection, wanted: Collection[int]) -> Sequence[RowMapping]:
    """The texts with these stamps, oldest first."""
    found = TEXTS.where(texts.c.stamp.in_(list(wanted))).order_by(texts.c.stamp)
    return connection.execute(found).mappings().all()


def _count(connection: Connection, source: str, kinds: list[EntryKind], sign: int) -> None:
    counts = {
        "checks": sources.c.checks + sign * kinds.count(EntryKind.CHECK),
        "documents": sources.c.documents + sign * kinds.count(EntryKind.DOCUMENT),
    }
    connection.execute(sources.update().where(sources.c.name == source).values(counts))


def _mark_removal(connection: Connection) -> None:
    for event in (TEXTS_CHANGED, TEXTS_REMOVED):
        stamps.mark(connection, event)
