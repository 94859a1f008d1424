"""The form in which a reviewer gives a verdict."""

from collections.abc import Callable, Sequence

import streamlit as st
from pydantic import ValidationError

from desk.records import Answer, Labels, Verdict, new_token
from desk.review.verdicts import checked_id, save_checked, withdraw_verdict
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Case
from engine.errors import FactloupeError
from engine.predictions import Prediction
from ui.people import ask_name, reviewer
from ui.text import plain

# For each label that can be asked: its heading, and each choice's name, key and meaning.
CHOICES = {
    "label": (
        "The post is",
        {
            "rumor": (
                "Rumor",
                "1",
                "Needs checking: unverified when posted, or a faked or misused picture. It may prove true.",
            ),
            "non-rumor": (
                "Non-rumor",
                "2",
                "Verified when posted, or it claims nothing, and any picture is what it seems.",
            ),
        },
    ),
    "text_label": (
        "The claim's text is",
        {
            "entailed": ("Supported", "1", "Entailed: the document bears out the claim."),
            "not_entailed": (
                "Not shown",
                "2",
                "Not entailed: the document neither bears it out nor denies it.",
            ),
            "refuted": ("Refuted", "3", "The document contradicts the claim."),
        },
    ),
    "image_label": (
        "The claim's picture is",
        {
            "entailed": (
                "The same",
                "4",
                "Entailed: the same photo as the document's, or plainly the same scene.",
            ),
            "not_entailed": ("Different", "5", "Not entailed: another picture."),
            "refuted": ("Altered", "6", "Refuted: the same photo, with its content changed."),
        },
    ),
}


def in_words(labels: Labels) -> str:
    """Such as "rumor", or "text supported, picture altered"."""
    sides = {"label": "", "text_label": "text ", "image_label": "picture "}
    return ", ".join(
        side + CHOICES[name][1][value][0].lower()
        for name, side in sides.items()
        if (value := getattr(labels, name))
    )


def summary(answer: Answer) -> str:
    return in_words(answer) + (f"; rated {answer.rating}" if answer.rating else "")


def answer_form(
    case: Case,
    ratings: Sequence[str],
    on_answer: Callable[[Answer], None],
    *,
    key: str,
    start: Answer | None = None,
    ready: Callable[[], bool] = lambda: True,
) -> None:
    """Calls `on_answer` on the press that gives the last label. A press while not `ready` is dropped.

    The fields and the buttons share one form, or a shortcut would send the note as it was before typing.
    """
    key = f"{key}-verdict"  # keys.js finds the note and the rating by this.
    start = start or Answer()
    picked = st.session_state.get(f"{key}-picked", {})
    problem = st.session_state.pop(f"{key}-problem", None)
    with st.form(key, enter_to_submit=False):
        for name in case.questions:
            heading, choices = CHOICES[name]
            st.caption(heading)
            with st.container(horizontal=True, gap="xsmall"):
                for value, (title, shortcut, meaning) in choices.items():
                    chosen = picked.get(name) == value
                    st.form_submit_button(
                        f"✓ {title}" if chosen else title,
                        meaning,
                        _pressed,
                        (case, key, {name: value}, on_answer, ready),
                        key=f"{key}-{name}-{value}",
                        type="primary" if chosen else "secondary",
                        shortcut=shortcut,
                        width="stretch",
                    )
        st.radio(
            "Rating",
            ratings,
            ratings.index(start.rating) if start.rating in ratings else None,
            plain,
            f"{key}-rating",
            horizontal=True,
            help="The desk's own finding. Fill in this and the note first: the label buttons save.",
        )
        st.text_area("Note", start.note, height=68, key=f"{key}-note")
        with st.expander("Source links", expanded=bool(start.sources or problem), type="compact"):
            st.text_area(
                "Sources, one link a line", "\n".join(start.sources), height=68, key=f"{key}-sources"
            )
            st.text_input("The desk's published article", start.article_url or "", key=f"{key}-article")
        if problem:
            st.error(f"Not saved. {plain(problem)}")


def _pressed(
    case: Case,
    key: str,
    choice: dict[str, str],
    on_answer: Callable[[Answer], None],
    ready: Callable[[], bool],
) -> None:
    if not ready():
        return
    state = st.session_state
    picked = state[f"{key}-picked"] = state.get(f"{key}-picked", {}) | choice
    if len(picked) < len(case.questions):
        return
    try:
        on_answer(
            Answer(
                **picked,
                rating=state[f"{key}-rating"],
                note=state[f"{key}-note"],
                sources=state[f"{key}-sources"].split(),
                article_url=state[f"{key}-article"].strip() or None,
            )
        )
    except ValidationError:
        state[f"{key}-problem"] = (
            "Each link must start with http:// or https://, and a note has at most 100,000 characters."
        )
    except FactloupeError as error:
        state[f"{key}-problem"] = str(error)
    del state[f"{key}-picked"]


def verdict_form(workspace: Workspace, case: Case, analysis: Prediction | None, *, key: str) -> None:
    """For a case that is not in the workspace. Nothing is stored until a verdict is given."""
    if not (name := reviewer()):
        st.caption("Give your name to log a verdict.")
        return ask_name()
    id = checked_id(case)
    key = f"{key}-{id}"
    if saved := st.session_state.get(f"{key}-saved"):
        st.success(f"Saved: {plain(summary(saved))}. It is in History.")
        with st.container(horizontal=True):
            st.button("Change", key=f"{key}-change", on_click=_reopen, args=(key,))
            st.button("Undo", key=f"{key}-undo", on_click=_undo, args=(workspace, id, saved, key))
        return
    token = st.session_state.setdefault(f"{key}-token", new_token())

    def save(answer: Answer) -> None:
        item = save_checked(workspace, case, Verdict(**dict(answer), reviewer=name, token=token), analysis)
        st.session_state[f"{key}-saved"] = next(each for each in item.verdicts if each.token == token)

    start = st.session_state.get(f"{key}-earlier")
    answer_form(
        case,
        read_settings(workspace).ratings,
        save,
        key=f"{key}-{token}",
        start=start,
        ready=lambda: reviewer() == name,
    )


def _reopen(key: str) -> None:
    st.session_state[f"{key}-earlier"] = st.session_state.pop(f"{key}-saved", None)
    st.session_state.pop(f"{key}-token", None)


def _undo(workspace: Workspace, id: str, saved: Verdict, key: str) -> None:
    withdraw_verdict(workspace, id, saved.token, saved.reviewer)
    _reopen(key)
