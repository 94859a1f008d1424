"""Copies a whole database, from either kind to either kind."""

from sqlalchemy import Connection, func, select

from db import search
from db.connection import is_sqlite
from db.tables import metadata


def is_empty(connection: Connection) -> bool:
    return not any(connection.execute(select(table).limit(1)).first() for table in metadata.sorted_tables)


def copy_rows(source: Connection, target: Connection) -> None:
    for table in metadata.sorted_tables:
        for rows in source.execute(select(table).execution_options(yield_per=2000)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
        if "key" in table.c and not is_sqlite(target):
            counter = func.pg_get_serial_sequence(table.name, "key")
            target.execute(select(func.setval(counter, func.max(table.c.key))))
    search.reload(target)
