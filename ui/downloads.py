"""Exports, as downloads."""

import io
from typing import NamedTuple

import streamlit as st

from desk.exports.formats import Format
from desk.exports.writing import export
from desk.review.rules import Permission
from desk.storage.progress import batch_names
from desk.workspace import Workspace
from engine.errors import FactloupeError
from ui.people import allowed
from ui.text import plain


class _Offer(NamedTuple):
    title: str
    file: str
    about: str


_NO_PICTURES = "Every item with its label and verdicts. Pictures are named, not included."
_OFFERS = {
    Format.CSV: _Offer("CSV", "factloupe.csv", _NO_PICTURES),
    Format.XLSX: _Offer("Excel workbook", "factloupe.xlsx", _NO_PICTURES),
    Format.JSONL: _Offer("JSON Lines", "factloupe.jsonl", _NO_PICTURES),
    Format.BUNDLE: _Offer(
        "Bundle for another desk", "factloupe.zip", "Every item with its pictures and its whole history."
    ),
    Format.CLAIMREVIEW: _Offer(
        "ClaimReview",
        "claimreview.json",
        "Settled ratings. Safe to paste into a page. One without a published article is a draft.",
    ),
    Format.DATASET: _Offer(
        "Hugging Face data set", "dataset.zip", "Settled labels with their pictures, and a data card."
    ),
    Format.LABEL_STUDIO: _Offer(
        "Label Studio tasks", "tasks.json", "Every item with its pictures, verdicts and suggestion."
    ),
    Format.LABEL_STUDIO_CONFIG: _Offer(
        "Label Studio labelling config", "config.xml", "Paste it into the project's labelling interface."
    ),
    Format.FACTIFY: _Offer("FACTIFY submission", "answer.csv", "The model's label for each scored pair."),
}


@st.fragment
def export_panel(workspace: Workspace) -> None:
    if not allowed(Permission.EXPORT):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format = st.selectbox(
            "Format", list(_OFFERS), format_func=lambda each: _OFFERS[each].title, width=280
        )
        batch = st.selectbox(
            "Batch to export", batch_names(workspace), index=None, placeholder="All batches", width=280
        )
        asked = st.button("Write the file")
    offer = _OFFERS[format]
    st.caption(offer.about)
    if not asked:
        return
    try:
        with st.spinner("Writing the export"):
            notes = export(workspace, format, content := io.BytesIO(), batch)
    except FactloupeError as error:
        st.error(plain(str(error)))
        return
    st.download_button(
        f"Download {offer.file}",
        content,
        offer.file,
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    for note in [] if format.names_pictures else notes[:10]:
        st.caption(plain(note))
