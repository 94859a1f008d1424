"""The dialog in which a source is brought: as a link, a text, a file or a picture."""

import streamlit as st
from pydantic import ValidationError
from streamlit.runtime.uploaded_file_manager import UploadedFile

from desk.intake.documents import Extracted, extract_text
from desk.jobs.processes import in_model_process
from desk.records import Source
from desk.review.sources import attach_source, packed_picture
from desk.storage.settings import read_settings
from engine.errors import FactloupeError
from ui.documents import read_upload, show_extracted, without_flags
from ui.inputs import has_problem, picture_input
from ui.review.subject import Subject, close_dialog
from ui.text import plain

DIALOG = "attach"


@st.dialog("Attach a source", width="medium", on_dismiss=close_dialog)
def ask_for_source(subject: Subject) -> None:
    """Once it is attached, the dialog in which it is judged takes over."""
    key = f"{subject.key}-new-source-{len(subject.item.sources) if subject.item else 0}"
    url = st.text_input(
        "Its link", key=f"{key}-url", help="The page is fetched and its text saved, unless you give the text."
    )
    text = st.text_area("The source's text", key=f"{key}-text", height=100)
    file = st.file_uploader(
        "Or its file: PDF, Word, a saved web page or text", key=f"{key}-file", max_upload_size=50
    )
    picture = picture_input("Its picture, to compare with the item's", f"{key}-picture")
    if not st.button("Attach", type="primary") or has_problem(f"{key}-picture"):
        return
    try:
        source = Source(
            reviewer=subject.reviewer,
            url=url.strip() or None,
            text=text.strip(),
            picture=packed_picture(picture) if picture else None,
        )
        if read := _read(subject, source, file):
            remarks = without_flags(" ".join(read.notes))
            found = {"title": read.title[:300], "text": read.text, "remarks": remarks}
            source = Source.model_validate(dict(source) | found)
        if source.is_empty:  # Before a case on Check is stored for it.
            raise FactloupeError("Give a link, a text, a file or a picture.")
        token = attach_source(subject.workspace, subject.stored(), source).token
    except ValidationError:
        st.error(
            "A link starts with http:// or https:// without spaces. A text has at most 2,000,000 characters."
        )
    except FactloupeError as error:
        st.error(plain(without_flags(str(error))))
    else:
        st.session_state["left out"] = token, read.left_out if read else ""
        subject.open_dialog(token)
        st.rerun()


def show_left_out(source: Source) -> None:
    """What the reader took for no part of the source that was last attached. It is not stored."""
    token, left_out = st.session_state.get("left out", (None, ""))
    if token == source.token:
        show_extracted(Extracted("", left_out=left_out), with_text=False)


def _read(subject: Subject, source: Source, file: UploadedFile | None) -> Extracted | None:
    """The file, or else the link's page. A link that cannot be read is still a source, and says why."""
    from desk.intake.fetch import fetch

    if file and source.text:
        raise FactloupeError("Give the text or the file, not both.")
    if file:
        return (read := read_upload(file))._replace(title=read.title or file.name)
    if source.text or not source.url:
        return None
    try:
        with st.spinner("Fetching the page"):
            page = fetch(source.url, allow_private=read_settings(subject.workspace).allow_private_urls)
            return in_model_process(extract_text, page.name, page.content)
    except FactloupeError as error:
        return Extracted("", ("Its text was not saved.", str(error)))
