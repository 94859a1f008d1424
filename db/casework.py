"""Writes an item's wordings and sources, and reviewers' drafts."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, Table, select

from db import search
from db.connection import upsert
from db.items import Values
from db.tables import drafts, item_sources, wordings

LOOSE_DRAFTS = timedelta(days=1)
"""How long the draft for a case that was never stored is kept."""


def put_wording(connection: Connection, key: int, values: Values) -> None:
    _put(connection, wordings, ["item", "reviewer"], values | {"item": key})
    search.index_again(connection, key)


def put_source(connection: Connection, key: int, values: Values) -> None:
    _put(connection, item_sources, ["item", "token"], values | {"item": key})


def draft(connection: Connection, id: str, reviewer: str) -> Values:
    return connection.scalar(select(drafts.c.content).filter_by(id=id, reviewer=reviewer)) or {}


def put_draft(
    connection: Connection, id: str, key: int | None, reviewer: str, content: Values, now: datetime
) -> None:
    connection.execute(drafts.delete().where(drafts.c.item.is_(None), drafts.c.at < now - LOOSE_DRAFTS))
    values = {"id": id, "reviewer": reviewer, "item": key, "at": now, "content": content}
    _put(connection, drafts, ["id", "reviewer"], values)


def tie_drafts(connection: Connection, id: str, key: int) -> None:
    """Gives the drafts for a case to the item that it has become, so that they are erased with it."""
    connection.execute(drafts.update().filter_by(id=id).values(item=key))


def drop_draft(connection: Connection, id: str, reviewer: str) -> None:
    connection.execute(drafts.delete().filter_by(id=id, reviewer=reviewer))


def _put(connection: Connection, table: Table, identity: list[str], values: Values) -> None:
    replace = upsert(connection, table).on_conflict_do_update(index_elements=identity, set_=values)
    connection.execute(replace, values)
