"""The words and regions that moved a post's score."""

import streamlit as st

from desk.workspace import Workspace
from engine.attribution.records import PostAttribution, PriorityAttribution
from engine.cases import Post
from engine.predictions import PostPrediction
from explain.marking import weight_marks
from explain.post import priority
from explain.post.figures import words_chart
from explain.post.wording import LEGEND, inexact
from ui.attribution import attribution_when_ready, region_downloads
from ui.figures import show_figure
from ui.pictures import show_picture
from ui.text import marked


def show_attribution(
    workspace: Workspace, post: Post, prediction: PostPrediction, *, key: str, blur: bool = False
) -> None:
    if not isinstance(attribution := attribution_when_ready(workspace, post, prediction), PostAttribution):
        return
    if attribution.priority_words:
        st.markdown("**Words that moved the priority**")
        _show_priority_words(post, attribution.priority_words, key)
    if not prediction.unjudged_because:
        st.markdown("**Words and regions that moved the rumor score**")
        show_rumor_attribution(post, attribution, key=key, blur=blur)


def _show_priority_words(post: Post, moved: PriorityAttribution, key: str) -> None:
    for place, (text, weights) in enumerate(
        [(post.text, moved.words), (moved.lettering, moved.lettering_words)]
    ):
        if weights:
            words, chart = st.columns([3, 2])
            with words:
                if place:
                    st.caption("In the lettering")
                marked(text, weight_marks(weights))
            with chart:
                show_figure(
                    words_chart(text, weights, priority.AXIS), key=f"{key}-claims-{place}", name="words"
                )
    st.caption(priority.LEGEND)
    if warning := inexact(moved.completeness):
        st.warning(warning)


def show_rumor_attribution(post: Post, attribution: PostAttribution, *, key: str, blur: bool = False) -> None:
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
