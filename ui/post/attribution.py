"""The words and regions that moved a post's score."""

import io
from functools import partial

import streamlit as st

from desk.explaining import attribute
from desk.workspace import Workspace
from engine.cases import Post
from engine.errors import FactloupeError
from engine.khicl.records import PostAnalysis
from engine.pictures import open_picture
from explain.marking import weight_marks
from explain.overlay import overlaid
from explain.post.figures import words_chart
from explain.post.records import PostAttribution
from explain.post.wording import LEGEND, inexact
from ui.background import when_ready
from ui.figures import data_download, show_figure
from ui.pictures import show_picture
from ui.text import marked, plain


def show_attribution(
    workspace: Workspace, post: Post, analysis: PostAnalysis, *, key: str, blur: bool = False
) -> None:
    try:
        work = partial(attribute, workspace, post, analysis)
        attribution = when_ready(("attribution", post, analysis), work, "Working out the words and regions")
    except FactloupeError as error:
        st.warning(plain(str(error)))
        return
    if attribution is None:
        return
    words, regions = st.columns([3, 2])
    with words:
        marked(post.text, weight_marks(attribution.words))
        if attribution.words:
            show_figure(words_chart(post.text, attribution.words), key=f"{key}-words", name="words")
    if post.image:
        with regions:
            show_picture(
                post.image, weights=attribution.regions, key=f"{key}-regions", blur=blur, size=(330, 230)
            )
            st.caption(f"The whole picture moves the logit by {sum(map(sum, attribution.regions)):+.2f}.")
            with st.container(horizontal=True):
                picture = partial(_as_png, post, attribution)
                st.download_button(
                    "Image",
                    picture,
                    "regions.png",
                    "image/png",
                    key=f"{key}-png",
                    type="tertiary",
                    icon=":material/download:",
                    on_click="ignore",
                )
                data_download(attribution.regions, key=f"{key}-regions", name="regions")
    st.caption(LEGEND)
    if warning := inexact(attribution.completeness):
        st.warning(warning)


def _as_png(post: Post, attribution: PostAttribution) -> bytes:
    overlaid(open_picture(post.image or b""), weights=attribution.regions).save(
        content := io.BytesIO(), "PNG"
    )
    return content.getvalue()
