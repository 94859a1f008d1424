"""The case that a reviewer is working on, whether on Check or on Review."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st
from more_itertools import last

from desk.records import Answer, Item
from desk.review.checked import checked_id, store_checked
from desk.review.drafts import Draft, read_draft
from desk.review.rules import Visible, visible
from desk.workspace import Workspace
from engine.cases import Case
from engine.predictions import Prediction


@dataclass(frozen=True)
class Subject:
    workspace: Workspace
    case: Case
    item: Item | None
    """None for a case on Check that is not stored."""
    analysis: Prediction | None
    """The one on screen."""
    reviewer: str
    token: str
    """That of the verdict which the form will save."""
    key: str
    blur: bool

    @cached_property
    def id(self) -> str:
        return self.item.id if self.item else checked_id(self.case)

    @cached_property
    def seen(self) -> Visible:
        return visible(self.item, self.reviewer) if self.item else Visible(False, {}, (), (), None)

    @property
    def claim(self) -> str:
        return (self.seen.wording and self.seen.wording.claim) or self.case.text

    @property
    def earlier(self) -> Answer | None:
        """The reviewer's standing answer or else their undone one, whose note need not be typed again."""
        own = [each for each in self.seen.verdicts if each.reviewer == self.reviewer]
        return last([each for each in own if not each.withdrawn_at] or own, None)

    def draft(self) -> Draft:
        return read_draft(self.workspace, self.id, self.reviewer, self.earlier)

    def stored(self) -> str:
        """Its id, once it is stored."""
        return self.item.id if self.item else store_checked(self.workspace, self.case, self.reviewer)

    # A dialog is drawn from the session, so that no analysis that arrives behind it closes it.

    @property
    def dialog(self) -> str | None:
        key, name = st.session_state.get("dialog", (None, None))
        return name if key == self.key else None

    def open_dialog(self, name: str) -> None:
        st.session_state["dialog"] = self.key, name


def close_dialog() -> None:
    st.session_state.pop("dialog", None)
