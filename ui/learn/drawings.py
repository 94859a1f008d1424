"""Drawings whose parts can be clicked, or reached by the keyboard."""

from collections.abc import Callable, Sequence

import numpy as np
import streamlit as st
from markupsafe import Markup
from numpy.typing import NDArray

from explain.diagrams import Block, diagram_svg
from explain.heads import overview_svg

_CSS = """
div { color: var(--st-text-color); font-family: var(--st-font); overflow-x: auto; }
[data-pick] { cursor: pointer; }
[data-pick]:hover rect { stroke: currentColor; }
"""
_MOUNT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector("div");
  const pick = (event) => {
    const part = event.target.closest("[data-pick]");
    if (!part) return;
    event.preventDefault();
    setTriggerValue("picked", part.dataset.pick);
  };
  holder.innerHTML = data;
  holder.onclick = pick;
  holder.onkeydown = (event) => ["Enter", " "].includes(event.key) && pick(event);
}
"""


def show_diagram(blocks: Sequence[Block], step_key: str, first_step: str) -> None:
    """A click on a block sets the widget of `step_key` to its step."""
    step = st.session_state.get(step_key) or st.query_params.get(step_key, first_step)
    _clickable(
        diagram_svg(blocks, step),
        f"{step_key}-diagram",
        lambda picked: st.session_state.update({step_key: picked}),
    )
    dashed = " A dashed one is Factloupe's addition to the paper." * any(block.ours for block in blocks)
    st.caption(f"Click a block to open its step.{dashed}")


def show_heads(
    attention: NDArray[np.float32], layer: int, head: int, *, key: str, on_pick: Callable[[int, int], None]
) -> None:
    """`on_pick` is told the layer and the head of a click, counting from 1."""
    _clickable(overview_svg(attention, layer, head), key, lambda picked: on_pick(*map(int, picked.split())))
    st.caption(
        "A row for each layer and a column for each head. Lines run from the tokens on the left to those "
        "that they attend to on the right. Click a head to open it."
    )


def _clickable(drawing: Markup, key: str, on_pick: Callable[[str], None]) -> None:
    def picked() -> None:
        if part := st.session_state[key].get("picked"):
            on_pick(part)

    mount = st.components.v2.component("clickable_drawing", html="<div></div>", css=_CSS, js=_MOUNT)
    mount(key=key, data=str(drawing), on_picked_change=picked)
