"""The boxes in which a post or a pair is typed, pasted or uploaded. They keep what they were given."""

import streamlit as st

from desk.jobs.processes import in_model_process
from desk.scoring.what_if import lettering_of
from engine.errors import FactloupeError
from engine.pictures import MAX_BYTES, open_picture
from ui.documents import choose_encoding, read_upload, show_extracted, without_flags
from ui.notices import attempt
from ui.pictures import address_of
from ui.text import plain

PREVIEW_SIDE = 120
ENCODED = (".txt", ".md", ".html", ".htm")
"""The documents whose encoding may have to be chosen."""


def has_problem(key: str) -> bool:
    """Whether the file last given to this box could not be read. Nothing is to be done without it."""
    return bool(st.session_state.get(f"{key}-problem"))


def fill_box(key: str, content: str | bytes | None) -> None:
    """Puts a text or a picture in a box, in place of any file. Call it from a callback."""
    following = st.session_state.get(f"{key}-round", 0) + 1
    st.session_state.update({key: content, f"{key}-problem": None, f"{key}-round": following})


def picture_input(label: str, key: str) -> bytes | None:
    """Any file is taken, since a picture's name often does not say what it is. typing.js pastes into it."""
    state, file_key = st.session_state, _file_key(key)

    def take() -> None:
        state[key] = state[f"{key}-problem"] = None
        try:
            if file := state[file_key]:
                open_picture(file.getvalue())
                state[key] = file.getvalue()
        except FactloupeError as error:
            state[f"{key}-problem"] = f"{file.name}: {error}"

    with st.container(key=f"picture-box-{key}", horizontal=True, vertical_alignment="center"):
        st.file_uploader(
            f"{label} :gray[(a file, or paste it)]",
            key=file_key,
            on_change=take,
            max_upload_size=MAX_BYTES >> 20,
        )
        if picture := state.get(key):
            with st.container(width="content", gap=None):
                st.image(address_of(picture, PREVIEW_SIDE))
                st.button("Remove", f"{key}-remove", type="tertiary", on_click=fill_box, args=(key, None))
    _show_problem(key, None)
    return picture


def lettering_button(picture: bytes | None, text_key: str) -> None:
    """For a screenshot: adds what the picture says to the text box of `text_key`."""

    def fill() -> None:
        typed = st.session_state.get(text_key, "")
        if not (lettering := in_model_process(lettering_of, picture or b"")):
            st.toast("No lettering was found in the picture.")
        elif lettering not in typed:
            st.session_state[text_key] = f"{typed.rstrip()}\n\n{lettering}".lstrip()

    if picture:
        st.button(
            "Add the picture's lettering to the text", f"{text_key}-lettering", on_click=attempt, args=(fill,)
        )


def document_input(key: str) -> str:
    """Pasted, or filled from a file and then still editable."""
    state, box = st.session_state, st.container()

    def read_again() -> None:
        state[f"{key}-due"] = True

    label = "Or its file: PDF, Word, a saved web page or text"
    file = st.file_uploader(label, key=_file_key(key), on_change=read_again, max_upload_size=100)
    is_text = file and file.name.lower().endswith(ENCODED)
    encoding = choose_encoding(f"{_file_key(key)}-encoding", read_again) if is_text else None
    if state.get(f"{key}-due"):  # Until the reading has ended, since a click may cut it short.
        extracted, problem = None, None
        try:
            if file:
                state[key] = (extracted := read_upload(file, encoding)).text
        except FactloupeError as error:
            problem = without_flags(str(error))
        state.update({f"{key}-read": extracted, f"{key}-problem": problem, f"{key}-due": False})
    text = box.text_area("Document", key=key, height=110, persist_state="session")
    if file and (extracted := state.get(f"{key}-read")):
        show_extracted(extracted, with_text=False)
    _show_problem(key, text)
    return text


def _file_key(key: str) -> str:
    """An uploader is emptied only by giving it another key."""
    return f"{key}-file-{st.session_state.get(f'{key}-round', 0)}"


def _show_problem(key: str, without: str | None) -> None:
    if has_problem(key):
        st.error(plain(st.session_state[f"{key}-problem"]))
        st.button("Go on without that file", f"{key}-without", on_click=fill_box, args=(key, without))
