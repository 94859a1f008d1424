"""The index of words: FTS5 in SQLite, a GIN index in PostgreSQL."""

import re
from typing import Any

from sqlalchemy import Connection, Select, column, func, literal_column, table, text

from db.connection import is_sqlite
from db.tables import items

_item_words = table("item_words", column("rowid"), column("item_words"))
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile(r"[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
"""Scripts that the indexes do not cut into words, such as Devanagari, Thai and Chinese."""


def index_after(connection: Connection, key: int) -> None:
    """Indexes new items in one statement. A trigger would make FTS5 flush after each row."""
    if is_sqlite(connection):
        new = "SELECT key, text, document FROM items WHERE key > :key"
        connection.execute(text(f"INSERT INTO item_words(rowid, text, document) {new}"), {"key": key})


def forget(connection: Connection, key: int) -> None:
    """Takes an item's words out, and rewrites the index so that no trace of them stays."""
    if is_sqlite(connection):
        old = "SELECT 'delete', key, text, document FROM items WHERE key = :key"
        connection.execute(
            text(f"INSERT INTO item_words(item_words, rowid, text, document) {old}"), {"key": key}
        )
        connection.execute(text("INSERT INTO item_words(item_words) VALUES ('optimize')"))


def matching(connection: Connection, query: Select[int, Any], phrase: str) -> Select[int, Any]:
    """Narrows a query on items to those with every word of the phrase, newest first."""
    words = _WORD.findall(phrase)
    if not words or _UNSPACED.search(phrase):
        whole = items.c.text + " " + items.c.document
        found = (whole.icontains(part, autoescape=True) for part in phrase.split())
        return query.where(*found).order_by(items.c.key.desc())
    if is_sqlite(connection):
        return (
            query.join(_item_words, _item_words.c.rowid == items.c.key)
            .where(_item_words.c.item_words.match(" ".join(f'"{word}"' for word in words)))
            .order_by(_item_words.c.rowid.desc())
        )
    indexed = literal_column(
        "to_tsvector('simple', left(text || ' ' || document, 200000))", items.c.text.type
    )
    return query.where(indexed.bool_op("@@")(func.plainto_tsquery("simple", phrase))).order_by(
        items.c.key.desc()
    )
