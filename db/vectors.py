"""Keeps the vectors of the library's texts, and the name of the encoders that made all vectors."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from sqlalchemy import Connection, Row, RowMapping, func, select

from db import item_vectors, library, settings, stamps
from db.states import EntryKind
from db.tables import library_texts as texts
from db.tables import library_vectors as vectors


def encoders(connection: Connection) -> str:
    return settings.read(connection, "vectors made by", "")


def start_over(connection: Connection, name: str) -> None:
    """Discards the vectors of texts and of items, for encoders of this name to make them again."""
    connection.execute(vectors.delete())
    item_vectors.discard_all(connection)
    stamps.mark(connection, library.TEXTS_REMOVED)
    settings.write(connection, "vectors made by", name)


def reached(connection: Connection) -> int:
    """The stamp up to which all texts have their vectors."""
    return connection.scalar(select(func.max(vectors.c.text))) or 0


def count_texts(connection: Connection, after: int) -> int:
    later = texts.c.kind.in_(list(EntryKind)), texts.c.stamp > after  # The kind lets an index answer.
    return connection.scalar(select(func.count()).where(*later)) or 0


def waiting(connection: Connection, limit: int) -> Sequence[RowMapping]:
    later = library.TEXTS.where(texts.c.stamp > reached(connection)).order_by(texts.c.stamp)
    return connection.execute(later.limit(limit)).mappings().all()


def put(connection: Connection, encoded: Mapping[int, tuple[str, bytes]]) -> None:
    """Stores the languages and vectors of the first waiting texts, if they still wait."""
    wanted = select(texts.c.stamp).where(
        texts.c.stamp.in_(list(encoded)), texts.c.stamp > reached(connection)
    )
    if found := connection.scalars(wanted).all():
        rows = [{"text": each, "language": encoded[each][0], "content": encoded[each][1]} for each in found]
        connection.execute(vectors.insert(), rows)


def of_texts(connection: Connection, wanted: Collection[int]) -> dict[int, tuple[str, bytes]]:
    """The language and the vector of each that has them."""
    found = connection.execute(select(vectors).where(vectors.c.text.in_(list(wanted))))
    return {row.text: (row.language, row.content) for row in found}


def after(connection: Connection, kind: EntryKind, stamp: int) -> Iterator[Sequence[Row[int, bytes]]]:
    """Pages of the stamp and the vector of each later text."""
    later = select(vectors.c.text, vectors.c.content).join(texts)
    later = later.where(texts.c.kind == kind, texts.c.stamp > stamp, texts.c.stamp <= reached(connection))
    return connection.execute(later.execution_options(yield_per=5000)).partitions()
