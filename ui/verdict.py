"""The form in which a reviewer gives a verdict."""

import json
from collections.abc import Callable, Sequence

import streamlit as st
from markupsafe import Markup
from pydantic import ValidationError

from desk.records import Answer
from desk.review.drafts import Draft
from engine.cases import Question
from engine.errors import FactloupeError
from explain.findings import label_name
from ui.review.subject import Subject
from ui.text import plain

RATING_KEYS = "7890JKL"
"""As in keys.js."""

# For each label that can be asked: its heading, and each choice's key and meaning.
CHOICES: dict[Question, tuple[str, dict[str, tuple[str, str]]]] = {
    "label": (
        "The post is",
        {
            "rumor": (
                "1",
                "Needs checking: unverified when posted, or a faked or misused picture. It may prove true.",
            ),
            "non-rumor": (
                "2",
                "Verified when posted, or it claims nothing, and any picture is what it seems.",
            ),
        },
    ),
    "text_label": (
        "The claim's text is",
        {
            "entailed": ("1", "The document bears out the claim."),
            "not_entailed": ("2", "The document neither bears it out nor denies it."),
            "refuted": ("3", "The document contradicts the claim."),
        },
    ),
    "image_label": (
        "The claim's picture is",
        {
            "entailed": ("4", "The same photo as the document's, or plainly the same scene."),
            "not_entailed": ("5", "Another picture."),
            "refuted": ("6", "The same photo, with its content changed."),
        },
    ),
}
_HEADING = Markup('<strong data-draft="{}">Rating</strong>')


def answer_form(
    subject: Subject,
    draft: Draft,
    scale: Sequence[str],
    on_answer: Callable[[Answer], None],
    ready: Callable[[], bool],
) -> None:
    """Calls `on_answer` on the press that gives the last label. A press while not `ready` is dropped.

    The fields and the buttons share one form, or a shortcut would send the note as it was before typing.
    keys.js and typing.js find the fields by their keys.
    """
    key = f"{subject.key}-{subject.token}-verdict"
    picked, problem = st.session_state.get(f"{key}-picked", {}), st.session_state.get(f"{key}-problem")
    ratings = list(dict.fromkeys([*scale, *filter(None, [draft.rating])]))
    shortcuts = dict(zip(ratings, RATING_KEYS, strict=False))
    whose = {"id": subject.id, "reviewer": subject.reviewer, "token": subject.token, "ratings": ratings}
    with st.form(key, enter_to_submit=False), st.container(gap="xsmall"):
        place = st.empty()  # Always there, or the boxes would be made anew when an error comes.
        if problem:
            place.error(f"Not saved. {plain(problem)}")
        st.html(_HEADING.format(json.dumps(whose)))
        st.pills(
            "Rating",
            ratings,
            default=draft.rating,
            format_func=lambda each: (
                plain(each[0].upper() + each[1:])
                + (f" :gray[:small[{shortcuts[each]}]]" if each in shortcuts else "")
            ),
            key=f"{key}-rating",
            label_visibility="collapsed",
            size="large",
            wrap=True,
        )
        with st.container(horizontal=True, gap="xsmall"):
            st.text_area(
                "Public explanation",
                draft.explanation,
                68,
                key=f"{key}-explanation",
                placeholder="For the report",
            )
            st.text_area("Private note", draft.note, 68, key=f"{key}-note", placeholder="For the desk alone")
        with st.expander(
            "Further links, and the published article",
            expanded=bool(draft.sources or draft.article_url),
            type="compact",
        ):
            st.text_area("Further links, one a line", draft.sources, 68, key=f"{key}-sources")
            st.text_input("The desk's published article", draft.article_url, key=f"{key}-article_url")
        for question in subject.case.questions:
            heading, choices = CHOICES[question]
            st.markdown(
                f"**{heading}**"
                + " :gray[(this saves)]" * (picked.keys() | {question} == {*subject.case.questions})
            )
            with st.container(horizontal=True, gap="xsmall"):
                for label, (shortcut, meaning) in choices.items():
                    chosen = picked.get(question) == label
                    st.form_submit_button(
                        "✓ " * chosen + label_name(question, label).capitalize(),
                        meaning,
                        _pressed,
                        (subject, key, {question: label}, on_answer, ready),
                        key=f"{key}-{question}-{label}",
                        type="primary" if chosen else "secondary",
                        shortcut=shortcut,
                        width="stretch",
                    )


def _pressed(
    subject: Subject,
    key: str,
    choice: dict[str, str],
    on_answer: Callable[[Answer], None],
    ready: Callable[[], bool],
) -> None:
    if not ready():
        return
    state = st.session_state
    state.pop(f"{key}-problem", None)
    picked = state[f"{key}-picked"] = state.get(f"{key}-picked", {}) | choice
    if len(picked) < len(subject.case.questions):
        return
    try:
        on_answer(
            Answer(
                **picked,
                rating=state[f"{key}-rating"],
                explanation=state[f"{key}-explanation"].strip(),
                note=state[f"{key}-note"],
                sources=state[f"{key}-sources"].split(),
                article_url=state[f"{key}-article_url"].strip() or None,
                evidence=subject.draft().evidence,
            )
        )
    except ValidationError:
        state[f"{key}-problem"] = (
            "Each link must start with http:// or https://, and a text has at most 100,000 characters."
        )
    except FactloupeError as error:
        state[f"{key}-problem"] = str(error)
    del state[f"{key}-picked"]
