"""Scores the case that is on the screen."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from desk.scoring.predicting import predict_one
from desk.workspace import Workspace
from engine.cases import Case
from engine.errors import ModelError
from engine.predictions import Prediction
from ui.background import when_ready
from ui.text import plain


def analysis_when_ready(
    workspace: Workspace, case: Case, predict: Callable[[Workspace, Case], Prediction] = predict_one
) -> Prediction | None:
    """None while the model works, and if it cannot. Either way the page says so."""
    work = partial(predict, workspace, case)
    try:
        return when_ready(("analysis", predict, case, st.session_state.get("scoring round")), work, "Scoring")
    except ModelError as error:
        st.warning(f"Not scored. {plain(str(error))}")
        return None


def score_afresh() -> None:
    """For a case brought again: the model in use or the graph may have changed since."""
    st.session_state["scoring round"] = st.session_state.get("scoring round", 0) + 1
