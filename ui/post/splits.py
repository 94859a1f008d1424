"""KhiCL's two readings of a post: the terms of each score, the paths behind them, and the attention."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

import streamlit as st

from engine.entities.records import Entity
from engine.khicl.records import PairSet, PostAnalysis, Split
from explain.post import figures, mismatch, wording
from ui.figures import data_download, show_figure
from ui.network import show_network
from ui.text import plain

PATHS_DRAWN = 3
_ATTENTION = (
    "Attention is where the model looked, not what moved the score. It is positive for the entity pairs "
    "nearest in the graph and negative for the farthest. The dotted lines are an even spread."
)


def show_rumor_reading(analysis: PostAnalysis, choice: str) -> None:
    """`choice` is the key under which the chosen entity pair is kept."""
    if analysis.unjudged_because:
        st.caption(f"Whether it reads like a rumor is left out. {plain(analysis.unjudged_because)}")
        return
    score = wording.as_percent(analysis.rumor_probability)
    st.markdown(
        f"**Does it read like a rumor?** {score}. {plain(wording.why(analysis))}", help=wording.MEANING
    )
    _show_split(analysis, analysis.entities, choice, wording.RUMOR_AXIS, wording.TERMS)


def show_fit(analysis: PostAnalysis, choice: str) -> None:
    split = analysis.mismatch_split
    assert split
    st.markdown(
        f"**Does the picture fit the text?** Mismatch {wording.as_percent(split.probability)}."
        + f" {mismatch.CAVEAT}" * split.warns,
        help=mismatch.MEANING,
    )
    _show_split(split, analysis.entities, choice, wording.MISMATCH_AXIS, mismatch.TERMS)
    if split.pairs:
        st.caption(_ATTENTION)
        _show_set(split, "text-image", choice)
    st.caption(plain(f"Made by {split.model}."))


def show_attention(analysis: PostAnalysis, choice: str) -> None:
    st.caption(f"This is for the rumor score, which hardly depends on entities. {_ATTENTION}")
    for pair_set, column in zip(get_args(PairSet), st.columns(3), strict=True):
        with column:
            st.markdown(f"**{pair_set.replace('image', 'picture').capitalize()}**")
            _show_set(analysis, pair_set, choice)


def _show_set(split: Split, pair_set: PairSet, choice: str) -> None:
    if positions := figures.in_set(split, pair_set):
        show_figure(
            figures.attention_chart(split, pair_set, st.session_state.get(choice)),
            key=f"{choice}-{pair_set}",
            name=f"attention-{pair_set}",
            on_click=partial(_choose_row, choice, positions),
        )
    else:
        st.caption("No pairs.")


def _show_split(split: Split, entities: Sequence[Entity], choice: str, axis: str, terms: str) -> None:
    chosen = st.session_state.get(choice)
    left, right = st.columns([4, 5])
    with left:
        rows = figures.split_rows(split, PATHS_DRAWN, chosen)
        chart = figures.split_chart(split, PATHS_DRAWN, chosen, axis)
        on_click = partial(_choose_row, choice, [pair for _, _, pair in rows])
        with st.container(gap=None):
            st.caption(f"The bars add up to the logit, {split.logit:+.2f}. Zero is 50%.", help=terms)
            show_figure(chart, key=f"{choice}-split", name="contributions", on_click=on_click)
    with right:
        if split.pairs:
            _show_paths(split, entities, choice)
        else:
            st.caption("No graph paths: too few entities were linked. You can add some under Entities.")


def _show_paths(split: Split, entities: Sequence[Entity], choice: str) -> None:
    pairs, chosen = split.pairs, st.session_state.get(choice)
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
    drawn = figures.paths_to_draw(split, PATHS_DRAWN, chosen)
    paths = [pairs[at].path for at in drawn]
    nodes = {
        node for path in paths for node in (path.nodes if path.close else (path.nodes[0], path.nodes[-1]))
    }
    clicked = show_network(
        paths,
        key=choice,
        selected=None if chosen is None else drawn.index(chosen),
        values=[pairs[at].contribution.value for at in drawn],
        doubtful=figures.doubtful_nodes(entities),
        height=max(230, 48 * len(nodes)),
    )
    data_download([pair.model_dump(mode="json") for pair in pairs], key=f"{choice}-paths", name="graph-paths")
    if clicked is not None:
        _choose_row(choice, drawn, clicked)
        st.rerun()


def _choose_row(choice: str, pairs: list[int | None] | list[int], row: int) -> None:
    """A second click on the same pair lets go of it."""
    st.session_state[choice] = None if st.session_state.get(choice) == pairs[row] else pairs[row]
