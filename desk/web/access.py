"""Decides who a request comes from."""

import ipaddress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from desk.review.people import ALONE, GUEST, Person, is_team, person_in_session, person_with
from desk.workspace import Workspace
from engine.environment import environment

COOKIE = "factloupe_session"
PERSON_HEADER = "x-factloupe-person"
"""Set by the gate, whatever the client sent, for the pages and routes behind it."""

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


def learn_only() -> bool:
    return environment().learn_only


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def identify(request: HTTPConnection) -> Person | None:
    """None if they must sign in first."""
    if learn_only():
        return GUEST
    workspace = Workspace.find()
    bearer = request.headers.get("authorization", "").partition("Bearer ")[2]
    if bearer and (person := person_with(workspace, bearer)):
        return person
    if (
        not bearer
        and (secret := request.cookies.get(COOKIE))
        and (person := person_in_session(workspace, secret))
    ):
        return person
    sign_in = environment().sign_in
    alone = not sign_in and _is_local(request) and (sign_in is False or not is_team(workspace))
    return ALONE if alone else None


def is_cross_site(request: HTTPConnection) -> bool:
    """Whether another site's page sent it. Browsers say so for every POST and websocket."""
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _is_local(request: HTTPConnection) -> bool:
    """From this machine, to a name of this machine, and with no sign of a proxy between."""
    try:
        named = urlsplit("//" + request.headers.get("host", "")).hostname
    except ValueError:
        return False
    ends = (request.scope.get(end) or (None,) for end in ("client", "server"))
    # An nginx that was told nothing adds no header, but speaks HTTP/1.0.
    proxied = request.scope.get("http_version") == "1.0" or any(
        name in request.headers for name in _PROXY_HEADERS
    )
    return is_loopback(named) and all(is_loopback(end[0]) for end in ends) and not proxied
