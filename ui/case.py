"""A post or a pair with its analysis, the same on every page."""

from collections.abc import Callable, Sequence

import streamlit as st

from desk.records import Verdict
from desk.workspace import Workspace
from engine.cases import Case, Post
from engine.entities.records import Entity
from engine.khicl.records import PostAnalysis
from engine.predictions import Prediction
from ui.post.view import show_post
from ui.report import report_button
from ui.text import plain
from ui.what_if import what_if


def show_case(
    workspace: Workspace,
    case: Case,
    analysis: Prediction | None,
    *,
    key: str,
    blur: bool = False,
    on_correction: Callable[[tuple[Entity, ...]], None] | None = None,
    verdicts: Sequence[Verdict] = (),
    show_checks: Callable[[], None] = lambda: None,
) -> None:
    """`verdicts` go into the report that can be downloaded here."""
    if isinstance(case, Post):
        assert analysis is None or analysis.kind == "post"
        show_post(
            workspace,
            case,
            analysis,
            key=key,
            blur=blur,
            on_correction=on_correction,
            show_checks=show_checks,
        )
    else:
        from ui.pair.view import show_pair

        assert analysis is None or analysis.kind == "pair"
        show_pair(workspace, case, analysis, key=key, blur=blur)
    if analysis is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        trying = st.toggle(
            "What if…", key=f"{key}-trying", help="Change the input and compare. Nothing is stored."
        )
        report_button(workspace, case, analysis, verdicts, key=key)
        if not isinstance(analysis, PostAnalysis):  # That one names it beside its reasons.
            st.caption(f"Model {plain(analysis.model)}", width="content")
    if trying:
        with st.container(border=True):
            what_if(workspace, case, analysis, key=f"{key}-if", blur=blur)
