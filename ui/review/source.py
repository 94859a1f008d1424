"""Attaching a source to a post, which makes a pair."""

import streamlit as st

from desk.records import Item
from desk.review import queue
from desk.review.rules import is_hidden
from desk.workspace import Workspace
from engine.errors import FactloupeError
from ui.text import plain

OPENER = "attach-source"


def source_button(workspace: Workspace, post: Item, reviewer: str) -> None:
    if st.button(
        "Attach a source", OPENER, icon=":material/attach_file:", disabled=is_hidden(post, reviewer)
    ):
        _ask(workspace, post, reviewer)


@st.dialog("Check this post against a source", width="medium")
def _ask(workspace: Workspace, post: Item, reviewer: str) -> None:
    from desk.intake.documents import DOCUMENT_TYPES, read_document
    from desk.review.sources import attach_source, read_link

    with st.form(f"source-{post.key}", border=False):
        text = st.text_area("The source's text", height=120)
        file = st.file_uploader("Or a file", DOCUMENT_TYPES, max_upload_size=50)
        url = st.text_input("Or a link, which is fetched now").strip()
        picture = st.file_uploader("The source's picture, if it has one", max_upload_size=100)
        if not st.form_submit_button("Make a pair", type="primary"):
            return
    try:
        if bool(text.strip()) + bool(file) + bool(url) > 1:
            raise FactloupeError("Give the source one way only: as text, a file or a link.")
        with st.spinner("Reading the source"):
            if file:
                text = read_document(file.name, file.getvalue())
            elif url:
                text = read_link(workspace, url)
        id = attach_source(
            workspace, post, text, picture.getvalue() if picture else None, file.name if file else url
        )
        queue.take_item(workspace, reviewer, id)
    except FactloupeError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()
