"""Takes back a reviewer's steps, the latest first."""

from dataclasses import dataclass

from sqlalchemy import Connection

from db import casework, holds, steps, verdicts
from desk.records import Item, Verdict, now
from desk.review.drafts import Draft
from desk.review.queue import HeldError, hand_over, take
from desk.review.verdicts import withdraw
from desk.states import StepKind
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.errors import FactloupeError


@dataclass(frozen=True)
class Step:
    token: str
    kind: StepKind
    item: Item
    """The first of its items: for a verdict, the one that was on screen."""
    size: int

    @property
    def verdict(self) -> Verdict | None:
        return next((each for each in self.item.verdicts if each.token == self.token_on(self.item.key)), None)

    def token_on(self, key: int) -> str:
        """That of the verdict which the step gave one of its items."""
        judged = key == self.item.key and any(each.token == self.token for each in self.item.verdicts)
        return self.token if judged else verdicts.copy_token(self.token, key)


def last_step(workspace: Workspace, reviewer: str) -> Step | None:
    """The one that an undo would take back."""
    with store.reading(workspace) as connection:
        return _last(workspace, connection, reviewer)


def undo(workspace: Workspace, reviewer: str, token: str) -> str | None:
    """Takes back the step with this token, which must be the reviewer's last.

    The item of a verdict or a skip returns to their hand. If it cannot, the reason is returned.
    """
    with store.writing(workspace) as connection:
        if (step := _last(workspace, connection, reviewer)) is None or step.token != token:
            raise FactloupeError(
                "Nothing was undone: that is no longer your last step. Its item was erased, "
                "or you have done more in another window."
            )
        for row in steps.rows_of(connection, token):
            if step.kind in (StepKind.VERDICT, StepKind.SWEEP):
                withdraw(workspace, connection, row["item"], step.token_on(row["item"]), reviewer)
            if step.kind == StepKind.ASSIGNMENT or row["assignee"] == reviewer:
                holds.assign(connection, [row["item"]], row["assignee"])
        steps.remove(connection, token)
        if step.kind == StepKind.VERDICT:
            _reopen(connection, reviewer, step)
        elif step.kind == StepKind.SKIP:
            holds.unskip(connection, reviewer, step.item.key)
            try:
                take(connection, reviewer, step.item)
            except HeldError as error:
                return str(error)
    return None


def _reopen(connection: Connection, reviewer: str, step: Step) -> None:
    """Returns the reviewer to the form as it was before they saved it, even if a colleague has the item."""
    item = step.item
    hand_over(connection, reviewer, item.key)
    if step.verdict and not casework.draft(connection, item.id, reviewer):
        casework.put_draft(
            connection, item.id, item.key, reviewer, Draft.of(step.verdict).model_dump(mode="json"), now()
        )


def _last(workspace: Workspace, connection: Connection, reviewer: str) -> Step | None:
    if not (rows := steps.last(connection, reviewer)):
        return None
    (item,) = load_keys(workspace, connection, [rows[0]["item"]])
    return Step(rows[0]["token"], StepKind(rows[0]["kind"]), item, len(rows))
