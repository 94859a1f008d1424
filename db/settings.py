"""Named values, and how each batch is reviewed."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, select

from db.connection import upsert
from db.states import Status
from db.tables import batches, items, settings


def read(connection: Connection, name: str, default: Any) -> Any:
    found = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return default if found is None else found


def write(connection: Connection, name: str, value: object) -> None:
    replace = upsert(connection, settings).on_conflict_do_update(
        index_elements=["name"], set_={"value": value}
    )
    connection.execute(replace, {"name": name, "value": value})


def all_batches(connection: Connection) -> Sequence[RowMapping]:
    return connection.execute(select(batches).order_by(batches.c.name)).mappings().all()


def change_batch(connection: Connection, name: str, **values: object) -> Sequence[int]:
    """Returns the keys of the batch's items that have verdicts, whose status may now be another."""
    connection.execute(batches.update().where(batches.c.name == name).values(**values))
    judged = items.c.status.in_((Status.SECOND, Status.DISPUTED, Status.DONE))
    return connection.scalars(select(items.c.key).where(items.c.batch == name, judged)).all()


def column_names(connection: Connection, batch: str, among: int) -> list[str]:
    """Of the other columns that came with up to `among` of the batch's items."""
    extras = connection.scalars(select(items.c.extra).where(items.c.batch == batch).limit(among))
    return list(dict.fromkeys(name for extra in extras for name in extra))
