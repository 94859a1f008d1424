"""Says why a button did nothing, and leaves the page as it is."""

from collections.abc import Callable

import streamlit as st

from engine.errors import FactloupeError
from ui.text import plain


def succeeds(work: Callable[..., object], *arguments: object) -> bool:
    try:
        work(*arguments)
    except FactloupeError as error:
        st.toast(plain(str(error)), icon=":material/error:", duration=20)
        return False
    return True


def attempt(work: Callable[..., object], *arguments: object) -> None:
    """For a callback. An error that left one would take the place of the whole page."""
    succeeds(work, *arguments)
