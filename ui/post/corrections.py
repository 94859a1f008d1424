"""A post's entities: correcting them, what a correction did to the scores, and how they are related."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Post
from engine.entities.records import Entity
from engine.errors import FactloupeError
from engine.khicl.records import PostAnalysis
from explain.post.figures import doubtful_nodes
from explain.post.wording import changed_scores
from ui.entities import edit_entities
from ui.network import show_network
from ui.text import plain

LINKS_DRAWN = 4

OnCorrection = Callable[[tuple[Entity, ...]], None]


class Correction(NamedTuple):
    before: PostAnalysis
    entities: tuple[Entity, ...]


def last_correction(key: str) -> Correction | None:
    return st.session_state.get(f"{key}-correction")


def show_entities(
    workspace: Workspace, post: Post, analysis: PostAnalysis, key: str, on_correction: OnCorrection | None
) -> None:
    if analysis.lettering:
        st.caption(f"Lettering in the picture: {plain(' / '.join(line.text for line in analysis.lettering))}")
    try:
        if on_correction:
            _correct(workspace, post, analysis, key, on_correction)
        else:
            st.markdown(
                plain(
                    ", ".join(
                        entity.sense + "?" * entity.doubtful or entity.label for entity in analysis.entities
                    )
                )
            )
        _show_links(workspace, analysis, key)
    except FactloupeError as error:
        st.error(plain(str(error)))


def _correct(
    workspace: Workspace, post: Post, analysis: PostAnalysis, key: str, on_correction: OnCorrection
) -> None:
    last, undone = last_correction(key), None
    with st.container(horizontal=True, vertical_alignment="center"):
        if last and last.entities == analysis.entities:
            st.info(f"**Before and after your correction.** {changed_scores(last.before, analysis)}")
            undone = last.before.entities if st.button("Take it back", key=f"{key}-take-back") else None
    edited = edit_entities(workspace, post, analysis.entities, key=f"{key}-entities")
    corrected = edited if undone is None else undone
    if corrected is not None and corrected != analysis.entities:
        on_correction(corrected)
        st.session_state[f"{key}-correction"] = Correction(analysis, corrected)
        st.rerun()


def _show_links(workspace: Workspace, analysis: PostAnalysis, key: str) -> None:
    from desk.storage.graphs import graph_of

    graph = graph_of(workspace)
    nodes = list(dict.fromkeys(each.node for each in analysis.entities if each.node and each.node in graph))
    close = sorted(
        (path for path in graph.paths(nodes).values() if path.close), key=lambda path: path.distance
    )
    if close and st.toggle("Show how they are related", key=f"{key}-related"):
        show_network(close[:LINKS_DRAWN], key=f"{key}-links", doubtful=doubtful_nodes(analysis.entities))
