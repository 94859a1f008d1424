"""The indexes of the terms of items and of verdicts: FTS5 in SQLite, GIN in PostgreSQL."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ARRAY, Connection, Select, Table, Text, cast, column, func, select, table, text

from db.connection import is_sqlite
from db.tables import item_terms, items, verdict_terms, verdicts, wordings
from db.terms import terms_of

PAGE = 5000

_FTS = {item_terms: "item_words", verdict_terms: "verdict_words"}
_SEARCHED = ("reviewer", "rating", "explanation", "note", "article_url")


def index_after(connection: Connection, key: int) -> None:
    """Indexes the items that came after this one."""
    later = select(items.c.key, items.c.text, items.c.document).order_by(items.c.key).limit(PAGE)
    while rows := connection.execute(later.where(items.c.key > key)).all():
        _add(connection, item_terms, {each: f"{said} {document}" for each, said, document in rows})
        key = rows[-1].key


def index_again(connection: Connection, key: int) -> None:
    """Indexes an item with its claim and claimant as they are now worded."""
    parts = [
        *connection.execute(select(items.c.text, items.c.document).filter_by(key=key)),
        *connection.execute(select(wordings.c.claim, wordings.c.claimant).filter_by(item=key)),
    ]
    _remove(connection, item_terms, [key])
    _add(connection, item_terms, {key: " ".join(each for row in parts for each in row)})


def index_verdict(connection: Connection, key: int, verdict: Mapping[Any, Any]) -> None:
    said = [*(verdict[name] or "" for name in _SEARCHED), *verdict["sources"]]
    _add(connection, verdict_terms, {key: " ".join(said)})


def reload(connection: Connection) -> None:
    """For tables of terms that were filled by copying."""
    for name in _FTS.values() if is_sqlite(connection) else ():
        connection.execute(text(f"INSERT INTO {name}({name}) VALUES ('rebuild')"))


def forget(connection: Connection, key: int) -> None:
    """Takes out the terms of an item and its verdicts, and rewrites the indexes so that no trace stays."""
    _remove(connection, item_terms, [key])
    _remove(connection, verdict_terms, connection.scalars(select(verdicts.c.key).filter_by(item=key)).all())
    for name in _FTS.values() if is_sqlite(connection) else ():
        connection.execute(text(f"INSERT INTO {name}({name}) VALUES ('optimize')"))


def having(connection: Connection, indexed: Table, terms: Sequence[str]) -> Select[int]:
    """The keys of the rows with all these terms, of which there is at least one."""
    if is_sqlite(connection):
        index = table(name := _FTS[indexed], column("rowid"), column(name))
        return select(index.c.rowid).where(index.c[name].match(" ".join(f'"{term}"' for term in terms)))
    all_terms = func.string_to_array(indexed.c.terms, text("' '"))
    return select(indexed.c.owner).where(all_terms.bool_op("@>")(cast(list(terms), ARRAY(Text))))


def _add(connection: Connection, indexed: Table, texts: Mapping[int, str]) -> None:
    """The keys are a stretch that has no terms yet. A trigger would make FTS5 flush after each row."""
    rows = [{"owner": key, "terms": " ".join(terms_of(each))} for key, each in texts.items()]
    connection.execute(indexed.insert(), rows)
    if is_sqlite(connection):
        new = f"SELECT owner, terms FROM {indexed.name} WHERE owner BETWEEN :first AND :last"
        ends = {"first": min(texts), "last": max(texts)}
        connection.execute(text(f"INSERT INTO {_FTS[indexed]}(rowid, terms) {new}"), ends)


def _remove(connection: Connection, indexed: Table, keys: Sequence[int]) -> None:
    if keys and is_sqlite(connection):
        name, old = _FTS[indexed], f"SELECT 'delete', owner, terms FROM {indexed.name} WHERE owner = :key"
        connection.execute(
            text(f"INSERT INTO {name}({name}, rowid, terms) {old}"), [{"key": key} for key in keys]
        )
    connection.execute(indexed.delete().where(indexed.c.owner.in_(keys)))
