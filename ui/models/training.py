"""Retraining on the desk's verdicts, and the search for labels to check again."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st
from more_itertools import last

from desk.jobs.queues import recent, submit
from desk.jobs.retraining import LabelInDoubt, Learning, Recheck, Retrain
from desk.scoring.catalogue import Slot
from desk.states import JobState
from desk.storage.loading import find_item
from desk.workspace import Workspace
from engine.cases import Question
from engine.errors import FactloupeError
from explain.findings import label_words
from ui.jobs import watch_job
from ui.models.record import list_items
from ui.text import marked, plain

_KINDS: tuple[type[Learning], ...] = Retrain, Recheck


def show_training(workspace: Workspace, slot: Slot) -> None:
    job = last(recent(workspace, *_KINDS), None)
    st.subheader("Learn from the desk's verdicts", anchor=False)
    st.caption(
        "An item counts once its label is settled: adjudicated, or agreed by those who judged it. "
        "The model in use stays in use until you adopt the new one."
    )
    if job and job.under_way:
        return watch_job(workspace, job, "Cancelling. No model will be saved.")
    with st.container(horizontal=True):
        if st.button("Retrain", type="primary"):
            _start(workspace, Retrain(slot=slot.key, name=f"desk-{datetime.now():%Y%m%d-%H%M%S}"))
        if st.button(
            "Find labels to check again", help="Those that a model doubts when it has not learned them."
        ):
            _start(workspace, Recheck(slot=slot.key))
    if job is None or job.work.slot != slot.key:
        return
    if job.work.left_out:
        with st.expander(
            f"Left out, as a picture is missing or damaged: {len(job.work.left_out):,}",
            icon=":material/warning:",
        ):
            marked("\n".join(job.work.left_out))
    if job.state == JobState.CANCELLED:
        st.info("The training was cancelled. The model in use is unchanged.")
    elif job.state == JobState.FAILED:
        st.warning(f"{plain(job.step)} The model in use is unchanged.")
    elif isinstance(job.work, Retrain):
        st.success(f"{plain(job.work.name)} is trained.")
    elif isinstance(job.work, Recheck):
        _show_doubted(workspace, job.work.doubted)


def _show_doubted(workspace: Workspace, doubted: Sequence[LabelInDoubt]) -> None:
    """Those whose label is still the one that was doubted."""
    entries = [
        (each.id, f"labelled {label_words(question, each.label)}; {each.likelihood:.0%} likely")
        for each in doubted
        if (question := _still_doubted(workspace, each))
    ]
    st.markdown("**Check these again**" if doubted else "The model doubts none of the labels.")
    if gone := len(doubted) - len(entries):
        st.caption(f"{gone} of {len(doubted)} have since been changed or erased.")
    list_items(workspace, entries, "doubted")


def _still_doubted(workspace: Workspace, doubt: LabelInDoubt) -> Question | None:
    item = find_item(workspace, doubt.id)
    labels = item.settled.by_question if item and item.settled else {}
    unchanged = (question for question, label in labels.items() if label == doubt.label)
    return next((question for question in unchanged if doubt.question in (None, question)), None)


def _start(workspace: Workspace, work: Learning) -> None:
    try:
        submit(workspace, work)
    except FactloupeError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()
