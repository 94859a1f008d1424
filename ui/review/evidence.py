"""The passages of a pair's document that a reviewer marks as evidence. They are saved with the verdict."""

from collections.abc import Sequence

import streamlit as st

from desk.review.drafts import Draft, keep_draft
from engine.cases import Pair
from engine.factify.records import PairAnalysis
from engine.predictions import Prediction
from engine.records import Span
from ui.notices import attempt
from ui.passages import mark_passages
from ui.review.subject import Subject, close_dialog
from ui.text import marked, plain, shortened

DIALOG = "evidence"


def show_evidence(subject: Subject, chosen: Sequence[Span]) -> None:
    if not (isinstance(pair := subject.case, Pair) and pair.document.strip()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        first = f": “{shortened(pair.document[chosen[0].start : chosen[0].end], 40)}”" if chosen else ""
        st.markdown(f"**Your evidence**: {len(chosen) or 'none'} marked{plain(first)}", width="stretch")
        st.button(
            "Mark evidence",
            f"{subject.key}-evidence",
            icon=":material/ink_highlighter:",
            type="tertiary",
            on_click=subject.open_dialog,
            args=(DIALOG,),
        )
    if subject.dialog == DIALOG:
        _ask(subject, pair, chosen)


def suggested_passages(analysis: Prediction | None) -> Sequence[Span]:
    return analysis.evidence if isinstance(analysis, PairAnalysis) else ()


@st.dialog("Mark the evidence", width="large", on_dismiss=close_dialog)
def _ask(subject: Subject, pair: Pair, chosen: Sequence[Span]) -> None:
    def keep(spans: tuple[Span, ...]) -> None:
        attempt(
            keep_draft, subject.workspace, subject.id, subject.reviewer, subject.token, Draft(evidence=spans)
        )

    marked(shortened(pair.claim, 600))
    mark_passages(
        pair.document, chosen, suggested_passages(subject.analysis), keep, key=f"{subject.key}-passages"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Done", type="primary"):
            close_dialog()
            st.rerun()
        st.caption("The marks are saved with your verdict.")
