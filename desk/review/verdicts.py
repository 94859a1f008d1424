"""Saves and withdraws verdicts. Nothing is ever changed: a change of mind is a new verdict."""

import hashlib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from db import holds, items, verdicts
from desk.records import Correction, Item, Labels, Scored, Verdict, now
from desk.review.people import GUEST, Person
from desk.review.rules import Permission, is_hidden, may_adjudicate, may_copy, require, visible
from desk.rows import Row
from desk.states import Scoring, Status
from desk.storage import store
from desk.storage.adding import add_rows
from desk.storage.ledger import enter_analysis, enter_correction, enter_verdict, restate
from desk.storage.loading import load, load_keys
from desk.workspace import Workspace
from engine.cases import SIDES, Case, Post
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.pictures import picture_digest
from engine.predictions import Prediction

CHECKED = "Checked"
"""The batch of the cases that were pasted or uploaded one at a time."""


class VerdictError(FactloupeError):
    """The verdict does not fit its item, and was not saved."""


def save_verdict(
    workspace: Workspace,
    id: str,
    verdict: Verdict,
    seen: Prediction | None = None,
    copies: Sequence[str] = (),
    by: Person = GUEST,
) -> Item:
    """Returns the item once the verdict is on disk. A token that was used before saves nothing more.

    `seen` is the analysis that was on screen, and `copies` the ids of near-copies that get the verdict too.
    An adjudication is taken only `by` somebody who may give one.
    """
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if verdict.adjudicated and not may_adjudicate(by, item):
            require(by, Permission.ADJUDICATE)
            raise VerdictError("This item is not disputed, so there is nothing to adjudicate.")
        return _save(workspace, connection, item, verdict, seen, copies)


def save_checked(workspace: Workspace, case: Case, verdict: Verdict, seen: Prediction | None) -> Item:
    """Stores a case that is in no batch, with its corrected entities and the verdict on it."""
    _check_fit(case, verdict)
    id = store_checked(workspace, case)
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if (
            isinstance(case, Post)
            and isinstance(item.case, Post)
            and case.entities not in (None, item.case.entities)
        ):
            correction = Correction(at=now(), reviewer=verdict.reviewer, entities=case.entities or ())
            enter_correction(connection, item.key, correction)
        return _save(workspace, connection, item, verdict, seen, ())


def store_checked(workspace: Workspace, case: Case) -> str:
    """Stores a case that is in no batch, unless it is stored already. Returns its id."""
    if rejected := add_rows(workspace, [Row(1, id := checked_id(case), case)], CHECKED).rejected:
        raise VerdictError(rejected[0].cause)
    return id


def checked_id(case: Case) -> str:
    """The same for the same content, so that checking it again adds to one history."""
    content = ascii(
        [*case.texts.values(), *(each and picture_digest(each) for each in case.pictures.values())]
    )
    return "check-" + hashlib.sha256(content.encode()).hexdigest()[:12]


def withdraw_verdict(workspace: Workspace, id: str, token: str, reviewer: str) -> Item:
    """Undoes one's own verdict, on the copies too. It stays in the history, marked as withdrawn."""
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if not any(each.token == token and each.reviewer == reviewer for each in item.verdicts):
            raise VerdictError("You can undo only a verdict of your own.")
        for key, each in [*verdicts.copies_of(connection, token), (item.key, token)]:
            verdicts.withdraw(connection, each, reviewer, now())
            item = restate(workspace, connection, key)
        return item


def last_verdict(workspace: Workspace, reviewer: str) -> tuple[Item, Verdict] | None:
    """The one that an undo would withdraw."""
    return next(iter(recent_verdicts(workspace, 1, reviewer=reviewer, undoable=True)), None)


def correct_entities(workspace: Workspace, id: str, reviewer: str, entities: tuple[Entity, ...]) -> None:
    """They stand in for the linker's from now on, and the post is scored again."""
    with store.writing(workspace) as connection:
        correction = Correction(at=now(), reviewer=reviewer, entities=entities)
        enter_correction(connection, load(workspace, connection, id).key, correction)


def recent_verdicts(
    workspace: Workspace, limit: int, offset: int = 0, reviewer: str | None = None, undoable: bool = False
) -> list[tuple[Item, Verdict]]:
    """Newest first."""
    with store.reading(workspace) as connection:
        found = verdicts.newest(connection, limit, offset, reviewer, undoable)
        owners = load_keys(workspace, connection, list({key for key, _ in found}))
    by_token = {verdict.token: (item, verdict) for item in owners for verdict in item.verdicts}
    return [by_token[token] for _, token in found]


def visible_verdicts(
    found: Iterable[tuple[Item, Verdict]], reviewer: str | None
) -> list[tuple[Item, Verdict]]:
    return [(item, verdict) for item, verdict in found if verdict in visible(item, reviewer).verdicts]


def suggestion_of(prediction: Prediction) -> str | None:
    """The suggestion or, for a pair with no texts, what was said of its picture."""
    sides = (f"{SIDES[question]} {output.label}" for question, output in prediction.usable.items())
    return prediction.suggestion or next(sides, None)


def _save(
    workspace: Workspace,
    connection: Connection,
    item: Item,
    verdict: Verdict,
    seen: Prediction | None,
    copies: Sequence[str],
) -> Item:
    if any(each.token == verdict.token for each in item.verdicts):
        return item
    _check_fit(item.case, verdict)
    # Somebody who has answered once, and undone it, may have seen the other answers in between.
    first = all(each.reviewer != verdict.reviewer for each in item.verdicts)
    if first and not seen and is_hidden(item, verdict.reviewer):
        verdict = verdict.model_copy(update={"blind": True})
    if seen:
        verdict = verdict.model_copy(update={"model": seen.model, "suggestion": suggestion_of(seen)})
        # A newer analysis may have arrived behind the screen. A finished item keeps the one that was seen.
        if seen != item.analysis:
            enter_analysis(connection, item.key, Scored(at=now(), analysis=seen))
    for id in copies:
        copy = load(workspace, connection, id)
        if not may_copy(item, copy):
            raise VerdictError(f"The copy {id} is done, blind or of another kind. Save again without it.")
        changes = {"token": verdicts.copy_token(verdict.token, copy.key), "copied_from": item.id}
        enter_verdict(connection, copy.key, verdict.model_copy(update=changes | {"adjudicated": False}))
        restate(workspace, connection, copy.key)
    if not enter_verdict(connection, item.key, verdict):
        raise VerdictError("This token was used for a verdict on another item. Send a new one.")
    holds.release(connection, verdict.reviewer, item.key)
    saved = restate(workspace, connection, item.key)
    if item.analysis and saved.analysis != item.analysis and saved.status != Status.DONE:
        items.change(
            connection, item.key, scoring=Scoring.WAITING
        )  # The next reviewer gets the newer one again.
    return saved


def _check_fit(case: Case, labels: Labels) -> None:
    if tuple(labels.by_question) != case.questions:
        raise VerdictError(
            f"A verdict on this item needs {' and '.join(case.questions)}, and no other label."
        )
