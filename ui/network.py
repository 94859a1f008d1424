"""Puts graph paths on the page. No frame is involved, so keyboard shortcuts survive a click."""

from collections.abc import Collection, Sequence

import streamlit as st

from desk.web.scripts import NETWORK
from engine.graph.records import GraphPath
from explain.network import GENERAL_KNOWLEDGE, drawing, in_words
from ui.text import plain

_HTML = '<div class="paths" role="img"></div><a download="graph-paths.png" href="#">Save as PNG</a>'
_CSS = """
.paths { color: var(--st-text-color); font-family: var(--st-font); overflow: hidden; }
.paths * { outline: none; }
a { display: block; width: fit-content; margin-left: auto;
    color: var(--st-text-color); opacity: 0.6; font-size: 0.8rem; }
"""
_MOUNT = """
const { drawNetwork } = await import(location.origin + "%s");
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".paths"), link = parentElement.querySelector("a");
  const draw = () => {
    holder.picture?.destroy();
    holder.ink = getComputedStyle(holder).color;
    holder.picture = drawNetwork(holder, data, (path) => setTriggerValue("clicked", path));
  };
  holder.setAttribute("aria-label", data.words);
  draw();
  link.onclick = () => { link.href = holder.picture.png(); };
  // A canvas does not follow a change of theme by itself.
  clearInterval(holder.timer);
  holder.timer = setInterval(() => getComputedStyle(holder).color !== holder.ink && draw(), 1000);
  return () => { clearInterval(holder.timer); holder.picture?.destroy(); holder.picture = null; };
}
"""


def show_network(
    paths: Sequence[GraphPath],
    *,
    key: str,
    selected: int | None = None,
    values: Sequence[float] | None = None,
    doubtful: Collection[str] = (),
    height: int = 340,
) -> int | None:
    """The index of the path that was just clicked, if one was. `values` colour the paths by their sign."""
    if not paths:
        return None
    weak = st.session_state.get(f"{key}-weak", False)
    data = drawing(paths, selected=selected, values=values, doubtful=doubtful, weak=weak, height=height)
    data["words"] = " ".join(in_words(path, weak) for path in paths)
    mount = st.components.v2.component("graph_paths", html=_HTML, css=_CSS, js=_MOUNT % NETWORK.path)
    clicked = mount(key=f"{key}-paths".replace("__", "_"), data=data, on_clicked_change=lambda: None).clicked
    if (read := 0 if len(paths) == 1 else selected) is not None:
        st.markdown(f"{plain(in_words(paths[read], weak))} Distance {paths[read].distance:.2f} of 1.")
    st.caption(GENERAL_KNOWLEDGE)
    if any(path.steps and not path.close for path in paths):
        st.toggle(
            "Draw weak paths (a dashed line is no close link)",
            key=f"{key}-weak",
            help="Some path joins almost any two entities. A weak one is no reason to think them related.",
        )
    return clicked if clicked in range(len(paths)) else None
