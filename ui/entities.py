"""Lets a reviewer remove, relink and add a post's entities."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import streamlit as st
from more_itertools import unique_everseen

from desk.workspace import Workspace
from engine.cases import Post
from engine.entities.records import Entity, Source
from engine.graph.records import Node
from ui.text import plain

if TYPE_CHECKING:
    from engine.graph.graph import Graph

MAX_ENTITIES = 40
_SOURCES: dict[Source, str] = {"text": "text", "object": "picture", "ocr": "lettering"}
_UNLINKED = "Not linked to the graph"

Propose = Callable[[tuple[Entity, ...]], None]


def edit_entities(
    workspace: Workspace, post: Post, entities: Sequence[Entity], *, key: str
) -> tuple[Entity, ...] | None:
    """The corrected set, in the run in which the reviewer changed it."""
    from desk.storage.graphs import graph_of
    from engine.entities.corrections import is_same_name

    graph = graph_of(workspace)
    # Widgets are named after the set that they edit, so that none outlives a change to it.
    key = f"{key}-{hash(tuple(entities))}"
    change = st.session_state.pop(f"{key}-change", None)

    def propose(changed: tuple[Entity, ...]) -> None:
        st.session_state[f"{key}-change"] = changed

    for index, entity in enumerate(entities):
        same = [each for each in entities if is_same_name(each, entity)]
        if entities.index(same[0]) == index:
            _edit_one(graph, entities, same, f"{key}-{index}", propose)
    st.caption("To link an entity to something that is not listed, type that name into its list.")
    if len(entities) < MAX_ENTITIES:
        _add_one(graph, post, entities, key, propose)
    else:
        st.caption(f"A post holds at most {MAX_ENTITIES} entities. Remove one to add another.")
    return change


def _edit_one(
    graph: "Graph", entities: Sequence[Entity], same: list[Entity], key: str, propose: Propose
) -> None:
    """One row, for all the entities of the `same` name."""
    from engine.entities.corrections import relinked, removed

    entity, state = same[0], st.session_state
    current = graph.node(entity.node) if entity.node and entity.node in graph else None
    # Each name that is typed gets a new box, since the browser would keep the old one's text.
    turn, typed = state.get(f"{key}-typed", (0, ""))
    offered = graph.search(typed, 10)
    nodes = by_title([*offered, *filter(None, [current]), *graph.search(entity.label, 10)])
    shown = next((title for title, node in nodes.items() if node == current), _UNLINKED)
    options, box = [*nodes, _UNLINKED], f"{key}-sense-{turn}"

    def choose() -> None:
        if (chosen := state[box]) in options:
            propose(relinked(entities, entity, nodes.get(chosen)))
        state[f"{key}-typed"] = turn + 1, "" if chosen in options else (chosen or "")[:120]

    name, sense, buttons = st.columns([3, 5, 2], vertical_alignment="center")
    places = " and ".join(unique_everseen(_SOURCES[each.source] for each in same))
    remarks = [places, *["doubtful"] * entity.doubtful, *["corrected"] * entity.corrected]
    name.markdown(f"**{plain(entity.shown_as)}** :gray[{', '.join(remarks)}]")
    sense.selectbox(
        f"Meaning of {plain(entity.label)}",
        options,
        index=None if offered else options.index(shown),
        key=box,
        placeholder=f"Which “{typed}”? Choose one",
        label_visibility="collapsed",
        accept_new_options=True,
        on_change=choose,
    )
    if typed and not offered:
        sense.caption(plain(f"{typed} is not in the graph. An admin can add it on the Graph page."))
    with buttons.container(horizontal=True):
        remaining = removed(entities, entity)
        st.button("Remove", key=f"{key}-remove", type="tertiary", on_click=propose, args=(remaining,))
        if entity.doubtful:
            confirmed = relinked(entities, entity, current)
            st.button("Confirm", key=f"{key}-confirm", type="tertiary", on_click=propose, args=(confirmed,))


def _add_one(graph: "Graph", post: Post, entities: Sequence[Entity], key: str, propose: Propose) -> None:
    from engine.entities.corrections import added

    typed, sense, where, add = st.columns([3, 3, 2, 1], vertical_alignment="bottom")
    label = typed.text_input(
        "Add an entity",
        key=f"{key}-new",
        max_chars=120,
        help="Nobody is recognised by their face. If you know who is in the picture, name them here.",
    ).strip()
    nodes = by_title(graph.search(label, 10))
    chosen = sense.selectbox(
        "Meaning",
        [*nodes, _UNLINKED],
        index=0 if not nodes or graph.evident(label) else None,
        key=f"{key}-sense-{label}",
        placeholder="Which one?",
    )
    sources: list[Source] = ["text", "object"] if post.image else ["text"]
    source = where.selectbox(
        "In the",
        sources,
        index=0 if label and label.casefold() in post.text.casefold() else len(sources) - 1,
        format_func=_SOURCES.__getitem__,
        key=f"{key}-source-{label}",
    )
    more = added(entities, label, nodes.get(chosen or ""), source, post.text)
    add.button("Add", key=f"{key}-add", disabled=not (label and chosen), on_click=propose, args=(more,))


def by_title(nodes: Sequence[Node]) -> dict[str, Node]:
    """For a list to choose from. Nodes that read alike are numbered."""
    titled: dict[str, Node] = {}
    for node in dict.fromkeys(nodes):
        titled[f"{node.title} {len(titled) + 1}" if node.title in titled else node.title] = node
    return titled
