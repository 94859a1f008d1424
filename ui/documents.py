"""A document's text as it was read, and what was left out."""

import re
from collections.abc import Callable

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from desk.intake.documents import Extracted, extract_text
from desk.intake.encoding import ENCODING_FLAG, ENCODINGS, described
from desk.jobs.processes import in_model_process
from ui.text import plain

SHOWN = 100_000
"""Characters. A browser is slow to lay out more."""


def choose_encoding(key: str, on_change: Callable[[], None] | None = None) -> str | None:
    """None leaves it to be detected."""
    return st.selectbox(
        "Encoding",
        ENCODINGS,
        index=None,
        format_func=described,
        placeholder="Detected",
        key=key,
        on_change=on_change,
        width=320,
    )


def without_flags(message: str) -> str:
    """A reader's message, less its advice for the command line."""
    return re.sub(rf"{ENCODING_FLAG}|, as in --column '.*'| \(--header-row 0\)", "", message)


def read_upload(file: UploadedFile, encoding: str | None = None) -> Extracted:
    """In the model process, which has the OCR, and whose crash on a damaged file would spare the server."""
    with st.spinner("Reading the document. A scan takes some seconds a page."):
        return in_model_process(extract_text, file.name, file.getvalue(), encoding)


def show_extracted(extracted: Extracted, *, with_text: bool = True) -> None:
    """Leave the text out where a box already shows it."""
    for note in extracted.notes:
        if "OCR" in note:
            st.warning(plain(note), icon=":material/document_scanner:")
        else:
            st.caption(plain(without_flags(note)))
    if with_text:
        _fold(f"The text as read ({len(extracted.text):,} characters)", extracted.text)
    if extracted.left_out:
        _fold("What was left out", extracted.left_out)


def _fold(title: str, text: str) -> None:
    with st.expander(title), st.container(height=260 if len(text) > 600 else "content", border=False):
        st.text(text[:SHOWN])
        if len(text) > SHOWN:
            st.caption(f"And {len(text) - SHOWN:,} more characters.")
