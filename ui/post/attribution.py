"""The words and regions that moved a post's score."""

import streamlit as st

from desk.workspace import Workspace
from engine.attribution.records import PostAttribution
from engine.cases import Post
from engine.predictions import PostPrediction
from explain.marking import weight_marks
from explain.post.figures import words_chart
from explain.post.wording import LEGEND, inexact
from ui.attribution import attribution_when_ready, region_downloads
from ui.figures import show_figure
from ui.pictures import show_picture
from ui.text import marked


def show_attribution(
    workspace: Workspace, post: Post, analysis: PostPrediction, *, key: str, blur: bool = False
) -> None:
    attribution = attribution_when_ready(workspace, post, analysis)
    if not isinstance(attribution, PostAttribution):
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
            region_downloads(post.image, attribution.regions, key)
    st.caption(LEGEND)
    if warning := inexact(attribution.completeness):
        st.warning(warning)
