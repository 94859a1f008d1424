"""Check: one post or pair, its explanation and a verdict."""

from dataclasses import replace
from functools import partial
from typing import cast

import streamlit as st

from desk.intake.samples import samples
from desk.storage import store
from desk.storage.loading import find_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Case, Post
from engine.entities.records import Entity
from ui.choose import enter_case, pick_example
from ui.people import reviewer
from ui.scoring import analysis_when_ready, score_afresh
from ui.text import plain


def page() -> None:
    if "checked" in st.session_state:
        return _show(Workspace.find(), *st.session_state["checked"])
    st.subheader("Check a post, or a claim against a document", anchor=False)
    if case := enter_case("Check"):
        _open(case, "")
    st.subheader("Or try an example", anchor=False)
    if name := pick_example():
        _open(samples()[name].case, samples()[name].credit)


def _open(case: Case, credit: str) -> None:
    st.session_state["checked"] = case, credit
    score_afresh()
    st.rerun()


def _show(workspace: Workspace, case: Case, credit: str) -> None:
    from desk.review.verdicts import checked_id
    from desk.scoring.consulting import Enquiry
    from desk.scoring.screen import predict_at_desk
    from ui.case import show_case
    from ui.library.findings import known_when_ready, show_findings
    from ui.review.copies import show_copies, show_paraphrases
    from ui.verdict import verdict_form

    def correct(entities: tuple[Entity, ...]) -> None:
        st.session_state["checked"] = replace(cast(Post, case), entities=entities), credit

    key = f"check-{st.session_state['scoring round']}"
    left, right = st.columns([17, 9], gap="medium")
    with left:
        shown = st.container()
        analysis = analysis_when_ready(workspace, case, predict_at_desk)
        enquiry = Enquiry(case, analysis, checked_id(case)) if isinstance(case, Post) else None
        known = known_when_ready(workspace, enquiry, key=key) if enquiry and analysis else None
        checks = partial(show_findings, workspace, enquiry, known, key=key) if enquiry else lambda: None
        with shown:
            show_case(workspace, case, analysis, key=key, on_correction=correct, show_checks=checks)
    with right:
        stored = find_item(workspace, checked_id(case)) if store.exists(workspace) else None
        blur = read_settings(workspace).blur
        show_copies(workspace, case, stored, reviewer(), key=key, blur=blur, offer=False)
        verdict_form(workspace, case, analysis, key=key)
        st.button(
            "Check another", icon=":material/arrow_back:", on_click=st.session_state.pop, args=("checked",)
        )
        if known:
            show_paraphrases(workspace, known.paraphrases, stored, reviewer(), key=key, blur=blur)
        if credit:
            st.caption(plain(f"An example with an invented text. {credit}"))
