"""The boxes in which a post or a pair is typed or uploaded."""

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.scoring.what_if import lettering_of
from engine.errors import FactloupeError
from engine.pictures import MAX_BYTES, open_picture
from ui.text import plain


def picture_input(label: str, key: str) -> bytes | None:
    """Any file is taken, since a picture's name often does not say what it is."""
    if not (file := st.file_uploader(label, key=key, max_upload_size=MAX_BYTES >> 20)):
        return None
    try:
        if st.session_state.get(f"{key}-opened") != file.file_id:
            open_picture(file.getvalue())
            st.session_state[f"{key}-opened"] = file.file_id
    except FactloupeError as error:
        st.error(plain(str(error)))
        return None
    return file.getvalue()


def lettering_button(picture: bytes | None, text_key: str) -> None:
    """For a screenshot: fills the text box of `text_key` with what the picture says."""

    def fill() -> None:
        if text := in_model_process(lettering_of, picture or b""):
            st.session_state[text_key] = text
        else:
            st.toast("No lettering was found in the picture.")

    if picture:
        st.button("Use the picture's lettering as the text", key=f"{text_key}-lettering", on_click=fill)


def document_input(key: str) -> str:
    """Pasted, or filled from a file and then still editable."""

    def fill() -> None:
        from desk.intake.documents import read_document

        try:
            if file := st.session_state[f"{key}-file"]:
                st.session_state[key] = read_document(file.name, file.getvalue())
        except FactloupeError as error:
            st.session_state[f"{key}-problem"] = str(error)

    text = st.text_area("Document", key=key, height=110)
    st.file_uploader(
        "Or its file: PDF, Word, a saved web page or text",
        key=f"{key}-file",
        on_change=fill,
        max_upload_size=100,
    )
    if problem := st.session_state.pop(f"{key}-problem", None):
        st.error(plain(problem))
    return text
