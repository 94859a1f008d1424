"""Retraining on the desk's verdicts, and the search for labels to check again."""

from datetime import datetime

import streamlit as st

from desk.jobs import retraining
from desk.jobs.retraining import Job
from desk.scoring.catalogue import Slot
from desk.workspace import Workspace
from engine.errors import FactloupeError
from ui.models.record import list_items
from ui.text import plain


def show_training(workspace: Workspace, slot: Slot) -> None:
    role = slot.key
    job = retraining.current(workspace)
    st.subheader("Learn from the desk's verdicts", anchor=False)
    st.caption(
        "An item counts once its label is settled: adjudicated, or agreed by those who judged it. "
        "The model in use stays in use until you adopt the new one."
    )
    if job and job.under_way:
        return _show_progress(workspace)
    with st.container(horizontal=True):
        if st.button("Retrain", type="primary"):
            _start(workspace, Job(task="retrain", role=role, name=f"desk-{datetime.now():%Y%m%d-%H%M%S}"))
        if st.button(
            "Find labels to check again", help="Those that a model doubts when it has not learned them."
        ):
            _start(workspace, Job(task="recheck", role=role))
    if job is None or job.role != role:
        return
    if job.state == "failed":
        st.warning(f"{plain(job.step)} The model in use is unchanged.")
    elif job.task == "retrain":
        st.success(f"{plain(job.name)} is trained.")
    else:
        st.markdown("**Check these again**" if job.doubted else "The model doubts none of the labels.")
        entries = [(each.id, f"labelled {each.label}; {each.likelihood:.0%} likely") for each in job.doubted]
        list_items(workspace, entries, "doubted")


def _start(workspace: Workspace, job: Job) -> None:
    try:
        retraining.start(workspace, job)
    except FactloupeError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()


@st.fragment(run_every=1)
def _show_progress(workspace: Workspace) -> None:
    job = retraining.current(workspace)
    if job is None or not job.under_way:
        st.rerun()
    st.progress(job.done, plain(job.step))
    st.button("Cancel", on_click=retraining.cancel, args=(workspace,))
