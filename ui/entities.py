"""Lets a reviewer remove, relink and add a post's entities."""

import re
from collections.abc import Sequence

import streamlit as st

from desk.workspace import Workspace
from engine.cases import Post
from engine.entities.records import Entity, Source
from engine.graph.records import Node
from ui.text import plain

MAX_ENTITIES = 40
_SOURCES: dict[Source, str] = {"text": "text", "object": "picture", "ocr": "lettering"}
_UNLINKED = "Not in the graph"


def edit_entities(
    workspace: Workspace, post: Post, entities: Sequence[Entity], *, key: str
) -> tuple[Entity, ...] | None:
    """The corrected set, in the run in which the reviewer changed it."""
    from desk.storage.graphs import graph_of

    graph = graph_of(workspace)
    # Widgets are named after the set that they edit, so that none outlives a change to it.
    key = f"{key}-{hash(tuple(entities))}"
    change = st.session_state.pop(f"{key}-change", None)

    def propose(changed: Sequence[Entity]) -> None:
        st.session_state[f"{key}-change"] = tuple(changed)

    def relink(index: int, nodes: dict[str, Node]) -> None:
        old, chosen = entities[index], st.session_state[f"{key}-{index}"]
        node = None if chosen == _UNLINKED else nodes.get(chosen) or graph.likeliest(chosen or "")
        if node is None and chosen != _UNLINKED:
            st.toast(plain(f"{chosen} is not in the graph. It can be added on the Graph page."))
            del st.session_state[f"{key}-{index}"]
            return
        new = Entity.of(
            node, old.label, old.source, start=old.start, end=old.end, box=old.box, corrected=True
        )
        propose([*entities[:index], new, *entities[index + 1 :]])

    for index, entity in enumerate(entities):
        current = [graph.node(entity.node)] if entity.node and entity.node in graph else []
        nodes = by_title([*current, *graph.search(entity.label, 10)])
        name, sense, remove = st.columns([3, 5, 1], vertical_alignment="center")
        name.markdown(
            f"**{plain(entity.label)}** :gray[{_SOURCES[entity.source]}{', corrected' * entity.corrected}]"
        )
        sense.selectbox(
            f"Meaning of {plain(entity.label)}",
            [*nodes, _UNLINKED],
            index=0 if current else len(nodes),
            key=f"{key}-{index}",
            label_visibility="collapsed",
            accept_new_options=True,
            on_change=relink,
            args=(index, nodes),
        )
        remove.button(
            "Remove",
            key=f"{key}-{index}-remove",
            type="tertiary",
            on_click=propose,
            args=([*entities[:index], *entities[index + 1 :]],),
        )
    st.caption("To link an entity to something that is not listed, type that name into its list.")
    if len(entities) >= MAX_ENTITIES:
        st.caption(f"A post holds at most {MAX_ENTITIES} entities. Remove one to add another.")
        return change

    typed, sense, where, add = st.columns([3, 3, 2, 1], vertical_alignment="bottom")
    label = typed.text_input(
        "Add an entity",
        key=f"{key}-new",
        max_chars=120,
        help="Nobody is recognised by their face. If you know who is in the picture, name them here.",
    ).strip()
    nodes = by_title(graph.search(label, 10))
    exact = graph.likeliest(label) is not None
    chosen = sense.selectbox(
        "Meaning", [*nodes, _UNLINKED], index=0 if exact else len(nodes), key=f"{key}-sense-{label}"
    )
    mention = re.search(re.escape(label), post.text, re.IGNORECASE) if label else None
    sources: list[Source] = ["text", "object"] if post.image else ["text"]
    source = where.selectbox(
        "In the",
        sources,
        index=0 if mention else len(sources) - 1,
        format_func=_SOURCES.__getitem__,
        key=f"{key}-source-{label}",
    )
    span = {"start": mention.start(), "end": mention.end()} if mention and source == "text" else {}
    new = Entity.of(nodes.get(chosen), label, source, corrected=True, **span)
    add.button("Add", key=f"{key}-add", disabled=not label, on_click=propose, args=([*entities, new],))
    return change


def by_title(nodes: Sequence[Node]) -> dict[str, Node]:
    """For a list to choose from. Nodes that read alike are numbered."""
    titled: dict[str, Node] = {}
    for node in dict.fromkeys(nodes):
        titled[f"{node.title} {len(titled) + 1}" if node.title in titled else node.title] = node
    return titled
