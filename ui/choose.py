"""Lets a person bring a post or a pair, or pick an example."""

import streamlit as st

from desk.intake.limits import MAX_TEXT
from desk.intake.samples import samples
from engine.cases import Case, Pair, Post
from engine.pictures import picture_bytes
from ui.inputs import document_input, fill_box, has_problem, lettering_button, picture_input
from ui.text import plain

TABS = {"post": "A post", "pair": "A claim and a document"}


def pick_example() -> str | None:
    """Its id, in the run in which it is clicked."""
    picked = None
    with st.container(horizontal=True):
        for name, sample in samples().items():
            icon = ":material/chat:" if sample.case.task == "post" else ":material/compare:"
            if st.button(plain(sample.title), key=f"example-{name}", icon=icon):
                picked = name
    st.caption("The examples' texts are invented. They are scored live, like any other.")
    return picked


def enter_case(action: str) -> Case | None:
    """The case, in the run in which the button named `action` is pressed. The boxes keep their content."""
    post_tab, pair_tab = st.tabs(
        list(TABS.values()), default=TABS[st.session_state.get("entered-kind", "post")]
    )
    with post_tab:
        left, right = st.columns(2)
        text = left.text_area("The post's text", key=_box("text"), height=110, persist_state="session")
        with right:
            image = picture_input("Its picture", _box("image"))
            lettering_button(image, _box("text"))
        if st.button(f"{action} the post", type="primary"):
            return _accepted(Post(text, image))
    with pair_tab:
        left, right = st.columns(2)
        with left:
            claim = st.text_area("Claim", key=_box("claim"), height=110, persist_state="session")
            claim_image = picture_input("The claim's picture", _box("claim_image"))
        with right:
            document = document_input(_box("document"))
            document_image = picture_input("The document's picture", _box("document_image"))
        if st.button(f"{action} the pair", type="primary"):
            return _accepted(Pair(claim, document, claim_image, document_image))
    return None


def refill_input(case: Case) -> None:
    """Puts a case back in its boxes. Call it from a callback, as `clear_input`."""
    st.session_state["entered-kind"] = case.task
    for name, text in case.texts.items():
        fill_box(_box(name), text)
    for name, picture in case.pictures.items():
        fill_box(_box(name), picture_bytes(picture) if picture else None)


def clear_input() -> None:
    for empty in (Pair(), Post()):
        refill_input(empty)


def _box(field: str) -> str:
    return f"entered-{field}"


def _accepted(case: Case) -> Case | None:
    texts = case.texts.values()
    if any(has_problem(_box(name)) for name in (*case.texts, *case.pictures)):
        st.warning("A file could not be read. Replace it, or go on without it.")
    elif not any(case.pictures.values()) and not any(text.strip() for text in texts):
        st.warning("Give a text or a picture first.")
    elif max(map(len, texts)) > MAX_TEXT:
        st.error(f"A text has at most {MAX_TEXT:,} characters.")
    else:
        st.session_state["entered-kind"] = case.task
        return case
    return None
