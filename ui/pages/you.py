"""The reviewer's name, or whom they are signed in as."""

import streamlit as st

from ui.people import ask_name, person
from ui.text import plain


def page() -> None:
    if name := person().name:
        st.markdown(f"You are signed in as **{plain(name)}**, with the role of {person().role}.")
        st.html('<a href="/sign-out" target="_self">Sign out</a>')
    else:
        with st.container(width=400):
            ask_name()
