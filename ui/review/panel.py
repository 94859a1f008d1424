"""The right-hand side of Check and Review: the claim, the sources, earlier verdicts and the form."""

from collections.abc import Callable, Sequence

import streamlit as st

from desk.records import Answer, Item, Verdict
from desk.review.rules import may_adjudicate
from desk.review.verdicts import save_verdict
from desk.states import Status
from ui.items import show_verdict, summary
from ui.people import person
from ui.review.claim import show_claim
from ui.review.copies import show_copies
from ui.review.evidence import show_evidence
from ui.review.sources import show_sources
from ui.review.subject import Subject
from ui.verdict import answer_form

COLUMNS = (10, 7)
"""The widths of the case and of this panel."""


def show_panel(
    subject: Subject,
    scale: Sequence[str],
    on_saved: Callable[[Item], None],
    ready: Callable[[], bool],
    *,
    with_form: bool = True,
) -> None:
    item = subject.item
    adjudicating = bool(item and may_adjudicate(person(), item))
    draft = subject.draft()
    with st.container(gap="xsmall"):  # One block, so that the form keeps its place whatever stands above it.
        boxes = show_copies(subject, offer=with_form)
        show_claim(subject)
        show_sources(subject)
        if with_form:
            show_evidence(subject, draft.evidence)
        if adjudicating and with_form:
            st.caption("You are adjudicating: your verdict settles this item.")

    def save(answer: Answer) -> None:
        verdict = Verdict(
            **dict(answer), reviewer=subject.reviewer, token=subject.token, adjudicated=adjudicating
        )
        copies = [id for box, id in boxes.items() if st.session_state.get(box)]
        on_saved(
            save_verdict(
                subject.workspace, subject.stored(), verdict, subject.analysis, copies, person(), item
            )
        )

    if with_form:
        answer_form(subject, draft, scale, save, ready)


def dispute_in_words(item: Item, reviewer: str) -> str | None:
    """For somebody who has just saved, if their verdict differs from a colleague's."""
    if item.status != Status.DISPUTED:
        return None
    others = "; ".join(f"{name}: {summary(each)}" for name, each in item.opinions.items() if name != reviewer)
    return f"Saved with your note, but the item is now disputed ({others}). An admin settles it."


def show_verdicts(subject: Subject) -> None:
    """Those that count. They stand over the case, since the form must stay in view."""
    if (item := subject.item) is None or subject.seen.hidden or not item.standing:
        st.empty()  # So that what follows keeps its place, and is not drawn anew, when a verdict comes.
        return
    verdicts = [*item.opinions.values(), *filter(None, [item.adjudication])]
    long = sum(100 + len(each.note) + len(each.explanation) for each in verdicts) > 600
    with st.container(border=True, gap="xsmall", height=170 if long else "content"):
        for verdict in verdicts:
            show_verdict(verdict, item)
