"""Stands before everything that the server answers: pages, websocket, pictures, downloads and routes."""

import html
import json
import re
from pathlib import Path
from urllib.parse import parse_qs, quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from desk.review.people import SESSION, Person, sign_in, sign_out
from desk.storage.store import StorageError
from desk.web.access import COOKIE, PERSON_HEADER, identify, is_cross_site, learn_only
from desk.workspace import Workspace

HEALTH = "/_stcore/health"
SIGNED_IN = "/signed-in"
"""An open window asks here whether it still is."""
POLICY_VIOLATION = 1008

# Browsers read a second slash or a backslash as the start of a host, after dropping tabs and line breaks.
_OWN_PAGE = re.compile(r"/(?![/\\]|sign-(in|out))[!-~]{0,4000}")
_HEADERS = {
    # Whatever finds its way onto a page, the browser asks no other host for it.
    "content-security-policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval';"
        " frame-ancestors 'self'; form-action 'self'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == HEALTH:
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        try:
            outcome = await _admit(request, receive)
        except StorageError as error:
            outcome = JSONResponse({"detail": str(error)}, 503)
        if isinstance(outcome, Response):
            refusal = WebSocketClose(POLICY_VIOLATION) if scope["type"] == "websocket" else outcome
            return await refusal(scope, receive, _with_headers(send))
        MutableHeaders(scope=scope)[PERSON_HEADER] = json.dumps(outcome.model_dump())
        if scope["type"] == "websocket":
            receive = _while_signed_in(request, outcome, receive, send)
        await self.app(scope, receive, _with_headers(send))


async def _admit(request: HTTPConnection, receive: Receive) -> Person | Response:
    path, method = request.scope["path"], request.scope.get("method")
    if is_cross_site(request):
        return JSONResponse({"detail": "Another site sent this, or a proxy changed the Host header."}, 403)
    if path == "/sign-in" and method == "POST" and not learn_only():
        return await _sign_in(Request(request.scope, receive))
    if path == "/sign-out":
        if (secret := request.cookies.get(COOKIE)) and not learn_only():
            await run_in_threadpool(sign_out, Workspace.find(), secret)
        response = RedirectResponse("/", 303)
        response.delete_cookie(COOKIE)
        return response
    if person := await run_in_threadpool(identify, request):
        return Response(None, 204, {"cache-control": "no-store"}) if path == SIGNED_IN else person
    if "text/html" in request.headers.get("accept", ""):
        query = request.scope["query_string"].decode("latin-1")
        return _sign_in_page(asked=quote(path) + f"?{query}" * bool(query))
    return JSONResponse(
        {"detail": "Send a token: Authorization: Bearer TOKEN"}, 401, {"www-authenticate": "Bearer"}
    )


async def _sign_in(request: Request) -> Response:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > 16_000:
        return _sign_in_page("That is not a token.")
    form = parse_qs((await request.body()).decode("latin-1"))
    token, asked = form.get("token", [""])[0].strip(), form.get("next", [""])[0]
    if not (secret := await run_in_threadpool(sign_in, Workspace.find(), token)):
        return _sign_in_page("That token is unknown, or was revoked.", asked)
    response = RedirectResponse(_own_page(asked), 303)
    secure = request.headers.get("origin", "").startswith("https:") or request.scope["scheme"] == "https"
    response.set_cookie(
        COOKIE, secret, int(SESSION.total_seconds()), secure=secure, httponly=True, samesite="lax"
    )
    return response


def _own_page(asked: str) -> str:
    return asked if _OWN_PAGE.fullmatch(asked) else "/"


def _sign_in_page(problem: str = "", asked: str = "") -> Response:
    page = Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8")
    page = page.replace("<!-- problem -->", problem).replace("<!-- next -->", html.escape(_own_page(asked)))
    return HTMLResponse(page, 401, {"cache-control": "no-store"})


def _while_signed_in(request: HTTPConnection, person: Person, receive: Receive, send: Send) -> Receive:
    """A websocket outlives its handshake, so each of its messages is checked again."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and await run_in_threadpool(identify, request) != person:
            await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
        return message

    return checked


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return sending
