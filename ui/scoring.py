"""Scores the case that is on the screen."""

import streamlit as st

from desk.scoring import Analysis, Unscored, analyse
from desk.workspace import Workspace
from engine.cases import Case
from engine.errors import ModelError
from ui.background import when_ready
from ui.text import plain


def analysis_when_ready(workspace: Workspace, case: Case) -> Analysis | None:
    """None while the model works, and if it cannot. Either way the page says so."""

    def work() -> Analysis:
        (result,) = analyse(workspace, [case])
        if isinstance(result, Unscored):
            raise ModelError(result.cause)
        return result

    try:
        return when_ready(("analysis", case, st.session_state.get("scoring round")), work, "Scoring")
    except ModelError as error:
        st.warning(f"Not scored. {plain(str(error))}")
        return None


def score_afresh() -> None:
    """For a case brought again: the model in use or the graph may have changed since."""
    st.session_state["scoring round"] = st.session_state.get("scoring round", 0) + 1
