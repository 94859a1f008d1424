"""A post, what the model suggests, and why."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Post
from engine.claims.records import LetteringClaim
from engine.entities.records import Entity
from engine.khicl.records import AttendedPair, PostAnalysis, Split, entities_of
from engine.predictions import PostPrediction, Suggestion
from explain.post import figures, mismatch, priority, wording
from ui.figures import show_figure
from ui.pictures import show_picture
from ui.post.attribution import show_attribution
from ui.post.corrections import last_correction, show_entities
from ui.post.splits import show_attention, show_fit, show_rumor_reading
from ui.text import marked, plain

CHECKS, FIT, MOVED, WORDS, LOOKED, ENTITIES = TABS = (
    "Earlier checks",
    "Picture fit",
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
    tab_now = st.session_state.get(tabs_key)
    split = prediction if isinstance(prediction, PostAnalysis) else None
    lit: Split | None = split.mismatch_split if split and tab_now == FIT else split
    chosen = st.session_state.get(f"{choice}-fit" if tab_now == FIT else choice)
    pair = lit.pairs[chosen] if lit and chosen is not None and chosen < len(lit.pairs) else None
    show_marked_post(
        post, prediction, pair, key=key, blur=blur, entities=tab_now in (FIT, MOVED, LOOKED, ENTITIES)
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
            ENTITIES: partial(show_entities, workspace, post, prediction, key, on_correction),
        }
        if prediction.mismatch_split:
            parts[FIT] = partial(show_fit, prediction, f"{choice}-fit")
    names = [name for name in TABS if name in parts]
    # The tabs are gone while a correction is scored, and forget which was open.
    if tab_now is None and last_correction(key) and ENTITIES in names:
        st.session_state[tabs_key] = ENTITIES
    for name, tab in zip(names, st.tabs(names, key=tabs_key, on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                parts[name]()


def show_marked_post(
    post: Post,
    prediction: PostPrediction | None,
    pair: AttendedPair | None = None,
    *,
    key: str,
    blur: bool = False,
    entities: bool = True,
    small: bool = False,
) -> None:
    """With its `entities` marked, or else its claims. A `pair` of entities stands out."""
    marks, regions, remarks = [], [], list(prediction.notes) if prediction and entities else []
    if isinstance(prediction, PostAnalysis) and entities:
        marks = figures.entity_marks(prediction.entities, pair)
        regions = figures.entity_regions(prediction.entities, pair)
    elif isinstance(prediction, PostAnalysis):
        marks, regions = priority.claim_marks(prediction.claims), priority.claim_regions(prediction.claims)
        remarks = ["Its claims are marked."] * bool(marks) + [
            f"A claim in a picture: “{claim.text}”"
            for claim in prediction.claims
            if isinstance(claim, LetteringClaim)
        ][:3]
    size = (300, 190) if small else (450, 360)
    with st.container(horizontal=True, gap="medium", key=f"{key}-post"):
        with st.container(
            height=(size[1] if post.image else 220) if len(post.text) > 500 else "content", border=False
        ):
            marked(post.text, marks)
            if remarks:
                st.caption(plain(" ".join(remarks)))
        if post.image:
            with st.container(width="content"):
                show_picture(post.image, regions, key=key, blur=blur, size=size, tools=not small)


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
        if isinstance(prediction, PostAnalysis) and (fit := plain(mismatch.sentence(prediction))):
            if prediction.mismatch_split and prediction.mismatch_split.warns:
                st.markdown(f":orange[:material/broken_image:] {fit}", help=mismatch.MEANING)
            else:
                st.caption(fit)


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
