"""Saves and withdraws verdicts. Nothing is ever changed: a change of mind is a new verdict."""

from collections.abc import Sequence

from sqlalchemy import Connection

from db import casework, holds, items, steps, verdicts
from desk.records import Answer, Item, Scored, Verdict, later_than, lie_within, now
from desk.review.checked import store_checked
from desk.review.people import GUEST, Person
from desk.review.queue import hand_over, let_go
from desk.review.rules import Permission, follows, is_hidden, may_adjudicate, may_copy, require, visible
from desk.states import WANTING_OPINIONS, Scoring, Status, StepKind
from desk.storage import store
from desk.storage.ledger import correct, enter_analysis, enter_verdict, next_moment, restate
from desk.storage.loading import load, load_keys
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import SIDES, Case
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.predictions import Prediction


class VerdictError(FactloupeError):
    """The verdict does not fit its item, and was not saved."""


def save_verdict(
    workspace: Workspace,
    id: str,
    verdict: Verdict,
    seen: Prediction | None = None,
    copies: Sequence[str] = (),
    by: Person = GUEST,
    drawn: Item | None = None,
) -> Item:
    """Returns the item once the verdict is on disk. A token that was used before saves nothing more.

    `seen` is the analysis that was on screen, and `copies` the ids of near-copies that get the verdict too.
    An adjudication is taken only `by` somebody who may give one. If the item is no longer as it was `drawn`,
    nothing is saved, and it is put in the reviewer's hand for another look.
    """
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if any(each.token == verdict.token for each in item.verdicts):
            return item
        if not (change := drawn and _change(drawn, item, verdict.reviewer)):
            if verdict.adjudicated and not may_adjudicate(by, item):
                require(by, Permission.ADJUDICATE)
                raise VerdictError("This item is not disputed, so there is nothing to adjudicate.")
            return _save(workspace, connection, item, verdict, seen, copies)
        hand_over(connection, verdict.reviewer, item.key)
    raise VerdictError(f"{change} while you had it open. Look again, and save once more.")


def save_checked(workspace: Workspace, case: Case, verdict: Verdict, seen: Prediction | None) -> Item:
    """Stores a case that is in no batch, with its corrected entities and the verdict on it."""
    _check_fit(case, verdict)
    return save_verdict(workspace, store_checked(workspace, case, verdict.reviewer), verdict, seen)


def on_scale(workspace: Workspace, rating: str) -> str:
    """The rating as the desk's scale spells it."""
    scale = read_settings(workspace).ratings
    if alike := [each for each in scale if each.casefold() == rating.casefold()]:
        return rating if rating in alike else alike[0]
    raise VerdictError(f"The rating {rating!r} is not on the desk's scale: {', '.join(scale)}.")


def append(workspace: Workspace, connection: Connection, item: Item, verdict: Verdict) -> Item:
    """Enters a new verdict so that it comes after the item's others, whatever the clock says."""
    if (moment := later_than((each.moment for each in item.verdicts), verdict.at)) != verdict.at:
        verdict = verdict.model_copy(update={"counts_from": moment})
    if not enter_verdict(connection, item.key, verdict):
        raise VerdictError("This token was used for a verdict on another item. Send a new one.")
    let_go(connection, verdict.reviewer, item)
    return restate(workspace, connection, item.key)


def withdraw_verdict(workspace: Workspace, id: str, token: str, reviewer: str) -> Item:
    """Undoes one's own verdict, on the copies too. It stays in the history, marked as withdrawn."""
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if not any(each.token == token and each.reviewer == reviewer for each in item.verdicts):
            raise VerdictError("You can undo only a verdict of your own.")
        for key, each in [*verdicts.copies_of(connection, token), (item.key, token)]:
            item = withdraw(workspace, connection, key, each, reviewer)
        return item


def withdraw(workspace: Workspace, connection: Connection, key: int, token: str, reviewer: str) -> Item:
    """Withdraws one verdict, and takes it out of the step that gave it."""
    verdicts.withdraw(connection, token, reviewer, now())
    for step in (token, verdicts.original_token(token, key)):
        steps.remove(connection, step, key)
    holds.offer_again(connection, reviewer, key)
    return restate(workspace, connection, key)


def followers(workspace: Workspace, item: Item, reviewer: str | None) -> list[Item]:
    """The copies that have their verdict from this item, or had it until the reviewer's last undo."""
    if not item.verdicts:
        return []
    with store.reading(workspace) as connection:
        given = {
            each: {key for key, _ in verdicts.copies_of(connection, each.token)} for each in item.verdicts
        }
        copies = load_keys(workspace, connection, sorted(set().union(*given.values())))
    last = item.verdicts[-1]
    undone = given[last] if last.withdrawn_at and last.reviewer == reviewer else set()
    return [
        copy
        for copy in copies
        if (follows(copy, item, reviewer) or copy.key in undone) and may_copy(item, copy, reviewer)
    ]


def correct_entities(workspace: Workspace, id: str, reviewer: str, entities: tuple[Entity, ...]) -> None:
    """They stand in for the linker's from now on, and the post is scored again."""
    with store.writing(workspace) as connection:
        correct(connection, load(workspace, connection, id), reviewer, entities)


def suggestion_of(prediction: Prediction) -> str | None:
    """The suggestion or, for a pair with no texts, what was said of its picture."""
    sides = (f"{SIDES[question]} {output.label}" for question, output in prediction.usable.items())
    return prediction.suggestion or next(sides, None)


def _change(drawn: Item, item: Item, reviewer: str) -> str | None:
    """What is different about the item, of all that the reviewer may see and that bears on a verdict."""
    if _content(drawn) != _content(item):
        return "An import added a text or a picture to this item"
    after = visible(item, reviewer)
    if differing := [each for each in after.verdicts if each not in drawn.verdicts]:
        did = "undid a verdict on" if differing[-1].withdrawn_at else "judged"
        return f"{differing[-1].reviewer} {did} this item"
    if after.wording and after.wording not in drawn.wordings and after.wording.reviewer != reviewer:
        return f"{after.wording.reviewer} reworded the claim"
    return None


def _content(item: Item) -> tuple[object, ...]:
    return item.case.texts, item.case.pictures, item.more_images


def _save(
    workspace: Workspace,
    connection: Connection,
    item: Item,
    verdict: Verdict,
    seen: Prediction | None,
    copies: Sequence[str],
) -> Item:
    _check_fit(item.case, verdict)
    reviewer = verdict.reviewer
    # Somebody who has answered once, and undone it, may have seen the other answers in between.
    if all(each.reviewer != reviewer for each in item.verdicts) and not seen and is_hidden(item, reviewer):
        verdict = verdict.model_copy(update={"blind": True})
    if seen:
        verdict = verdict.model_copy(update={"model": seen.model, "suggestion": suggestion_of(seen)})
        # A newer analysis may have arrived behind the screen. A finished item keeps the one that was seen.
        if seen != item.analysis:
            enter_analysis(connection, item.key, Scored(at=next_moment(item), analysis=seen))
    others = [load(workspace, connection, id) for id in dict.fromkeys(copies) if id != item.id]
    for copy in others:
        append(workspace, connection, copy, _copied(verdict, item, copy))
    saved = append(workspace, connection, item, verdict)
    steps.push(
        connection,
        reviewer,
        StepKind.VERDICT,
        verdict.token,
        {each.key: each.assignee for each in (item, *others)},
    )
    casework.drop_draft(connection, item.id, reviewer)
    if saved.status == item.status and item.status not in WANTING_OPINIONS:
        holds.skip(connection, item.key, reviewer)  # Or the filter that offered it would offer it again.
    if item.analysis and saved.analysis != item.analysis and saved.status != Status.DONE:
        items.change(connection, item.key, scoring=Scoring.WAITING)  # The next reviewer gets the newer one.
    return saved


def _copied(verdict: Verdict, item: Item, copy: Item) -> Verdict:
    if not may_copy(item, copy, verdict.reviewer):
        raise VerdictError(f"The copy {copy.id} is done, blind or of another kind. Save again without it.")
    same_document = copy.case.texts.get("document") == item.case.texts.get("document")
    changes = {
        "token": verdicts.copy_token(verdict.token, copy.key),
        "copied_from": item.id,
        "adjudicated": verdict.adjudicated and follows(copy, item, None),
        "evidence": verdict.evidence if same_document else (),
    }
    return verdict.model_copy(update=changes)


def _check_fit(case: Case, answer: Answer) -> None:
    if tuple(answer.by_question) != case.questions:
        raise VerdictError(
            f"A verdict on this item needs {' and '.join(case.questions)}, and no other label."
        )
    if not lie_within(answer.evidence, case.texts.get("document", "")):
        raise VerdictError("Evidence is a stretch of a pair's document, and this lies outside it.")
