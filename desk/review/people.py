"""Who may sign in, and as what."""

import hashlib
import secrets
from datetime import datetime, timedelta

from db import holds, tokens
from desk.records import Name, now
from desk.states import Role
from desk.storage import store
from desk.storage.progress import verdict_counts
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.records import Record

SESSION = timedelta(days=30)


class Person(Record):
    name: Name | None
    """None for somebody alone on loopback, who is asked for a name but proves nothing."""
    role: Role


class Issued(Record):
    name: Name
    role: Role
    issued_at: datetime
    revoked_at: datetime | None = None


ALONE = Person(name=None, role=Role.ADMIN)
GUEST = Person(name=None, role=Role.REVIEWER)


def issue_token(workspace: Workspace, name: str, role: Role) -> str:
    """It can be shown this once: only its digest is kept."""
    if not 0 < len(name.strip()) <= 200:
        raise FactloupeError("A token needs a name of 1 to 200 characters.")
    token = "fl_" + secrets.token_urlsafe(32)
    with store.writing(workspace) as connection:
        tokens.add(
            connection,
            Issued(name=name, role=role, issued_at=now()).model_dump() | {"digest": _digest(token)},
        )
    return token


def revoke_tokens(workspace: Workspace, name: str) -> None:
    with store.writing(workspace) as connection:
        if not tokens.revoke(connection, name, now()):
            raise FactloupeError(f"{name} has no token to revoke.")
        holds.release(connection, name)
        holds.unassign(connection, name)


def issued_tokens(workspace: Workspace) -> list[Issued]:
    with store.reading(workspace) as connection:
        return [Issued.model_validate(row) for row in tokens.every(connection)]


def colleagues(workspace: Workspace) -> list[str]:
    """Those who can sign in or, where nobody signs in, those who have given a verdict."""
    issued = issued_tokens(workspace)
    return sorted(
        {each.name for each in issued if not each.revoked_at} if issued else verdict_counts(workspace)
    )


def is_team(workspace: Workspace) -> bool:
    """Revoked tokens count, so that revoking the last one does not open the desk."""
    with store.reading(workspace) as connection:
        return tokens.any_issued(connection)


def person_with(workspace: Workspace, token: str) -> Person | None:
    with store.reading(workspace) as connection:
        found = tokens.live(connection, _digest(token))
    return Person.model_validate(found) if found else None


def sign_in(workspace: Workspace, token: str) -> str | None:
    """Opens a session, and returns its secret for the browser to keep. None if the token is not live."""
    if person_with(workspace, token) is None:
        return None
    secret = secrets.token_urlsafe(32)
    with store.writing(workspace) as connection:
        tokens.open_session(connection, _digest(secret), _digest(token), now(), now() + SESSION)
    return secret


def sign_out(workspace: Workspace, secret: str) -> None:
    """Ends the session in all of its browser's windows."""
    with store.writing(workspace) as connection:
        tokens.close_session(connection, _digest(secret))


def person_in_session(workspace: Workspace, secret: str) -> Person | None:
    with store.reading(workspace) as connection:
        found = tokens.in_session(connection, _digest(secret), now())
    return Person.model_validate(found) if found else None


def _digest(token: str) -> str:
    return hashlib.sha256(token.strip().encode()).hexdigest()
