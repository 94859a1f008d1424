"""Sign-in tokens and browsers' sessions, of which only digests are kept."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, RowMapping, bindparam, select

from db.items import Values
from db.tables import sessions, tokens

_LIVE = select(tokens).where(tokens.c.digest == bindparam("digest"), tokens.c.revoked_at.is_(None))
_IN_SESSION = (
    select(tokens)
    .join(sessions)
    .where(sessions.c.digest == bindparam("digest"), sessions.c.until > bindparam("now"))
    .where(tokens.c.revoked_at.is_(None))
)
_ANY = select(tokens.c.digest).limit(1)


def add(connection: Connection, values: Values) -> None:
    connection.execute(tokens.insert(), values)


def live(connection: Connection, digest: str) -> RowMapping | None:
    return connection.execute(_LIVE, {"digest": digest}).mappings().first()


def any_issued(connection: Connection) -> bool:
    return connection.scalar(_ANY) is not None


def every(connection: Connection) -> Sequence[RowMapping]:
    return connection.execute(select(tokens).order_by(tokens.c.issued_at)).mappings().all()


def revoke(connection: Connection, name: str, at: datetime) -> int:
    theirs = tokens.update().where(tokens.c.name == name, tokens.c.revoked_at.is_(None))
    return connection.execute(theirs.values(revoked_at=at)).rowcount


def open_session(connection: Connection, digest: str, token: str, now: datetime, until: datetime) -> None:
    connection.execute(sessions.delete().where(sessions.c.until <= now))
    connection.execute(sessions.insert(), {"digest": digest, "token": token, "until": until})


def in_session(connection: Connection, digest: str, now: datetime) -> RowMapping | None:
    """The live token that the session was opened with."""
    return connection.execute(_IN_SESSION, {"digest": digest, "now": now}).mappings().first()


def close_session(connection: Connection, digest: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.digest == digest))
