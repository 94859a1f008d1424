"""One appearance of an item before a reviewer, and what they can do with it."""

import time
from dataclasses import dataclass, field

import streamlit as st

from desk.records import Item, new_token
from desk.review import queue, undoing
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.errors import FactloupeError
from ui.items import excerpt
from ui.people import reviewer
from ui.review.panel import dispute_in_words
from ui.shell import just_arrived

SETTLE_SECONDS = 0.6
"""A tenth for the browser to draw an item, and half a second. An earlier press was for the one before."""


@dataclass
class Turn:
    """Its controls are keyed by its token, so a late press can reach no other item."""

    workspace: Workspace
    reviewer: str
    item: Item | None
    notice: str | None = None
    """What came of the step before, or of this turn's last press, if that was not as expected."""
    token: str = field(default_factory=new_token)
    drawn_at: float | None = None
    over: bool = False
    too_early: bool = False
    erased: bool = False

    @property
    def key(self) -> str:
        return f"review-{self.token}"

    def ready(self) -> bool:
        """An early press restarts the wait, so that a stream of them is ignored to its end."""
        self.too_early = self.drawn_at is None or time.monotonic() < self.drawn_at + SETTLE_SECONDS
        if self.too_early:
            self.drawn_at = time.monotonic()
        return not self.too_early and self._is_current()

    def end(self, notice: str | None = None) -> None:
        self.over, self.notice = True, notice

    def saved(self, item: Item) -> None:
        self.end(dispute_in_words(item, self.reviewer))

    def skip(self) -> None:
        if self.item and self.ready():
            try:
                queue.skip_item(self.workspace, self.reviewer, self.item.id)
                self.end()
            except FactloupeError as error:
                self.notice = str(error)

    def undo(self, step: undoing.Step) -> None:
        """It does not wait as the others do, since it is not about the item on screen."""
        if self._is_current():
            try:
                kept_from = undoing.undo(self.workspace, self.reviewer, step.token)
                self.end(kept_from and f"The skip is undone, but this is another item. {kept_from}")
            except FactloupeError as error:
                self.notice = str(error)

    def _is_current(self) -> bool:
        """A window that reconnects may belong to somebody else by now."""
        return not self.over and reviewer() == self.reviewer


def turn_for(workspace: Workspace, name: str, item: Item | None) -> Turn:
    """The turn of the item in hand. That of an item which was erased on screen lasts until it is ended."""
    turn: Turn | None = st.session_state.get("review-turn")
    notice = None
    if turn and turn.reviewer == name and not just_arrived():
        if turn.over:
            notice = turn.notice
        elif (turn.item and turn.item.key) == (item and item.key):
            turn.item = item
            return turn
        elif turn.item and not find_item(workspace, turn.item.id):
            turn.erased = True
            return turn
        elif turn.item:
            notice = (
                f"This is another item. “{excerpt(turn.item, 40)}” was left alone for too long, "
                "or you went on in another window. Your draft for it is kept."
            )
    turn = st.session_state["review-turn"] = Turn(workspace, name, item, notice)
    return turn


def end_turn() -> None:
    """For a reviewer who has asked for another item."""
    if turn := st.session_state.get("review-turn"):
        turn.end()
