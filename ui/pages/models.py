"""Models: their records, retraining on the desk's labels, adopting and rolling back."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from desk.jobs import retraining
from desk.jobs.retraining import Job
from desk.learning import adoption
from desk.learning.lineage import read_lineage
from desk.scoring.catalogue import ROLES, Role, adopted, model_folders, role_of
from desk.workspace import Workspace
from engine.errors import FactloupeError, ModelError
from ui.models.record import list_items, show_record
from ui.text import plain


def page() -> None:
    workspace = Workspace.find()
    role: Role = st.segmented_control(
        "Models for",
        list(ROLES),
        default="en",
        required=True,
        format_func=lambda each: ROLES[each][0].upper() + ROLES[each][1:],
        key="role",
        bind="query-params",
    )
    if message := st.session_state.pop("models-message", None):
        st.success(message)
    left, right = st.columns([2, 3], gap="large")
    with left:
        _show_training(workspace, role)
    with right:
        _show_models(workspace, role)


def _show_training(workspace: Workspace, role: Role) -> None:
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


def _show_models(workspace: Workspace, role: Role) -> None:
    *earlier, used = adopted(workspace, role)
    folders = {folder.name: folder for folder in model_folders(workspace) if _judges(folder, role)}
    newest_first = sorted(
        folders,
        key=lambda name: (
            -folders[name].stat().st_mtime if folders[name].is_relative_to(workspace.root) else 0
        ),
    )
    name = st.selectbox(
        "Model",
        newest_first,
        format_func=lambda each: f"{each} (in use)" if each == used else each,
        key=f"model-{role}-{used}-{len(folders)}",
    )
    if name is None:
        st.warning("No model for these is installed.")
        return
    if (lineage := read_lineage(folders[name])).examples:
        st.markdown(
            plain(f"Learned from {lineage.examples:,} labels on {lineage.trained_on}. {lineage.finding}")
        )
    with st.container(horizontal=True):
        if name != used and st.button("Adopt this model", type="primary"):
            _changed(name, adoption.adopt(workspace, name))
        if earlier and st.button(f"Roll back to {plain(earlier[-1])}"):
            _changed(earlier[-1], adoption.roll_back(workspace, role))
    show_record(workspace, folders[name])


def _judges(folder: Path, role: Role) -> bool:
    try:
        return role_of(folder) == role
    except ModelError as error:
        st.warning(plain(str(error)))
        return False


def _changed(name: str, queued: int) -> None:
    st.session_state["models-message"] = (
        f"{plain(name)} is in use. Open items to be scored again: {queued:,}. Finished ones "
        f"keep their analysis."
    )
    st.rerun()
