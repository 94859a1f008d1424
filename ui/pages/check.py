"""Check: one post or pair, its explanation and a verdict."""

import streamlit as st

from ui.checking import current_case, offer_check
from ui.shell import just_arrived


def page() -> None:
    if checked := current_case(resume=just_arrived()):
        from ui.review.result import show_result  # The form is drawn without waiting for these.

        return show_result(checked)
    st.subheader("Check a post, or a claim against a document", anchor=False)
    offer_check()
