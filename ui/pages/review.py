"""Review: the queue, one item at a time."""

import time
from functools import partial

import streamlit as st

from desk.records import Answer, Item, Verdict
from desk.review import queue
from desk.review.rules import is_hidden, may_adjudicate, visible
from desk.review.verdicts import correct_entities, last_verdict
from desk.scoring.consulting import Enquiry
from desk.storage import progress
from desk.storage.settings import Settings, read_settings
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import FactloupeError
from engine.predictions import Prediction
from ui.case import show_case
from ui.items import excerpt, show_verdict
from ui.library.findings import known_when_ready, show_findings
from ui.people import ask_name, person, reviewer
from ui.review.copies import show_copies, show_paraphrases
from ui.review.details import show_details, show_more_pictures
from ui.review.scoring import show_scoring
from ui.review.source import OPENER, source_button
from ui.review.toolbar import toolbar
from ui.review.turn import Turn, turn_for
from ui.text import plain
from ui.verdict import answer_form, summary

KEYS = "Keys: a label’s number saves it · 7 to 0 rate · N note · Esc leaves a box · / search"


def page() -> None:
    workspace = Workspace.find()
    if not (batches := progress.batches(workspace)):
        st.info("There is nothing to review yet. Add posts or pairs on the Import page.")
        return
    if not (name := reviewer()):
        st.markdown("Give your name to start reviewing.")
        with st.container(width=400):
            return ask_name()
    filters = toolbar(workspace, name, batches)
    item = queue.next_item(workspace, name, filters)
    turn = turn_for(workspace, name, item)
    if item:
        _review(turn, item, read_settings(workspace))
    else:
        _nothing_left(turn)


def _review(turn: Turn, item: Item, settings: Settings) -> None:
    in_view = visible(item, turn.reviewer)
    hidden, seen = in_view.hidden, None if item.analysis_outdated else in_view.analysis
    blur = st.session_state.get("blur", settings.blur)
    left, right = st.columns([17, 9], gap="medium")
    shown, searching = left.container(), left.container()
    enquiry = Enquiry(item.case, seen, item.id) if isinstance(item.case, Post) and not hidden else None
    with searching:
        known = known_when_ready(turn.workspace, enquiry, key=turn.key) if enquiry else None
    with right:  # First, so that the buttons do not wait for the figures.
        _judge(turn, item, seen, settings, blur)
        _steps(turn, item)
        if known:
            show_paraphrases(turn.workspace, known.paraphrases, item, turn.reviewer, key=turn.key, blur=blur)
        st.toggle("Blur pictures", settings.blur, key="blur", bind="query-params")
        st.caption(KEYS)
        # Drawing the page again, when the analysis arrives, would close the dialog for a source.
        awaited = not (hidden or seen or st.session_state.get(OPENER))
        show_scoring(turn.workspace, item if awaited else None)
    with shown:
        show_details(item, in_view)
        correct = partial(correct_entities, turn.workspace, item.id, turn.reviewer)
        try:
            show_case(
                turn.workspace,
                item.case,
                seen,
                key=f"item-{item.key}",
                blur=blur,
                on_correction=correct,
                verdicts=in_view.verdicts,
                show_checks=partial(show_findings, turn.workspace, enquiry, known, key=f"item-{item.key}")
                if enquiry
                else lambda: None,
            )
        except FactloupeError as error:  # An explanation that fails must not take the verdict form with it.
            st.error(plain(str(error)))
        show_more_pictures(item, blur)
        if hidden:
            st.info("Blind review: earlier checks and others' answers stay hidden until yours is in.")
        elif item.problem:
            st.warning(f"Not scored. {plain(item.problem)} You can still log verdicts.")
        elif item.analysis_outdated:
            st.caption("The correction is saved. The post is being scored again.")
        elif not seen:
            st.caption("The model has not scored this yet. You need not wait for it.")


def _judge(
    turn: Turn,
    item: Item,
    seen: Prediction | None,
    settings: Settings,
    blur: bool,
) -> None:
    with st.container():
        boxes = show_copies(turn.workspace, item.case, item, turn.reviewer, key=turn.key, blur=blur)
        adjudicating = may_adjudicate(person(), item)
        if item.standing and not is_hidden(item, turn.reviewer):
            with st.container(border=True, gap="xsmall"):
                for verdict in filter(None, [*item.opinions.values(), item.adjudication]):
                    show_verdict(verdict)
                if adjudicating:
                    st.caption("You are adjudicating: your verdict settles this item.")

    def save(answer: Answer) -> None:
        turn.save(
            item, seen, adjudicating, answer, [id for box, id in boxes.items() if st.session_state.get(box)]
        )

    # Their own last answer, even an undone one, so that its note need not be typed again.
    start = next((each for each in reversed(item.verdicts) if each.reviewer == turn.reviewer), None)
    answer_form(item.case, settings.ratings, save, key=turn.key, start=start, ready=turn.ready)


def _steps(turn: Turn, item: Item | None) -> None:
    """Skip and undo, and what an undo would take back."""
    step: tuple[str, Verdict | None] | None = None
    told = ""
    if turn.skipped_before:
        step, told = (turn.skipped_before, None), f"Skipped {plain(turn.skipped_before)}."
    elif last := last_verdict(turn.workspace, turn.reviewer):
        judged, verdict = last
        step, told = (
            (judged.id, verdict),
            f"Last saved: **{plain(summary(verdict))}**, for “{plain(excerpt(judged, 40))}”",
        )
    with st.container(horizontal=True):
        st.button("Skip", key=f"{turn.key}-skip", on_click=turn.skip, shortcut="S", disabled=not item)
        st.button(
            "Undo", key=f"{turn.key}-undo", on_click=turn.undo, args=step, shortcut="U", disabled=not step
        )
        if item and item.kind == "post":
            source_button(turn.workspace, item, turn.reviewer)
    st.caption(":orange[A key came as this item appeared, and was ignored.]" if turn.too_early else told)
    turn.drawn_at = turn.drawn_at or time.monotonic()


def _nothing_left(turn: Turn) -> None:
    st.success("Nothing is left for you under these filters. Colleagues may have some items open.")
    _steps(turn, None)
    if queue.has_skipped(turn.workspace, turn.reviewer):
        st.button(
            "Bring back what I skipped",
            on_click=queue.bring_back_skipped,
            args=(turn.workspace, turn.reviewer),
        )
    st.button("Look again")
