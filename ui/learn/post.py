"""A post for teaching: the steps, the controls, and the transformer's attention."""

from functools import partial

import streamlit as st

from desk.scoring.explaining import inspect, post_attention, words_attended
from desk.workspace import Workspace
from engine.attribution.records import PostAttribution
from engine.cases import Post
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import PAPER, Block
from explain.figures import heat_map
from explain.marking import Mark
from explain.post.inspection import Inspection
from explain.post.lessons import disagreement
from explain.post.priority import figure, headline
from ui.attribution import attribution_when_ready
from ui.background import waited_for, when_ready
from ui.figures import show_figure
from ui.learn.steps import STEPS
from ui.post.attribution import show_rumor_attribution
from ui.post.view import show_marked_post, show_suggestion
from ui.text import marked, plain

TRANSFORMER, CONTRAST = "Transformer attention", "Attention or attribution"
SWITCHES: dict[Block, str] = {
    "inconsistency": "Compare",
    "consistency": "Aggregate",
    "nearest": "Nearest pairs",
    "farthest": "Farthest pairs",
    "text": "Text",
    "picture": "Picture",
    "wording": "Wording",
}


def teach_post(
    workspace: Workspace, post: Post, analysis: PostAnalysis, first_step: str | None = None
) -> None:
    trained = _inspected(workspace, post, analysis)
    shown, controls = st.columns([3, 2], gap="medium")
    with controls:
        seen = _as_set(workspace, trained, analysis)
    with shown:
        show_marked_post(post, analysis, key="learn")
        show_suggestion(seen.analysis)
        if analysis.priority is not None:
            st.caption(
                f"That is KhiCL alone. With the post's claims too: {headline(analysis)}, {figure(analysis)}."
            )
    if seen is not trained:
        controls.warning(
            "This departs from the trained model, which never ran this way. Its own score is "
            f"{analysis.rumor_probability:.1%}; with these settings it is "
            f"{seen.analysis.rumor_probability:.1%}."
        )
    views = [*STEPS, TRANSFORMER, CONTRAST]
    view = st.segmented_control(
        "Step",
        views,
        default=first_step or views[0],
        required=True,
        key="step",
        bind="query-params",
        label_visibility="collapsed",
    )
    if view == TRANSFORMER:
        _transformer(workspace, trained, analysis)
    elif view == CONTRAST:
        _contrast(workspace, trained, analysis)
    else:
        STEPS[view](seen)


def _inspected(workspace: Workspace, post: Post, analysis: PostAnalysis, **changes: object) -> Inspection:
    key = "inspection", post, analysis, *changes.items()
    return waited_for(key, partial(inspect, workspace, post, analysis, **changes))


def _as_set(workspace: Workspace, trained: Inspection, analysis: PostAnalysis) -> Inspection:
    settings = trained.settings
    left, right = st.columns(2)
    alpha = left.slider(
        "α, how far along a path", 0.05, 1.0, settings.alpha, 0.05, key="alpha", bind="query-params"
    )
    top_k = right.slider("k, pairs at each end", 1, 6, settings.top_k, key="k", bind="query-params")
    blocks = [block for block in SWITCHES if block not in settings.off]
    on = st.pills(
        "Blocks in use",
        blocks,
        selection_mode="multi",
        default=blocks,
        format_func=SWITCHES.__getitem__,
        key="blocks",
        wrap=True,
        bind="query-params",
    )
    if (alpha, top_k, set(on)) == (settings.alpha, settings.top_k, set(blocks)):
        return trained
    return _inspected(
        workspace,
        trained.post,
        analysis,
        alpha=alpha,
        top_k=top_k,
        off=tuple(block for block in SWITCHES if block not in on),
    )


def _transformer(workspace: Workspace, seen: Inspection, analysis: PostAnalysis) -> None:
    if not seen.has_text:
        st.info("This post has no text.")
        return
    left, right = st.columns([1, 3], gap="large")
    settings = seen.settings
    backbones = {"This model's text backbone": settings.text_backbone}
    if settings.language == "en" and settings.text_backbone != PAPER.settings.text_backbone:
        backbones["BERT, as in the paper"] = PAPER.settings.text_backbone
    backbone = backbones[
        left.radio(
            "Transformer",
            list(backbones),
            key="transformer",
            bind="query-params",
            captions=[plain(each.name) for each in backbones.values()],
            help="BERT is a further download of 440 MB.",
        )
    ]
    work = partial(post_attention, workspace, seen.post, analysis, backbone)
    if (found := when_ready(("attention", seen.post, backbone), work)) is None:
        return
    tokens, attention = found
    layer = left.slider("Layer", 1, max(len(attention), 2), 1, key="layer", bind="query-params")
    heads = ["All, averaged", *(str(head + 1) for head in range(attention.shape[1]))]
    head = heads.index(left.selectbox("Head", heads, key="head", bind="query-params"))
    left.markdown("Each row is one token, and shows how it spreads its attention over the others.")
    weights = attention[min(layer, len(attention)) - 1]
    with right:
        show_figure(
            heat_map(weights[head - 1] if head else weights.mean(0), tokens, tokens),
            key="learn-heads",
            name="attention",
        )


def _contrast(workspace: Workspace, seen: Inspection, analysis: PostAnalysis) -> None:
    post = seen.post
    looked = when_ready(("attended", post, analysis), partial(words_attended, workspace, post, analysis))
    if looked is None or not isinstance(
        moved := attribution_when_ready(workspace, post, analysis), PostAttribution
    ):
        return
    most = max((word.weight for word in looked), default=1.0)
    marks = [Mark(word.start, word.end, f"{word.weight:.3f}", strength=word.weight / most) for word in looked]
    st.markdown(f"##### {plain(disagreement(post.text, looked, moved.words))}", anchors=False)
    st.markdown("**Where the transformer looked**: its last layer's attention to each word")
    marked(post.text, marks)
    st.markdown("**What moved the score**")
    show_rumor_attribution(post, moved, key="learn")
