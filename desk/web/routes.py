"""The HTTP routes, mounted at /api. Each loads, authorises and hands over to the desk."""

import logging
import time
from collections import Counter
from itertools import islice
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Path, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.security import HTTPBearer
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from desk.jobs.processes import in_model_process
from desk.records import Answer, Source, Verdict, storable
from desk.review import drafts, queue, sources, verdicts
from desk.review.history import HistoryQuery, find_verdicts
from desk.review.people import Person
from desk.review.rules import NotAllowedError, is_hidden
from desk.rows import Rejected, Row
from desk.scoring.consulting import Enquiry, Findings, consult
from desk.scoring.predicting import Unscored, stop_unless_models_ran
from desk.scoring.score_lines import score_lines
from desk.scoring.turns import predict_in_turns
from desk.storage.adding import Added, add_rows
from desk.storage.loading import NoSuchItemError, every_item, find_item
from desk.storage.store import StorageError
from desk.web.access import PERSON_HEADER
from desk.web.bodies import (
    Asking,
    Attaching,
    Drafting,
    Judging,
    Logged,
    Rewording,
    Saved,
    Shown,
    Signed,
    Submission,
    ToScore,
)
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import FactloupeError, ModelError
from explain.photos import as_jpeg

MAX_BODY = 200 * 2**20
MAX_REQUESTS_PER_MINUTE = 30_000

_requests: dict[int, Counter[str | None]] = {}


async def _caller(request: Request) -> Person:
    person = Person.model_validate_json(request.headers[PERSON_HEADER])
    if (minute := int(time.monotonic() // 60)) not in _requests:
        _requests.clear()
    counts = _requests.setdefault(minute, Counter())
    counts[person.name] += 1
    if counts[person.name] > MAX_REQUESTS_PER_MINUTE:
        raise HTTPException(429, f"Over {MAX_REQUESTS_PER_MINUTE} requests a minute.", {"retry-after": "60"})
    return person


Caller = Annotated[Person, Depends(_caller)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Place = Annotated[int, Query(ge=0, lt=2**31)]

api = FastAPI(
    title="Factloupe",
    summary="Submit posts and pairs, score them, and give and read verdicts.",
    docs_url=None,  # FastAPI's two viewers load from a CDN.
    redoc_url=None,
    dependencies=[Depends(_caller), Depends(HTTPBearer(auto_error=False))],
)
api.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY)


@api.exception_handler(FactloupeError)
async def _explain(request: Request, error: FactloupeError) -> JSONResponse:
    statuses = {NotAllowedError: 403, NoSuchItemError: 404, StorageError: 503, ModelError: 503}
    return JSONResponse({"detail": str(error)}, statuses.get(type(error), 422))


@api.exception_handler(Exception)
async def _record(request: Request, error: Exception) -> JSONResponse:
    logging.getLogger(__name__).error("A route failed", exc_info=error)
    return JSONResponse({"detail": "Something went wrong. The server's log has more."}, 500)


@api.exception_handler(RequestValidationError)
async def _refuse(request: Request, error: RequestValidationError) -> JSONResponse:
    """Without the input, which FastAPI would send back however large it is."""
    faults = [{name: fault[name] for name in ("loc", "msg", "type")} for fault in error.errors()[:20]]
    return JSONResponse({"detail": faults}, 422)


@api.post("/items")
def submit_items(body: Submission) -> Added:
    """Add items to the queue. Sending them again adds nothing."""
    read = [each.as_imported(number) for number, each in enumerate(body.items, 1)]
    rows = [each for each in read if isinstance(each, Row)]
    added = add_rows(Workspace.find(), rows, body.batch)
    added.rejected += (each for each in read if isinstance(each, Rejected))
    added.warnings += ((row.number, warning) for row in rows for warning in row.warnings)
    return added


@api.get("/items")
def list_items(caller: Caller, after: Place = 0, limit: Limit = 100, batch: str | None = None) -> list[Shown]:
    """Items with their verdicts, in order of arrival. For the next page, set `after` to the last `key`."""
    return [Shown.of(item, caller.name) for item in islice(every_item(Workspace.find(), batch, after), limit)]


@api.get("/items/{id:path}")
def read_item(caller: Caller, id: str) -> Shown:
    if not (item := find_item(Workspace.find(), id)):
        raise NoSuchItemError(id)
    return Shown.of(item, caller.name)


@api.get("/pictures/{name}", response_class=FileResponse)
def read_picture(
    name: Annotated[str, Path(pattern=r"^[0-9a-f]{64}\.[a-z]+$")],
    side: Annotated[int | None, Query(ge=16, le=8192)] = None,
    blur: bool = False,
) -> Response:
    """The file as it came or, with `side`, an upright JPEG of at most that width and height."""
    if not (path := Workspace.find().images / name).is_file():
        raise HTTPException(404, "There is no such picture.")
    if side:
        return Response(
            as_jpeg(path, side, blur=blur), 200, {"cache-control": "private, max-age=600"}, "image/jpeg"
        )
    return FileResponse(path, headers={"cache-control": "private"})


@api.post("/score")
def score(body: ToScore) -> list[dict[str, Any]]:
    """As `factloupe score`, in order, storing nothing. An item that cannot be scored has an `error`."""
    rows = [each.as_row(number) for number, each in enumerate(body.items, 1)]
    results = in_model_process(predict_in_turns, Workspace.find(), [row.case for row in rows])
    stop_unless_models_ran(results)
    lines = in_model_process(score_lines, Workspace.find(), rows, results)
    return [
        {"id": row.id, "error": line.cause} if isinstance(line, Unscored) else line
        for row, line in zip(rows, lines, strict=True)
    ]


@api.get("/findings/{id:path}")
def read_findings(caller: Caller, id: str) -> Findings:
    """The earlier checks of a stored post, and the passages that speak of it. Blind review hides both."""
    if not (item := find_item(Workspace.find(), id)):
        raise NoSuchItemError(id)
    if not isinstance(item.case, Post) or is_hidden(item, caller.name):
        return Findings()
    return in_model_process(consult, Workspace.find(), [Enquiry(item.case, item.analysis, item.id)])[0]


@api.post("/next")
def take_next(caller: Caller, body: Asking) -> Shown | None:
    """The item that the reviewer holds, or else the next free one. Null when the queue is empty."""
    reviewer = _reviewer(caller, body)
    item = queue.next_item(Workspace.find(), reviewer, body.filters)
    return Shown.of(item, reviewer) if item else None


@api.post("/verdicts")
def save_verdict(caller: Caller, body: Judging) -> Saved:
    """Answers once the verdict is on disk."""
    answer = {name: getattr(body, name) for name in Answer.model_fields}
    answer["rating"] = body.rating and verdicts.on_scale(Workspace.find(), body.rating)
    verdict = Verdict(
        **answer, reviewer=_reviewer(caller, body), token=body.token, adjudicated=body.adjudicate
    )
    item = verdicts.save_verdict(Workspace.find(), body.id, verdict, copies=body.copies, by=caller)
    saved = next(each for each in item.verdicts if each.token == body.token)
    return Saved(verdict=saved, next=take_next(caller, body) if body.next else None)


@api.get("/verdicts")
def list_verdicts(
    caller: Caller,
    limit: Limit = 100,
    offset: Place = 0,
    reviewer: str | None = None,
    search: Annotated[str, Query(max_length=600)] = "",
) -> list[Logged]:
    """Newest first, without those that blind review hides from the caller."""
    query = HistoryQuery(search=storable(search).strip(), reviewer=reviewer and storable(reviewer))
    found = find_verdicts(Workspace.find(), query, caller.name, limit, offset)
    return [Logged(**dict(verdict), id=item.id) for item, verdict in found]


@api.post("/claims")
def word_claim(caller: Caller, body: Rewording) -> Shown:
    """Set an item's claim, its claimant or both. Its own text stays as it came."""
    changes = body.model_dump(include={"claim", "claimant"}, exclude_unset=True)
    sources.word_claim(Workspace.find(), body.id, reviewer := _reviewer(caller, body), **changes)
    return read_item(caller.model_copy(update={"name": reviewer}), body.id)


@api.post("/sources")
def attach_source(caller: Caller, body: Attaching) -> Source:
    """Add a source to an item. Sending it again adds nothing."""
    source = Source(**body.model_dump(exclude={"id", "reviewer"}), reviewer=_reviewer(caller, body))
    return sources.attach_source(Workspace.find(), body.id, source)


@api.put("/drafts", include_in_schema=False, status_code=204)
def keep_draft(caller: Caller, body: Drafting) -> None:
    """For the verdict form, which sends what is typed as it is typed."""
    drafts.keep_draft(Workspace.find(), storable(body.id), _reviewer(caller, body), body.token, body.draft)


def _reviewer(caller: Person, body: Signed) -> str:
    if not (name := caller.name or body.reviewer):
        raise HTTPException(422, "Say who the reviewer is.")
    return name
