"""Models: their records, retraining on the desk's labels, adopting and rolling back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.learning import adoption
from desk.learning.lineage import read_lineage
from desk.scoring.catalogue import SLOTS, Slot, adopted, model_folders, slot_of
from desk.workspace import Workspace
from engine.errors import ModelError
from ui.models.record import show_record
from ui.models.training import show_training
from ui.notices import attempt
from ui.text import plain


def page() -> None:
    workspace = Workspace.find()
    chosen = st.segmented_control(
        "Models for",
        list(SLOTS),
        default="en",
        required=True,
        format_func=lambda key: SLOTS[key].title[0].upper() + SLOTS[key].title[1:],
        key="role",
        bind="query-params",
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_training(workspace, SLOTS[chosen])
    with right:
        _show_models(workspace, SLOTS[chosen])


def _show_models(workspace: Workspace, slot: Slot) -> None:
    *earlier, used = adopted(workspace, slot)
    folders = {folder.name: folder for folder in model_folders(workspace) if _fills(folder, slot)}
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
        key=f"model-{slot.key}-{used}-{len(folders)}",
    )
    if name is None:
        st.warning("No model for these is installed.")
        return
    if (lineage := read_lineage(folders[name])).examples:
        st.markdown(
            plain(f"Learned from {lineage.examples:,} labels on {lineage.trained_on}. {lineage.finding}")
        )
    # Each button keeps its place, so that a second click never lands on the other.
    with st.container(horizontal=True):
        adopt = partial(in_model_process, adoption.adopt, workspace, name)
        st.button(
            "Adopt this model",
            f"adopt-{name}",
            type="primary",
            disabled=name == used,
            on_click=_change,
            args=(name, adopt),
        )
        if earlier:
            back = partial(adoption.roll_back, workspace, slot, used)
            st.button(
                f"Roll back to {plain(earlier[-1])}",
                f"leave-{used}",
                on_click=_change,
                args=(earlier[-1], back),
            )
    changed_to, count = st.session_state.get("model changed", (None, 0))
    if changed_to == used:
        st.success(
            f"{plain(used)} is in use. Open items to be scored again: {count:,}. "
            f"Finished ones keep their analysis."
        )
    show_record(workspace, folders[name])


def _fills(folder: Path, slot: Slot) -> bool:
    try:
        return slot_of(folder) == slot
    except ModelError as error:
        st.warning(plain(str(error)))
        return False


def _change(name: str, change: Callable[[], int]) -> None:
    attempt(lambda: st.session_state.update({"model changed": (name, change())}))
