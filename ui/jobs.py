"""A job's progress, with its Cancel button."""

import streamlit as st

from desk.jobs.queues import cancel, recent
from desk.jobs.records import Job, Work
from desk.states import JobState
from desk.workspace import Workspace
from ui.notices import attempt
from ui.status import show_downloads
from ui.text import plain


@st.fragment(run_every=1)
def watch_job(workspace: Workspace, watched: Job[Work], when_cancelling: str) -> None:
    """Draws the whole page again when the job has ended."""
    job = next((each for each in recent(workspace, type(watched.work)) if each.token == watched.token), None)
    if job is None or not job.under_way:
        st.rerun()
    if job.state == JobState.CANCELLING:
        st.info(when_cancelling)
        return
    st.progress(job.done, plain(job.step))
    st.button("Cancel", f"cancel-{job.token}", on_click=attempt, args=(cancel, workspace, job.token))
    if job.work.needs_models:
        show_downloads(st.container())
