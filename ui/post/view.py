"""A post, what the model suggests, and why."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Post
from engine.claims.records import LetteringClaim
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.khicl.records import PostAnalysis, entities_of
from engine.predictions import PostPrediction, Suggestion
from explain.post import figures, priority, wording
from ui.entities import edit_entities
from ui.figures import show_figure
from ui.pictures import show_picture
from ui.post.attribution import show_attribution
from ui.post.rumor import show_attention, show_rumor_reading
from ui.text import marked, plain

CHECKS, MOVED, WORDS, LOOKED, ENTITIES = TABS = (
    "Earlier checks",
    "What moved the score",
    "Words and regions",
    "Where the model looked",
    "Entities",
)
_LOOKS: dict[Suggestion, tuple[str, str]] = {
    "rumor": ("orange", "flag"),
    "non-rumor": ("blue", "low_priority"),
    "unsure": ("gray", "help"),
}


def show_post(
    workspace: Workspace,
    post: Post,
    prediction: PostPrediction | None,
    *,
    key: str,
    blur: bool = False,
    on_correction: Callable[[tuple[Entity, ...]], None] | None = None,
    show_checks: Callable[[], None],
) -> None:
    """The post, the suggestion and the earlier checks. The model's reasons are a click away."""
    # Named after the entities, since a correction renumbers the pairs.
    choice, tabs_key = f"{key}-pair-{hash(entities_of(prediction))}", f"{key}-tabs"
    about_entities = st.session_state.get(tabs_key) in (MOVED, LOOKED, ENTITIES)
    show_marked_post(
        post, prediction, st.session_state.get(choice), key=key, blur=blur, entities=about_entities
    )
    if prediction is None:
        return show_checks()
    show_suggestion(prediction)
    parts: dict[str, Callable[[], None]] = {
        CHECKS: show_checks,
        WORDS: partial(show_attribution, workspace, post, prediction, key=key, blur=blur),
    }
    if isinstance(prediction, PostAnalysis):
        parts |= {
            MOVED: partial(_show_splits, prediction, choice),
            LOOKED: partial(show_attention, prediction, choice),
            ENTITIES: partial(_show_entities, workspace, post, prediction, key, on_correction),
        }
    names = [name for name in TABS if name in parts]
    for name, tab in zip(names, st.tabs(names, key=tabs_key, on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                parts[name]()


def show_marked_post(
    post: Post,
    prediction: PostPrediction | None,
    chosen: int | None = None,
    *,
    key: str,
    blur: bool = False,
    entities: bool = True,
) -> None:
    """With its `entities` marked, or else its claims."""
    marks, regions, remarks = [], [], list(prediction.notes) if prediction and entities else []
    if isinstance(prediction, PostAnalysis) and entities:
        pair = None if chosen is None else prediction.pairs[chosen]
        marks = figures.entity_marks(prediction.entities, pair)
        regions = figures.entity_regions(prediction.entities, pair)
    elif isinstance(prediction, PostAnalysis):
        marks, regions = priority.claim_marks(prediction.claims), priority.claim_regions(prediction.claims)
        remarks = ["Its claims are marked."] * bool(marks) + [
            f"A claim in a picture: “{claim.text}”"
            for claim in prediction.claims
            if isinstance(claim, LetteringClaim)
        ][:3]
    with st.container(horizontal=True, gap="medium", key=f"{key}-post"):
        with st.container(height=220 if len(post.text) > 500 else "content", border=False):
            marked(post.text, marks)
            if remarks:
                st.caption(plain(" ".join(remarks)))
        if post.image:
            with st.container(width="content"):
                show_picture(post.image, regions, key=key, blur=blur, size=(360, 230))


def show_suggestion(prediction: PostPrediction) -> None:
    colour, icon = _LOOKS[prediction.suggestion]
    headline = f":{colour}[:material/{icon}: **{priority.headline(prediction)}**]"
    with st.container(border=True, gap="xxsmall"):
        st.markdown(
            " · ".join(filter(None, [headline, priority.figure(prediction)])),
            help=wording.MEANING if prediction.priority is None else priority.MEANING,
        )
        if reason := priority.reason(prediction):
            st.markdown(plain(reason))


def _show_splits(analysis: PostAnalysis, choice: str) -> None:
    if split := analysis.priority_split:
        words, chart = st.columns([4, 5], vertical_alignment="center")
        words.markdown(
            f"**What makes the priority?** The bars add up to its logit, {split.logit:+.2f}. Zero is 50%."
        )
        with chart, st.container(gap=None):
            show_figure(priority.split_chart(split), key=f"{choice}-priority", name="priority")
    show_rumor_reading(analysis, choice)
    st.caption(plain(f"Made by {' and '.join([analysis.model, *([split.model] if split else [])])}."))


def _show_entities(
    workspace: Workspace,
    post: Post,
    analysis: PostAnalysis,
    key: str,
    on_correction: Callable[[tuple[Entity, ...]], None] | None,
) -> None:
    if analysis.lettering:
        st.caption(f"Lettering in the picture: {plain(' / '.join(line.text for line in analysis.lettering))}")
    if on_correction is None:
        st.markdown(plain(", ".join(entity.sense or entity.label for entity in analysis.entities)))
        return
    try:
        if (
            corrected := edit_entities(workspace, post, analysis.entities, key=f"{key}-entities")
        ) is not None:
            on_correction(corrected)
            st.rerun()
    except FactloupeError as error:
        st.error(plain(str(error)))
