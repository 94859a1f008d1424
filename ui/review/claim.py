"""The boxes for an item's claim and claimant. What is typed is stored at once."""

import streamlit as st

from desk.review.sources import word_claim
from engine.khicl.records import main_claim
from ui.notices import attempt
from ui.review.subject import Subject

LONGEST = 2000
"""A longer text is not put in the box, where it would have to be deleted before a claim could be typed."""


def show_claim(subject: Subject) -> None:
    wording = subject.seen.wording
    # Named after the colleagues' last change, which then replaces what the boxes hold.
    theirs = [] if subject.seen.hidden or not subject.item else subject.item.wordings
    changed = max((each.at.timestamp() for each in theirs if each.reviewer != subject.reviewer), default=0)
    key = f"{subject.key}-{changed}-{st.session_state.get(f'{subject.key}-filled', 0)}"
    boxes = {name: f"{key}-{name}-as-typed" for name in ("claim", "claimant")}  # typing.js applies these.

    def store(**changes: str) -> None:
        attempt(lambda: word_claim(subject.workspace, subject.stored(), subject.reviewer, **changes))

    def typed(name: str) -> None:
        store(**{name: st.session_state[boxes[name]][:100_000]})

    def fill(claim: str) -> None:
        store(claim=claim)
        st.session_state[f"{subject.key}-filled"] = st.session_state.get(f"{subject.key}-filled", 0) + 1

    with st.container(horizontal=True, gap="xsmall"):
        st.text_area(
            "The claim",
            subject.claim if (wording and wording.claim) or len(subject.claim) <= LONGEST else "",
            68,
            key=boxes["claim"],
            on_change=typed,
            args=("claim",),
            placeholder="In one sentence",
            help="As the report and ClaimReview will quote it. The item's own text does not change.",
        )
        with st.container(width=170, gap=None):
            st.text_input(
                "Claimant",
                wording.claimant if wording else "",
                key=boxes["claimant"],
                on_change=typed,
                args=("claimant",),
                placeholder="Who said it",
            )
            marked = main_claim(subject.case.text, subject.analysis)
            if marked.split() != subject.case.text.split() and not (wording and wording.claim):
                st.button(
                    "Use the marked claim", f"{key}-use", on_click=fill, args=(marked,), type="tertiary"
                )
