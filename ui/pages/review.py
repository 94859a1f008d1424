"""Review: the queue, one item at a time."""

import time
from functools import partial

import streamlit as st

from desk.records import Item
from desk.review import inbox, queue
from desk.review.rules import visible
from desk.review.undoing import last_step
from desk.review.verdicts import correct_entities
from desk.scoring.consulting import Enquiry
from desk.states import Status
from desk.storage import progress
from desk.storage.settings import Settings, read_settings
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import FactloupeError
from ui.case import show_case
from ui.items import excerpt, open_button
from ui.library.findings import known_when_ready, show_findings
from ui.notices import attempt
from ui.people import ask_name, reviewer
from ui.review.copies import show_paraphrases
from ui.review.details import show_details, show_more_pictures
from ui.review.lines import holder_of, status_of, step_in_words
from ui.review.panel import COLUMNS, show_panel
from ui.review.scoring import show_scoring
from ui.review.subject import Subject
from ui.review.toolbar import Chosen, toolbar, toolbar_state
from ui.review.turn import Turn, end_turn, turn_for
from ui.shell import go_to
from ui.text import plain
from ui.verdict import answer_form

KEYS = "Keys: each button shows its own · E explanation · N note · Esc leaves a box · / search"
MATCHES_SHOWN = 4


def page() -> None:
    workspace = Workspace.find()
    if not (batches := progress.batches(workspace)) and "review-turn" not in st.session_state:
        st.info("There is nothing to review yet. Add posts or pairs on the Import page.")
        return
    if not (name := reviewer()):
        st.markdown("Give your name to start reviewing.")
        with st.container(width=400):
            return ask_name()

    def start_over() -> None:
        attempt(queue.put_back, workspace, name)
        end_turn()

    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = toolbar(workspace, batches, start_over)
            _show_counts(workspace, chosen)
        item = queue.next_item(workspace, name, chosen.queue)
        if chosen.listed.search:
            _show_matches(workspace, name, chosen, item)
    turn = turn_for(workspace, name, item)
    if turn.item is None:
        _nothing_left(turn, searching=bool(chosen.listed.search))
    elif turn.erased:
        _erased(turn, turn.item, read_settings(workspace))
    else:
        _review(turn, turn.item, read_settings(workspace))


def _show_counts(workspace: Workspace, chosen: Chosen) -> None:
    if st.button("List", icon=":material/list:", help="These items as a table, in the Inbox."):
        go_to("inbox", toolbar_state())
    count = inbox.count_items(workspace, chosen.listed)
    if chosen.listed.search:
        st.caption(f"{count} found", width="content")
    elif Status.DONE in chosen.listed.statuses:
        st.caption(f"{count} with these filters", width="content")
    else:
        done = inbox.count_items(workspace, chosen.listed.model_copy(update={"statuses": (Status.DONE,)}))
        st.caption(f"{count} left · {done} done", width="content")


def _show_matches(workspace: Workspace, name: str, chosen: Chosen, in_hand: Item | None) -> None:
    """With those that the queue would never hand out: the done, the skipped, and colleagues'."""
    found = inbox.read_page(workspace, name, chosen.listed, MATCHES_SHOWN if in_hand else 15, folded=False)
    with st.container(gap=None):
        for line in found.lines:
            state = ", ".join(filter(None, [status_of(line, name), holder_of(line)]))
            label = f"{plain(excerpt(line.item, 110))} :gray[{plain(state)}]"
            open_button(workspace, line.item, label, key="found", type="tertiary", filters=toolbar_state())
        if found.end:
            st.caption("List shows the others.")


def _subject(turn: Turn, item: Item, settings: Settings) -> Subject:
    seen = None if item.analysis_outdated else visible(item, turn.reviewer).analysis
    blur = st.session_state.get("blur", settings.blur)
    return Subject(turn.workspace, item.case, item, seen, turn.reviewer, turn.token, turn.key, blur)


def _review(turn: Turn, item: Item, settings: Settings) -> None:
    subject = _subject(turn, item, settings)
    hidden, seen, key = subject.seen.hidden, subject.analysis, f"item-{item.key}"
    left, right = st.columns(COLUMNS, gap="medium")
    shown, searching = left.container(), left.container()
    enquiry = Enquiry(item.case, seen, item.id) if isinstance(item.case, Post) and not hidden else None
    with searching:
        known = known_when_ready(turn.workspace, enquiry, key=turn.key) if enquiry else None
    with right, st.container(gap="xsmall"):  # First, so that the buttons do not wait for the figures.
        show_panel(subject, settings.ratings, turn.saved, turn.ready)
        _steps(turn)
        if known:
            show_paraphrases(subject, known.paraphrases)
        show_scoring(turn.workspace, None if hidden or seen else item)
    with shown:
        _show_notice(turn)
        show_details(item, subject.seen)
        checks = partial(show_findings, subject, enquiry, known, key=key) if enquiry else lambda: None
        try:
            correct = partial(correct_entities, turn.workspace, item.id, turn.reviewer)
            show_case(subject, key=key, on_correction=correct, show_checks=checks)
        except FactloupeError as error:  # An explanation that fails must not take the verdict form with it.
            st.error(plain(str(error)))
        show_more_pictures(item, subject.blur)
        if hidden:
            st.info("Blind review: earlier checks and others' answers stay hidden until yours is in.")
        elif item.problem:
            st.warning(f"Not scored. {plain(item.problem)} You can still log verdicts.")
        elif item.analysis_outdated:
            st.caption("The correction is saved. The post is being scored again.")
        elif not seen:
            st.caption("The model has not scored this yet. You need not wait for it.")
    with left.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Blur pictures", settings.blur, key="blur", bind="query-params")
        st.caption(KEYS)


def _erased(turn: Turn, item: Item, settings: Settings) -> None:
    """The form stays, since what was typed in it is now nowhere else."""
    left, right = st.columns(COLUMNS, gap="medium")
    with left:
        st.error(
            "This item was erased while you had it open, so no verdict can be saved. "
            "Your note is still in the form."
        )
        st.button("Go on to the next item", type="primary", on_click=turn.end)
    subject = _subject(turn, item, settings)
    with right, st.container(gap="xsmall"):
        st.container()
        answer_form(subject, subject.draft(), settings.ratings, lambda answer: None, lambda: False)


def _show_notice(turn: Turn) -> None:
    place = st.empty()
    if turn.notice:
        place.warning(plain(turn.notice))


def _steps(turn: Turn) -> None:
    """Skip and undo, and what an undo would take back."""
    step = last_step(turn.workspace, turn.reviewer)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.button("Skip", key=f"{turn.key}-skip", on_click=turn.skip, shortcut="S", disabled=not turn.item)
        st.button(
            "Undo", key=f"{turn.key}-undo", on_click=turn.undo, args=(step,), shortcut="U", disabled=not step
        )
        told = plain(step_in_words(step)) if step else ""
        st.caption(":orange[A key came as this item appeared, and was ignored.]" if turn.too_early else told)
    turn.drawn_at = turn.drawn_at or time.monotonic()


def _nothing_left(turn: Turn, *, searching: bool) -> None:
    _show_notice(turn)
    if searching:
        st.info("No match is waiting for your verdict. Choose one to open it, or change the search.")
    else:
        st.success("Nothing is left for you under these filters. Colleagues may have some items open.")
    _steps(turn)
    if queue.has_skipped(turn.workspace, turn.reviewer):
        st.button(
            "Bring back what I skipped",
            on_click=attempt,
            args=(queue.bring_back_skipped, turn.workspace, turn.reviewer),
        )
    st.button("Look again")
