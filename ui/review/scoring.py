"""How the background scoring is getting on."""

import streamlit as st

from desk.jobs.background import SCORING, scoring_is_on
from desk.records import Item
from desk.storage.loading import find_item
from desk.storage.progress import left_to_score, scoring_counts
from desk.workspace import Workspace
from ui.status import show_downloads
from ui.text import plain


def show_scoring(workspace: Workspace, item: Item | None = None) -> None:
    """With an item that is on screen, the page is drawn again when its analysis arrives."""
    if not scoring_is_on():
        st.caption("Background scoring is off.")
    elif left_to_score(scoring_counts(workspace)):
        _watch(workspace, item)
    elif item and _has_news(workspace, item):
        st.rerun()


@st.fragment(run_every=2)
def _watch(workspace: Workspace, item: Item | None) -> None:
    counts = scoring_counts(workspace)
    if item and _has_news(workspace, item):
        st.rerun()
    with st.container():
        if SCORING.problem and not (item and item.problem):
            st.warning(f"{plain(SCORING.problem)} You can still log verdicts.")
        show_downloads(st.container(), SCORING.downloads)
        scored, where = (
            counts.total() - left_to_score(counts),
            f" on {SCORING.device}" if SCORING.device else "",
        )
        st.progress(scored / max(counts.total(), 1), plain(f"Scored {scored:,} of {counts.total():,}{where}"))


def _has_news(workspace: Workspace, item: Item) -> bool:
    current = find_item(workspace, item.id)
    return bool(current and (len(current.analyses), current.problem) != (len(item.analyses), item.problem))
