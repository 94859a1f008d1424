"""Opens SQLite or PostgreSQL, brings it up to date, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import postgresql, sqlite

REVISION = "0006"
"""The newest migration. Knowing it spares every start the import of Alembic."""

LOCK_SECONDS = 30
READER_SECONDS = 5.0
"""How long clearing the log waits for readers. Nobody can write meanwhile."""

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "cache_size=-16000",
    "temp_store=MEMORY",
)


class UnknownRevisionError(Exception):
    """The database was written by a later version."""


class Database:
    def __init__(self, location: Path | str) -> None:
        """`location` is a SQLite file, or the URL of a PostgreSQL database."""
        self._turn = threading.Lock()
        if isinstance(location, Path):
            url = URL.create("sqlite", database=str(location))
            self.engine = create_engine(
                url, connect_args={"timeout": LOCK_SECONDS}, max_overflow=-1, hide_parameters=True
            )
            event.listen(self.engine, "connect", _set_up_sqlite)
        else:
            url = make_url(location).set(drivername="postgresql+psycopg")
            self.engine = create_engine(url, pool_pre_ping=True, max_overflow=40, hide_parameters=True)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Sees one state of the database throughout, and waits for no writer."""
        with self.engine.connect() as connection:
            if is_sqlite(connection):
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self, *, foreign_keys: bool = True) -> Iterator[Connection]:
        """One writer at a time, in any process, so that what it has read is still true when it commits."""
        # Threads queue here, because SQLite makes its waiters poll, and some of them starve.
        with self._turn, self.engine.begin() as connection:
            if is_sqlite(connection):
                if not foreign_keys:
                    connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
                    connection.detach()  # So that nobody else is handed it.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(
                    f"SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', true),"
                    " pg_advisory_xact_lock(hashtext('factloupe'))"
                )
            yield connection

    def clear_log(self) -> bool:
        """Overwrites deleted rows in SQLite's file and log. False if a reader still holds on to them."""
        with self._turn, self.engine.connect() as connection:
            if not is_sqlite(connection):
                return True
            connection.detach()  # So that nobody else is handed its short wait.
            connection.exec_driver_sql(f"PRAGMA busy_timeout={READER_SECONDS * 1000:.0f}")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def is_intact(self) -> bool:
        """Reads all of SQLite's pages. PostgreSQL looks after its own."""
        with self.reading() as connection:
            return not is_sqlite(connection) or connection.scalar(text("PRAGMA quick_check(1)")) == "ok"

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.reading() as connection:
            known = inspect(connection).has_table("alembic_version")
            found = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else ""
        if found == REVISION:
            return
        if found > REVISION:
            raise UnknownRevisionError(found)
        from alembic import command, config

        # Rebuilding a table in SQLite drops it, which must not take the rows that hang from it.
        with self.writing(foreign_keys=False) as connection:
            options = config.Config(attributes={"connection": connection})
            options.set_main_option("script_location", "db:migrations")
            command.upgrade(options, "head")


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)


def _set_up_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # The driver would begin late, and never for a read.
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
