"""The result on Check. Whatever is stored of the case is read afresh each time that it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from desk.records import Item, Verdict, new_token
from desk.review.checked import stored_as
from desk.review.drafts import drop_draft
from desk.review.rules import is_hidden
from desk.review.verdicts import correct_entities, withdraw_verdict
from desk.scoring.consulting import Enquiry
from desk.scoring.screen import predict_at_desk
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Post
from engine.entities.records import Entity
from engine.errors import FactloupeError
from ui.case import show_case
from ui.checking import Checked, leave_case
from ui.choose import clear_input, refill_input
from ui.items import local_time, summary
from ui.library.findings import known_when_ready, show_findings
from ui.notices import attempt
from ui.people import ask_name, reviewer
from ui.review.copies import show_copies, show_paraphrases
from ui.review.panel import COLUMNS, dispute_in_words, show_panel
from ui.review.subject import Subject
from ui.scoring import analysis_when_ready
from ui.text import plain


@dataclass
class Form:
    """The state of the verdict form in this window."""

    token: str = field(default_factory=new_token)
    changing: bool = False
    """Whether it is open although the reviewer has a verdict."""


def show_result(checked: Checked) -> None:
    workspace, name = Workspace.find(), reviewer() or ""
    settings, item = read_settings(workspace), stored_as(workspace, checked.case)
    case, hidden = checked.case, bool(item and is_hidden(item, name))
    if item and isinstance(case, Post) and isinstance(item.case, Post) and item.corrections:
        case = replace(case, entities=item.case.entities)

    form: Form = st.session_state.setdefault(f"form-{checked.name}", Form())

    def correct(entities: tuple[Entity, ...]) -> None:
        if item and name:
            correct_entities(workspace, item.id, name, entities)
        elif item:
            raise FactloupeError("This post is stored. Give your name to correct it.")
        elif isinstance(case, Post):
            checked.case = replace(case, entities=entities)

    left, right = st.columns(COLUMNS, gap="medium")
    with left:
        _show_ways_back(checked, item, hidden)
        shown = st.container()
        analysis = None if hidden else analysis_when_ready(workspace, case, predict_at_desk)
        subject = Subject(
            workspace, case, item, analysis, name, form.token, f"check-{checked.name}", settings.blur
        )
        enquiry = Enquiry(case, analysis, subject.id) if isinstance(case, Post) and not hidden else None
        known = known_when_ready(workspace, enquiry, key=subject.key) if enquiry and analysis else None
        checks = partial(show_findings, subject, enquiry, known, key=subject.key) if enquiry else lambda: None
        with shown:
            show_case(subject, key=subject.key, on_correction=correct, show_checks=checks)
    with right, st.container(gap="xsmall"):
        if name:
            _judge(form, subject, settings.ratings)
        else:
            show_copies(subject, offer=False)
            st.caption("Give your name to log a verdict.")
            ask_name()
        if known:
            show_paraphrases(subject, known.paraphrases)
        if checked.credit:
            st.caption(plain(f"An example with an invented text. {checked.credit}"))


def _show_ways_back(checked: Checked, item: Item | None, hidden: bool) -> None:
    def back() -> None:
        refill_input(checked.case)
        leave_case()

    def anew() -> None:
        clear_input()
        leave_case()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the input", icon=":material/arrow_back:", type="tertiary", on_click=back)
        st.button("Check another", icon=":material/add:", type="tertiary", on_click=anew)
        if item:
            said = f"The desk holds this as {item.id}, in {item.batch}."
            if hidden:
                said += " It is in blind review, so the rest is hidden until your verdict is in."
            elif item.corrections:
                last = item.corrections[-1]
                names = ", ".join(each.label for each in last.entities) or "none"
                said += f" {last.reviewer} corrected its entities on {local_time(last.at)}: {names}."
            st.caption(plain(said))


def _judge(form: Form, subject: Subject, scale: Sequence[str]) -> None:
    item, name = subject.item, subject.reviewer
    own = next((each for each in reversed(item.standing) if each.reviewer == name), None) if item else None

    def reopen(changing: bool) -> None:
        form.token, form.changing = new_token(), changing

    def undo(verdict: Verdict) -> None:
        attempt(withdraw_verdict, subject.workspace, subject.id, verdict.token, name)
        reopen(False)

    def discard() -> None:
        attempt(drop_draft, subject.workspace, subject.id, name)
        reopen(False)

    def ready() -> bool:
        return reviewer() == name and form.token == subject.token

    show_panel(subject, scale, lambda saved: reopen(False), ready, with_form=form.changing or not own)
    if item and own and form.changing:
        st.button("Keep the saved verdict", on_click=discard)
    elif item and own:
        if dispute := dispute_in_words(item, name):
            st.warning(plain(dispute))
        else:
            st.success(f"Saved: {plain(summary(own))}. It is in History.")
        with st.container(horizontal=True):
            st.button("Change", key=f"{subject.key}-change", on_click=reopen, args=(True,))
            st.button("Undo", key=f"{subject.key}-undo-{hash(own.token)}", on_click=undo, args=(own,))
