"""What the attribution views of posts and of pairs share."""

import io
from collections.abc import Sequence
from functools import partial

import streamlit as st

from desk.scoring.explaining import attribute
from desk.workspace import Workspace
from engine.attribution.records import Attribution
from engine.cases import Case
from engine.errors import FactloupeError
from engine.pictures import open_picture
from engine.predictions import Prediction
from engine.records import Picture
from explain.overlay import overlaid
from ui.background import when_ready
from ui.figures import data_download
from ui.text import plain


def attribution_when_ready(workspace: Workspace, case: Case, analysis: Prediction) -> Attribution | None:
    """None while it is worked out, and if it cannot be. Either way the page says so."""
    try:
        work = partial(attribute, workspace, case, analysis)
        return when_ready(("attribution", case, analysis), work, "Working out the words and regions")
    except FactloupeError as error:
        st.warning(plain(str(error)))
        return None


def region_downloads(picture: Picture, regions: Sequence[Sequence[float]], key: str) -> None:
    def as_png() -> bytes:
        overlaid(open_picture(picture), weights=regions).save(content := io.BytesIO(), "PNG")
        return content.getvalue()

    with st.container(horizontal=True):
        st.download_button(
            "Image",
            as_png,
            "regions.png",
            "image/png",
            key=f"{key}-png",
            type="tertiary",
            icon=":material/download:",
            on_click="ignore",
        )
        data_download(regions, key=f"{key}-regions", name="regions")
