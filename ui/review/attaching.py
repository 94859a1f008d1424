"""The dialog in which a source is brought: as a link, a text, a file or a picture."""

import streamlit as st
from pydantic import ValidationError
from streamlit.runtime.uploaded_file_manager import UploadedFile

from desk.records import Source
from desk.review.sources import attach_source, packed_picture
from desk.storage.settings import read_settings
from engine.errors import FactloupeError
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
        with st.spinner("Reading the source"):
            source = _with_text(subject, source, file)
        if source.is_empty:
            raise FactloupeError("Give a link, a text, a file or a picture.")
        subject.open_dialog(attach_source(subject.workspace, subject.stored(), source).token)
    except ValidationError:
        st.error(
            "A link starts with http:// or https:// without spaces. A text has at most 2,000,000 characters."
        )
    except FactloupeError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()


def _with_text(subject: Subject, source: Source, file: UploadedFile | None) -> Source:
    """A link whose page cannot be read is still a source, and says why it has no text."""
    from desk.intake.documents import read_document
    from desk.intake.fetch import fetch

    if file and source.text:
        raise FactloupeError("Give the text or the file, not both.")
    if file:
        return Source.model_validate(
            dict(source) | {"title": file.name, "text": read_document(file.name, file.getvalue())}
        )
    if source.text or not source.url:
        return source
    try:
        page = fetch(source.url, allow_private=read_settings(subject.workspace).allow_private_urls)
        return Source.model_validate(dict(source) | {"text": read_document(page.name, page.content)})
    except FactloupeError as error:
        return Source.model_validate(dict(source) | {"remarks": f"Its text was not saved. {error}"})
