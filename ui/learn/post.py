"""A post for teaching: the steps, the controls, and the transformer's attention."""

from functools import partial

import streamlit as st
from scipy.special import expit

from desk.scoring import catalogue
from desk.scoring.explaining import inspect, inspect_fit, post_attention, words_attended
from desk.scoring.predicting import predict_one
from desk.scoring.what_if import predict_as_paper
from desk.workspace import Workspace
from engine.attribution.records import PostAttribution
from engine.cases import Post
from engine.khicl.records import PostAnalysis
from engine.khicl.settings import PAPER, Block
from engine.records import Picture
from explain.diagrams import ATTENTION, CONTRAST, POST_STEPS, TRANSFORMER, khicl_blocks
from explain.figures import heat_map
from explain.marking import Mark
from explain.post import mismatch
from explain.post.inspection import Inspection
from explain.post.lessons import Lesson, Taught, disagreement
from explain.post.priority import figure, headline
from explain.post.wording import as_percent
from ui.attribution import attribution_when_ready
from ui.background import waited_for, when_ready
from ui.figures import show_figure
from ui.learn.attention import signed_attention
from ui.learn.drawings import show_diagram, show_heads
from ui.learn.steps import STEPS
from ui.post.attribution import show_rumor_attribution
from ui.post.view import show_marked_post, show_suggestion
from ui.scoring import analysis_when_ready
from ui.text import marked, plain

SWITCHES: dict[Block, str] = {
    "inconsistency": "Compare",
    "consistency": "Aggregate",
    "nearest": "Nearest pairs",
    "farthest": "Farthest pairs",
    "text": "Text",
    "picture": "Picture",
    "wording": "Wording",
    "likeness": "Overall likeness",
}
MODELS: dict[Taught, str] = {"rumor": "Rumor score", "fit": "Picture fit", "paper": "The paper's recipe"}
_ABOUT: dict[Taught, str] = {
    "rumor": "The model in use for the rumor score.",
    "fit": "The same blocks, trained to tell a post's own picture from another's.",
    "paper": f"{catalogue.PAPER}: frozen BERT and ResNet-50 (a download of 540 MB), and no added terms.",
}


def teach_post(workspace: Workspace, post: Post, in_use: PostAnalysis, lesson: Lesson | None = None) -> None:
    shown, controls = st.columns([3, 2], gap="medium")
    with controls:
        taught = _choose_model(post, in_use, lesson)
        analysis = _analysis(workspace, post, taught) if taught == "paper" else in_use
    if analysis is None:
        return
    trained = _inspected(workspace, taught, post, analysis, {})
    with controls:
        changes = _changes(trained, taught)
    seen = _inspected(workspace, taught, post, analysis, changes)
    with shown:
        show_marked_post(post, analysis, key="learn", small=True)
        _show_result(seen, analysis)
    if changes:
        controls.warning(
            "This departs from the trained model, which never ran this way. Its own score is "
            f"{expit(trained.split.logit):.1%}; with these settings it is {expit(seen.split.logit):.1%}."
        )
    views = [*POST_STEPS, *([] if seen.of_mismatch else [TRANSFORMER, CONTRAST])]
    first = lesson.step if lesson else views[0]
    if st.session_state.get("step", first) not in views:
        st.session_state["step"] = ATTENTION
    show_diagram(khicl_blocks(seen.settings, mismatch=seen.of_mismatch), "step", first)
    view = st.segmented_control(
        "Step",
        views,
        default=first if first in views else ATTENTION,
        required=True,
        key="step",
        bind="query-params",
        label_visibility="collapsed",
    )
    if view == TRANSFORMER:
        _transformer(workspace, trained, analysis)
    elif view == CONTRAST:
        _contrast(workspace, trained, analysis)
    elif view == ATTENTION:
        signed_attention(seen, partial(_with_picture, workspace, taught, post, changes))
    else:
        STEPS[view](seen)


def _choose_model(post: Post, analysis: PostAnalysis, lesson: Lesson | None) -> Taught:
    able = {"rumor": True, "fit": analysis.mismatch_split, "paper": catalogue.slot_for(post).language == "en"}
    models = [model for model in MODELS if able[model]]
    wanted = lesson.model if lesson else "rumor"
    taught = st.segmented_control(
        "Model",
        models,
        default=wanted if wanted in models else "rumor",
        required=True,
        format_func=MODELS.__getitem__,
        key="model",
        bind="query-params",
    )
    lacking = "" if able["fit"] else " Picture fit needs a picture and an English text."
    st.caption(_ABOUT[taught] + lacking)
    return taught


def _analysis(workspace: Workspace, post: Post, taught: Taught) -> PostAnalysis | None:
    found = analysis_when_ready(workspace, post, predict_as_paper if taught == "paper" else predict_one)
    return found if isinstance(found, PostAnalysis) else None


def _inspected(
    workspace: Workspace, taught: Taught, post: Post, analysis: PostAnalysis, changes: dict[str, object]
) -> Inspection:
    work = partial(inspect_fit if taught == "fit" else inspect, workspace, post, analysis, **changes)
    return waited_for(("inspection", taught, post, analysis, *changes.items()), work)


def _with_picture(
    workspace: Workspace, taught: Taught, post: Post, changes: dict[str, object], picture: Picture
) -> Inspection | None:
    swapped = Post(post.text, picture)
    analysis = _analysis(workspace, swapped, taught)
    return _inspected(workspace, taught, swapped, analysis, changes) if analysis else None


def _show_result(seen: Inspection, analysis: PostAnalysis) -> None:
    if seen.of_mismatch:
        with st.container(border=True, gap="xxsmall"):
            st.markdown(f"**Mismatch {as_percent(expit(seen.split.logit))}**", help=mismatch.MEANING)
            st.markdown(plain(mismatch.sentence(seen.analysis)))
        return
    show_suggestion(seen.analysis)
    if analysis.priority is not None:
        st.caption(
            f"That is KhiCL alone. With the post's claims too: {headline(analysis)}, {figure(analysis)}."
        )


def _changes(trained: Inspection, taught: Taught) -> dict[str, object]:
    """The settings that the controls ask for. None if they are the model's own."""
    settings = trained.settings
    left, right = st.columns(2)
    alpha = left.slider(
        "α, how far along a path", 0.05, 1.0, settings.alpha, 0.05, key="alpha", bind="query-params"
    )
    top_k = right.slider("k, pairs at each end", 1, 6, settings.top_k, key="k", bind="query-params")
    blocks = [
        block
        for block in SWITCHES
        if block not in settings.off and (block != "likeness" or trained.of_mismatch)
    ]
    on = st.pills(
        "Blocks in use",
        blocks,
        selection_mode="multi",
        default=blocks,
        format_func=SWITCHES.__getitem__,
        key="blocks" if taught == "rumor" else f"{taught}_blocks",
        wrap=True,
        bind="query-params",
    )
    if (alpha, top_k, set(on)) == (settings.alpha, settings.top_k, set(blocks)):
        return {}
    return {"alpha": alpha, "top_k": top_k, "off": tuple(block for block in SWITCHES if block not in on)}


def _transformer(workspace: Workspace, seen: Inspection, analysis: PostAnalysis) -> None:
    if not seen.has_text:
        st.info("This post has no text.")
        return
    left, right = st.columns([2, 3], gap="large")
    settings = seen.settings
    backbones = {"This model's text backbone": settings.text_backbone}
    if settings.language == "en" and settings.text_backbone != PAPER.settings.text_backbone:
        backbones["BERT, as in the paper"] = PAPER.settings.text_backbone
    backbone = backbones[
        left.radio(
            "Transformer",
            list(backbones),
            key="transformer",
            horizontal=True,
            bind="query-params",
            captions=[plain(each.name) for each in backbones.values()],
            help="BERT is a further download of 440 MB.",
        )
    ]
    work = partial(post_attention, workspace, seen.post, analysis, backbone)
    if (found := when_ready(("attention", seen.post, backbone), work)) is None:
        return
    tokens, attention = found
    first, second = left.columns(2)
    layer = first.slider("Layer", 1, max(len(attention), 2), 1, key="layer", bind="query-params")
    heads = ["All, averaged", *(str(head + 1) for head in range(attention.shape[1]))]
    head = heads.index(second.selectbox("Head", heads, key="head", bind="query-params"))
    with left:
        show_heads(
            attention,
            layer,
            head,
            key="learn-overview",
            on_pick=lambda layer, head: st.session_state.update(layer=layer, head=str(head)),
        )
    right.markdown("Each row is one token, and shows how it spreads its attention over the others.")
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
