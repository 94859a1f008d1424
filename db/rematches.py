"""The items whose earlier checks are to be looked up again."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from db.connection import upsert
from db.states import Scoring, Status
from db.tables import items, rematches


def add(connection: Connection, keys: Collection[int]) -> None:
    known = select(items.c.key).where(items.c.key.in_(list(keys)))
    connection.execute(upsert(connection, rematches).from_select(["item"], known).on_conflict_do_nothing())


def add_unfinished_posts(connection: Connection) -> None:
    posts = select(items.c.key).where(
        items.c.kind == "post", items.c.status != Status.DONE, items.c.scoring == Scoring.SCORED
    )
    connection.execute(upsert(connection, rematches).from_select(["item"], posts).on_conflict_do_nothing())


def first(connection: Connection, limit: int) -> Sequence[int]:
    return connection.scalars(select(rematches.c.item).order_by(rematches.c.item).limit(limit)).all()


def remove(connection: Connection, keys: Collection[int]) -> None:
    connection.execute(rematches.delete().where(rematches.c.item.in_(list(keys))))
