"""KhiCL's reading of a post: the terms of its score, the paths behind them, and its attention."""

from functools import partial
from typing import get_args

import streamlit as st

from engine.khicl.records import PairSet, PostAnalysis
from explain.post import figures, wording
from ui.figures import data_download, show_figure
from ui.network import show_network
from ui.text import plain

PATHS_DRAWN = 3


def show_rumor_reading(analysis: PostAnalysis, choice: str) -> None:
    """`choice` is the key under which the chosen entity pair is kept."""
    if analysis.unjudged_because:
        st.caption(f"Whether it reads like a rumor is left out. {plain(analysis.unjudged_because)}")
        return
    score = wording.as_percent(analysis.rumor_probability)
    st.markdown(
        f"**Does it read like a rumor?** {score}. {plain(wording.why(analysis))}", help=wording.MEANING
    )
    _show_split(analysis, choice)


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
