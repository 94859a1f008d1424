"""A post or a pair with its analysis, the same on every page."""

from collections.abc import Callable

import streamlit as st

from engine.cases import Post
from engine.entities.records import Entity
from engine.khicl.records import PostAnalysis
from ui.post.view import show_post
from ui.report import report_buttons
from ui.review.panel import show_verdicts
from ui.review.subject import Subject
from ui.text import plain
from ui.what_if import what_if


def show_case(
    subject: Subject,
    *,
    key: str,
    on_correction: Callable[[tuple[Entity, ...]], None],
    show_checks: Callable[[], None],
) -> None:
    workspace, case, analysis, blur = subject.workspace, subject.case, subject.analysis, subject.blur
    show_verdicts(subject)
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
    if subject.seen.hidden:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        report_buttons(workspace, case, subject.item, analysis, key=key)
        if analysis is None:
            return
        trying = st.toggle(
            "What if…", key=f"{key}-trying", help="Change the input and compare. Nothing is stored."
        )
        if not isinstance(analysis, PostAnalysis):  # That one names it beside its reasons.
            st.caption(f"Model {plain(analysis.model)}", width="content")
    if trying:
        with st.container(border=True):
            what_if(workspace, case, analysis, key=f"{key}-if", blur=blur)
