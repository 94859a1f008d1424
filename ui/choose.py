"""Lets a person bring a post or a pair, or pick an example."""

import streamlit as st

from desk.intake.limits import MAX_TEXT
from desk.intake.samples import samples
from engine.cases import Case, Pair, Post
from ui.inputs import document_input, lettering_button, picture_input
from ui.text import plain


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
    """The case, in the run in which the button named `action` is pressed."""
    post_tab, pair_tab = st.tabs(["A post", "A claim and a document"])
    with post_tab:
        left, right = st.columns(2)
        text = left.text_area("The post's text", key="entered-text", height=110)
        with right:
            image = picture_input("Its picture", "entered-image")
            lettering_button(image, "entered-text")
        if st.button(f"{action} the post", type="primary"):
            return _accepted(Post(text, image), [text], image)
    with pair_tab:
        left, right = st.columns(2)
        with left:
            claim = st.text_area("Claim", key="entered-claim", height=110)
            claim_image = picture_input("The claim's picture", "entered-claim-image")
        with right:
            document = document_input("entered-document")
            document_image = picture_input("The document's picture", "entered-document-image")
        if st.button(f"{action} the pair", type="primary"):
            return _accepted(
                Pair(claim, document, claim_image, document_image),
                [claim, document],
                claim_image or document_image,
            )
    return None


def _accepted(case: Case, texts: list[str], picture: bytes | None) -> Case | None:
    if not picture and not any(text.strip() for text in texts):
        st.warning("Give a text or a picture first.")
    elif max(map(len, texts)) > MAX_TEXT:
        st.error(f"A text has at most {MAX_TEXT:,} characters.")
    else:
        return case
    return None
