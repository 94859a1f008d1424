"""Inbox, the first page: the day's work, and the queue as a table."""

from datetime import datetime, time

import streamlit as st

from desk.review import inbox
from desk.storage import progress
from desk.workspace import Workspace
from ui.items import start_reviewing
from ui.people import ask_name, local_zone, reviewer
from ui.review.toolbar import toolbar_state
from ui.shell import go_to

ABOUT = "From a tip to a finding that an editor can use."


def page() -> None:
    workspace = Workspace.find()
    if not (batches := progress.batches(workspace)):
        return _welcome()
    from ui.inbox.listing import show_listing  # The welcome is drawn without waiting for these.

    name = reviewer()
    midnight = datetime.combine(datetime.now(local_zone()), time(), local_zone())
    day = inbox.days_work(workspace, name, midnight)
    figures = {
        "To review": day.to_review,
        "Assigned to you": day.assigned,
        "Disputed": day.disputed,
        "Verdicts today": day.judged,
        "Yours today": day.judged_by_you,
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(gap=None):
            st.title("Factloupe", anchor=False)
            st.caption(ABOUT)
        for label, figure in figures.items():
            st.metric(label, f"{figure:,}", width="content")
        if st.button("Start reviewing", type="primary", icon=":material/rule:"):
            start_reviewing(workspace, toolbar_state())
    if not name:
        with (
            st.expander("Give your name to open, assign or judge items", expanded=True),
            st.container(width=400),
        ):
            ask_name()
    show_listing(workspace, batches, name)


def _welcome() -> None:
    from ui.checking import offer_check

    st.title("Factloupe", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{ABOUT} The inbox is empty: import a file of tips, or check one here.", width="content")
        if st.button("Import a file", icon=":material/upload:"):
            go_to("intake")
    offer_check()
