"""One appearance of an item before a reviewer, and what they can do with it."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st

from desk.records import Answer, Item, Verdict, new_token
from desk.review import queue
from desk.review.verdicts import save_verdict, withdraw_verdict
from desk.states import Status
from desk.workspace import Workspace
from engine.errors import FactloupeError
from engine.predictions import Prediction
from ui.people import person, reviewer

SETTLE_SECONDS = 0.6
"""A tenth for the browser to draw an item, and half a second. An earlier press was for the one before."""


@dataclass
class Turn:
    """Its controls are keyed by its token, so a late press can reach no other item."""

    workspace: Workspace
    reviewer: str
    id: str | None
    token: str = field(default_factory=new_token)
    drawn_at: float | None = None
    over: bool = False
    too_early: bool = False
    skipped_before: str | None = None
    """The item that was skipped to get here, if the last step was a skip."""
    skipped: bool = False

    @property
    def key(self) -> str:
        return f"review-{self.token}"

    def ready(self) -> bool:
        """An early press restarts the wait, so that a stream of them is ignored to its end."""
        self.too_early = self.drawn_at is None or time.monotonic() < self.drawn_at + SETTLE_SECONDS
        if self.too_early:
            self.drawn_at = time.monotonic()
        # A window that reconnects may belong to somebody else by now.
        return not (self.too_early or self.over) and reviewer() == self.reviewer

    def save(
        self, item: Item, seen: Prediction | None, adjudicated: bool, answer: Answer, copies: list[str]
    ) -> None:
        verdict = Verdict(**dict(answer), reviewer=self.reviewer, token=self.token, adjudicated=adjudicated)
        if (
            save_verdict(self.workspace, item.id, verdict, seen, copies, person()).status
            == item.status
            in (Status.DONE, Status.DISPUTED)
        ):
            queue.skip_item(
                self.workspace, self.reviewer, item.id
            )  # Or the same filter would offer it again.
        self.over = True

    def skip(self) -> None:
        if self.id and self.ready():
            queue.skip_item(self.workspace, self.reviewer, self.id)
            self.over = self.skipped = True

    def undo(self, id: str, verdict: Verdict | None) -> None:
        """Withdraws the verdict, if there is one, and goes back to its item."""
        if self.ready():
            if verdict:
                withdraw_verdict(self.workspace, id, verdict.token, self.reviewer)
            self.over = True
            with suppress(FactloupeError):  # A colleague has it by now, or it was erased.
                queue.take_item(self.workspace, self.reviewer, id)


def turn_for(workspace: Workspace, reviewer: str, item: Item | None) -> Turn:
    id, turn = item.id if item else None, st.session_state.get("review-turn")
    if turn is None or turn.over or (turn.reviewer, turn.id) != (reviewer, id):
        following = Turn(workspace, reviewer, id)
        if turn and turn.skipped:
            following.skipped_before = turn.id
        turn = st.session_state["review-turn"] = following
    return turn
