"""How the background scoring is getting on."""

import streamlit as st
from more_itertools import last

from desk.jobs.queues import recent
from desk.jobs.upkeep import ScoreItems
from desk.records import Item
from desk.states import JobState
from desk.storage.loading import find_item
from desk.storage.progress import left_to_score, scoring_counts
from desk.workspace import Workspace
from engine.environment import environment
from ui.status import show_downloads
from ui.text import plain


def show_scoring(workspace: Workspace, item: Item | None = None) -> None:
    """With an item that is on screen, the page is drawn again when its analysis arrives."""
    if not environment().scoring:
        st.caption("Background scoring is off.")
    elif left_to_score(scoring_counts(workspace)):
        _watch(workspace, item)
    elif item and _has_news(workspace, item):
        st.rerun()


@st.fragment(run_every=2)
def _watch(workspace: Workspace, item: Item | None) -> None:
    counts, jobs = scoring_counts(workspace), recent(workspace, ScoreItems)
    # An attempt that has scored nothing yet does not show that the fault is over.
    job = last((each for each in jobs if each.done or not each.under_way), last(jobs, None))
    if item and _has_news(workspace, item):
        st.rerun()
    with st.container():
        if job and job.state == JobState.FAILED and not (item and item.problem):
            st.warning(f"Scoring has paused. {plain(job.step)} You can still log verdicts.")
        show_downloads(st.container())
        scored = counts.total() - left_to_score(counts)
        where = f" on {job.work.place}" if job and job.work.place else ""
        st.progress(scored / max(counts.total(), 1), plain(f"Scored {scored:,} of {counts.total():,}{where}"))


def _has_news(workspace: Workspace, item: Item) -> bool:
    current = find_item(workspace, item.id)
    return bool(current and (len(current.analyses), current.problem) != (len(item.analyses), item.problem))
