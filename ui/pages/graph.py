"""The Graph page: look an entity up, draw the path between two, and add the desk's own."""

from collections.abc import Callable

import streamlit as st

from desk.review.rules import Permission
from desk.storage import graphs
from desk.workspace import Workspace
from engine.graph.graph import Graph, GraphError
from engine.graph.records import Node, NodeKind
from ui.entities import by_title
from ui.network import show_network
from ui.people import allowed
from ui.text import plain

NEIGHBOURS = 14
_KINDS: dict[NodeKind, str] = {
    "person": "Person",
    "place": "Place",
    "organisation": "Organisation",
    "name": "Other name",
    "thing": "Common noun",
}


def page() -> None:
    workspace = Workspace.find()
    with st.spinner("Opening the graph"):
        graph = graphs.graph_of(workspace)
    news = st.container()  # Always there, so that nothing below moves and is drawn anew.
    if done := st.session_state.pop("graph-done", None):
        news.success(plain(done))
    looking, adding = st.columns([2, 1], gap="large")
    with looking:
        _explore(graph)
    with adding:
        st.caption(f"{len(graph):,} entities and {graph.edge_count:,} edges", help=plain(graph.version))
        if allowed(Permission.EDIT_GRAPH):
            entity, edge, added = st.tabs(
                ["Add an entity", "Add an edge", "Added"], key="graph-tabs", on_change="rerun"
            )
            with entity:
                _add_entity(workspace, graph)
            with edge:
                _add_edge(workspace, graph)
            with added:
                _list_additions(workspace)
        else:
            st.caption("An admin can add entities and edges.")


def _explore(graph: Graph) -> None:
    left, right = st.columns(2)
    with left:
        first = _choose(graph, "Entity", "graph-first", "shark")
    with right:
        second = _choose(graph, "Path to", "graph-second", "ocean")
    if first and second:
        show_network([graph.path(first.id, second.id)], key="graph-path", height=200)
    elif node := first or second:
        _neighbours(graph, node)
    else:
        st.info("Type a name to see its neighbours, or two to see the path between them.")


def _neighbours(graph: Graph, node: Node) -> None:
    paths = graph.neighbours(node.id, 500)
    if not paths:
        st.info(plain(f"{node.label} has no edges yet, so no path reaches it."))
        return
    clicked = show_network(paths[:NEIGHBOURS], key=f"graph-around-{graph.row(node.id)}", height=480)
    if clicked is not None:
        st.session_state["graph-first-next"] = paths[clicked].nodes[-1]
        st.rerun()
    with st.expander(f"The closest {len(paths):,} of {graph.degree(node.id):,} edges, in words"):
        st.dataframe(
            [{"Edge": path.sentences_with_senses[0], "Distance": path.distance} for path in paths],
            hide_index=True,
        )


def _choose(graph: Graph, label: str, key: str, example: str = "") -> Node | None:
    """A name, then which of its meanings."""
    if wanted := st.session_state.pop(f"{key}-next", None):
        st.session_state[key], st.session_state[f"{key}-wanted"] = wanted.label, wanted
    query = st.text_input(label, key=key, placeholder=example and f"Such as {example}", max_chars=120).strip()
    if not query:
        return None
    wanted = st.session_state.get(f"{key}-wanted")
    wanted = wanted if wanted and wanted.label == query else None
    nodes = by_title([*filter(None, [wanted]), *graph.search(query)])
    if not nodes:
        st.warning(plain(f"{query} is not in the graph."))
        return None
    chosen = st.selectbox(
        f"{label}: meaning",
        list(nodes),
        index=0 if wanted or graph.evident(query) else None,
        key=f"{key}-sense-{hash((query, wanted))}",
        placeholder="Which one?",
        label_visibility="collapsed",
    )
    return nodes.get(chosen or "")


def _field(name: str) -> str:
    """A key that changes after each addition, which empties the forms."""
    return f"graph-{name}-{st.session_state.get('graph-round', 0)}"


def _add_entity(workspace: Workspace, graph: Graph) -> None:
    label = st.text_input("Name", max_chars=120, key=_field("name"))
    if namesakes := graph.senses(label)[:3]:
        st.caption(plain(f"The graph has already: {', '.join(sense.node.title for sense in namesakes)}."))
    kind = st.selectbox("Kind", list(_KINDS), format_func=_KINDS.__getitem__, key="graph-kind")
    description = st.text_input(
        "Description", placeholder="French satirical weekly", max_chars=120, key=_field("description")
    )
    relation = st.text_input("Its relation", "is a", max_chars=120, key=_field("its-relation"))
    other = _choose(graph, "To the entity", _field("link"), "magazine")

    def add() -> str:
        if st.session_state[_field("link")].strip() and not other:
            raise GraphError(
                "Nothing was added. Choose the entity that the edge leads to, or empty that box."
            )
        node = graphs.add_entity(workspace, label, kind, description, (relation, other.id) if other else None)
        st.session_state["graph-first-next"] = node
        return f"Added {node.label}. Posts scored from now on can be linked to it."

    _button("Add the entity", bool(label.strip()), add)


def _add_edge(workspace: Workspace, graph: Graph) -> None:
    head = _choose(graph, "From", _field("head"))
    relation = st.text_input(
        "Relation", placeholder="Such as: is based in", max_chars=120, key=_field("relation")
    )
    tail = _choose(graph, "To", _field("tail"))

    def add() -> str:
        assert head and tail
        graphs.add_edge(workspace, head.id, relation, tail.id)
        return f"Added: {head.label} {relation} {tail.label}."

    _button("Add the edge", bool(head and tail and relation.strip()), add)


def _list_additions(workspace: Workspace) -> None:
    st.caption(
        "Add a whole graph with `factloupe graph add DIR`. Stored analyses keep the graph that made them."
    )
    if additions := graphs.additions(workspace):
        by_number = {one.number: one for one in additions[::-1]}
        number = st.selectbox(
            "Added so far",
            list(by_number),
            index=None,
            format_func=lambda number: _describe(by_number[number]),
            key=_field("added"),
        )
        chosen = by_number.get(number or 0)

        def remove() -> str:
            assert chosen
            graphs.remove_addition(workspace, chosen)
            return f"Removed {chosen.name}{', and its edges' * bool(chosen.entities)}."

        _button("Remove it from the graph", chosen is not None, remove)


def _describe(addition: graphs.Addition) -> str:
    counts = f" ({addition.entities:,} entities, {addition.edges:,} edges)"
    return f"{addition.number}. {addition.name}{counts * bool(addition.source)}"


def _button(label: str, ready: bool, act: Callable[[], str]) -> None:
    if st.button(label, disabled=not ready):
        try:
            with st.spinner("Indexing"):
                st.session_state["graph-done"] = act()
        except GraphError as error:
            st.error(plain(str(error)))
        else:
            st.session_state["graph-round"] = st.session_state.get("graph-round", 0) + 1
            st.rerun()
