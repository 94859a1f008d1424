"""Keeps each item's vector, and which items wait for one."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlalchemy import Connection, Row, bindparam, func, select

from db import stamps
from db.tables import item_vectors, items

_WAITING = item_vectors.c.stamp.is_(None)
_ENCODED = item_vectors.c.content.is_not(None)


def queue_after(connection: Connection, key: int) -> None:
    """Queues the items that came after this one."""
    connection.execute(
        item_vectors.insert().from_select(["item"], select(items.c.key).where(items.c.key > key))
    )


def queue_again(connection: Connection, key: int) -> None:
    """Queues an item whose words have changed. Its old vector serves meanwhile."""
    connection.execute(item_vectors.update().where(item_vectors.c.item == key).values(stamp=None))


def discard_all(connection: Connection) -> None:
    connection.execute(item_vectors.update().values(stamp=None, language=None, content=None))


def count(connection: Connection, *, only_waiting: bool) -> int:
    counted = select(func.count()).select_from(item_vectors)
    return connection.scalar(counted.where(_WAITING) if only_waiting else counted) or 0


def waiting(connection: Connection, limit: int) -> Sequence[int]:
    return connection.scalars(select(item_vectors.c.item).where(_WAITING).limit(limit)).all()


def put(connection: Connection, encoded: Mapping[int, tuple[str, bytes]]) -> None:
    """Stores languages and vectors by their items' keys."""
    if encoded:
        rows = zip(encoded.items(), stamps.take(connection, len(encoded)), strict=True)
        connection.execute(
            item_vectors.update().where(item_vectors.c.item == bindparam("which")),
            [
                {"which": key, "language": language, "content": content, "stamp": stamp}
                for (key, (language, content)), stamp in rows
            ],
        )


def of_items(connection: Connection, keys: Collection[int]) -> dict[int, tuple[str, bytes]]:
    """The language and the vector of each that has them."""
    found = select(item_vectors).where(item_vectors.c.item.in_(list(keys)), _ENCODED)
    return {row.item: (row.language, row.content) for row in connection.execute(found)}


def last_stamp(connection: Connection) -> int:
    return connection.scalar(select(func.max(item_vectors.c.stamp))) or 0


def after(connection: Connection, stamp: int) -> Iterator[Sequence[Row[int, bytes]]]:
    """Pages of the key and the vector of each item encoded after the stamp. With 0, of all that have one."""
    newer = item_vectors.c.stamp > stamp if stamp else _ENCODED
    query = select(item_vectors.c.item, item_vectors.c.content).where(newer)
    return connection.execute(query.execution_options(yield_per=5000)).partitions()
