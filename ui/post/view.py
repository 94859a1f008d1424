"""A post, what the model suggests, and why."""

import time
from collections.abc import Callable
from functools import partial
from typing import get_args

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Post
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.khicl.records import PairSet, PostAnalysis, entities_of
from engine.predictions import PostPrediction
from explain.post import figures, wording
from ui.entities import edit_entities
from ui.figures import data_download, show_figure
from ui.network import show_network
from ui.pictures import show_picture
from ui.post.attribution import show_attribution
from ui.text import marked, plain

PATHS_DRAWN = 3
HEAD_START_SECONDS = 0.12
TABS = ["What moved the score", "Words and regions", "Where the model looked", "Entities"]


def show_post(
    workspace: Workspace,
    post: Post,
    analysis: PostPrediction | None,
    *,
    key: str,
    blur: bool = False,
    on_correction: Callable[[tuple[Entity, ...]], None] | None = None,
) -> None:
    # Named after the entities, since a correction renumbers the pairs.
    choice = f"{key}-pair-{hash(entities_of(analysis))}"
    show_marked_post(post, analysis, st.session_state.get(choice), key=key, blur=blur)
    if analysis is None:
        return
    show_suggestion(analysis)
    if not isinstance(analysis, PostAnalysis):
        return show_attribution(workspace, post, analysis, key=key, blur=blur)
    _let_the_post_appear(key)
    moved, words, looked, entities = st.tabs(TABS, key=f"{key}-tabs", on_change="rerun")
    if moved.open:
        with moved:
            _show_split(analysis, choice)
    if words.open:
        with words:
            show_attribution(workspace, post, analysis, key=key, blur=blur)
    if looked.open:
        with looked:
            show_attention(analysis, choice)
    if entities.open:
        with entities:
            _show_entities(workspace, post, analysis, key, on_correction)


def _let_the_post_appear(key: str) -> None:
    """A browser draws all that it has at once, and a chart takes it longer than the rest together."""
    if st.session_state.get("post in view") != key:
        st.session_state["post in view"] = key
        time.sleep(HEAD_START_SECONDS)


def show_marked_post(
    post: Post, analysis: PostPrediction | None, chosen: int | None = None, *, key: str, blur: bool = False
) -> None:
    entities = entities_of(analysis)
    pair = analysis.pairs[chosen] if isinstance(analysis, PostAnalysis) and chosen is not None else None
    with st.container(horizontal=True, gap="medium", key=f"{key}-post"):
        with st.container(height=220 if len(post.text) > 500 else "content", border=False):
            marked(post.text, figures.entity_marks(entities, pair))
            if analysis and analysis.notes:
                st.caption(plain(" ".join(analysis.notes)))
        if post.image:
            with st.container(width="content"):
                show_picture(
                    post.image, figures.entity_regions(entities, pair), key=key, blur=blur, size=(320, 180)
                )


def show_suggestion(analysis: PostPrediction) -> None:
    colour, icon = {"rumor": ("orange", "flag"), "non-rumor": ("blue", "check"), "unsure": ("gray", "help")}[
        analysis.suggestion
    ]
    with st.container(border=True, gap="xxsmall"):
        st.markdown(
            f":{colour}[:material/{icon}: **{wording.headline(analysis)}**] · {wording.chance(analysis)}"
            + (f" · {plain(analysis.unsure_because)}" if analysis.unsure_because else ""),
            help=wording.MEANING,
        )
        if isinstance(analysis, PostAnalysis):
            st.markdown(plain(wording.why(analysis)))


def show_attention(analysis: PostAnalysis, choice: str) -> None:
    st.caption(
        "Attention is where the model looked, not what moved the score. In each set of entity pairs, "
        "it is positive for the pairs nearest in the graph and negative for the farthest."
    )
    for pair_set, column in zip(get_args(PairSet), st.columns(3), strict=True):
        with column:
            st.markdown(f"**{pair_set.replace('image', 'picture').capitalize()}**")
            if positions := figures.in_set(analysis, pair_set):
                show_figure(
                    figures.attention_chart(analysis, pair_set, st.session_state.get(choice)),
                    key=f"{choice}-{pair_set}",
                    name=f"attention-{pair_set}",
                    on_click=partial(_choose_row, choice, positions),
                )
            else:
                st.caption("No pairs.")


def _show_split(analysis: PostAnalysis, choice: str) -> None:
    chosen = st.session_state.get(choice)
    left, right = st.columns([4, 5])
    with left:
        rows = figures.split_rows(analysis, PATHS_DRAWN, chosen)
        chart = figures.split_chart(analysis, PATHS_DRAWN, chosen)
        on_click = partial(_choose_row, choice, [pair for _, _, pair in rows])
        with st.container(gap=None):
            st.caption(
                f"The bars add up to the logit, {analysis.logit:+.2f}. Zero is 50%.", help=wording.TERMS
            )
            show_figure(chart, key=f"{choice}-split", name="contributions", on_click=on_click)
    with right:
        if analysis.pairs:
            _show_paths(analysis, choice)
        else:
            st.caption(
                "No graph paths: fewer than two entities were linked. You can add some under Entities."
            )


def _show_paths(analysis: PostAnalysis, choice: str) -> None:
    pairs, chosen = analysis.pairs, st.session_state.get(choice)
    st.session_state[f"{choice}-list"] = chosen
    st.selectbox(
        "Entity pair",
        range(len(pairs)),
        None,
        lambda at: f"{pairs[at].contribution.name} ({pairs[at].pair_set.replace('image', 'picture')})",
        key=f"{choice}-list",
        on_change=lambda: st.session_state.update({choice: st.session_state[f"{choice}-list"]}),
        placeholder="Choose an entity pair to light it up",
        label_visibility="collapsed",
    )
    drawn = figures.paths_to_draw(analysis, PATHS_DRAWN, chosen)
    clicked = show_network(
        [pairs[at].path for at in drawn],
        key=choice,
        selected=None if chosen is None else drawn.index(chosen),
        values=[pairs[at].contribution.value for at in drawn],
        height=max(215, 27 * len({node.id for at in drawn for node in pairs[at].path.nodes[:4]})),
    )
    data_download([pair.model_dump(mode="json") for pair in pairs], key=f"{choice}-paths", name="graph-paths")
    if clicked is not None:
        _choose_row(choice, drawn, clicked)
        st.rerun()


def _choose_row(choice: str, pairs: list[int | None] | list[int], row: int) -> None:
    """A second click on the same pair lets go of it."""
    st.session_state[choice] = None if st.session_state.get(choice) == pairs[row] else pairs[row]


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
