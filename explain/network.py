"""Graph paths as a pyvis network, for the app and for reports."""

from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from textwrap import fill, shorten
from typing import Any

import jinja2
import networkx as nx
import numpy as np
from pyvis.network import Network

from engine.graph.records import GraphPath, Node
from explain.palette import FOCUS, NEUTRAL, signed

NO_CLOSE_LINK = "no close link"
GENERAL_KNOWLEDGE = "Paths are general knowledge from the graph, and no finding about a post or its picture."
_FRAGMENT = jinja2.Template(
    """<div style="height: {{ drawing.height }}px"></div>
<script>
{ const holder = document.currentScript.previousElementSibling;
{{ script | safe }}
drawNetwork(holder, {{ drawing | tojson }}, () => {}); }
</script>
<ul>{% for line in lines %}<li>{{ line }}</li>{% endfor %}</ul>
<p>{{ caveat }}</p>""",
    autoescape=True,
)


def in_words(path: GraphPath, weak: bool = False) -> str:
    """What a path says. A weak one says only that, unless `weak` asks for its steps."""
    first, last = path.nodes[0], path.nodes[-1]
    if first.id == last.id:
        return f"Both are {first.label}."
    steps = "; ".join(path.sentences_with_senses)
    if path.close:
        return f"{steps[0].upper()}{steps[1:]}."
    return f"No close link between {first.label} and {last.label}." + (
        f" The best path: {steps}." if weak and steps else ""
    )


def drawing(
    paths: Sequence[GraphPath],
    *,
    selected: int | None = None,
    values: Sequence[float] | None = None,
    doubtful: Collection[str] = (),
    weak: bool = False,
    height: int = 340,
) -> dict[str, Any]:
    """What `drawNetwork` takes.

    `values` colour the paths by their sign, `doubtful` nodes are dashed, and `weak` draws weak paths in full.
    """
    network = Network(directed=True)
    edges: dict[tuple[str, str, str], dict[str, Any]] = {}
    ends = {node.id for path in paths for node in (path.nodes[0], path.nodes[-1])}
    order = sorted(
        range(len(paths)), key=lambda index: index != selected
    )  # A shared edge takes the first's look.
    for index in order:
        path, faded = paths[index], selected not in (None, index)
        whole = bool(path.steps) and (path.close or weak)
        for node in path.nodes if whole else (path.nodes[0], path.nodes[-1]):
            # pyvis keeps the first of two nodes with one id.
            network.add_node(
                node.id,
                _caption(node, node.id in doubtful),
                shape="box",
                note=node.title,
                end=node.id in ends,
                shapeProperties={"borderDashes": node.id in doubtful},
                faded=faded,
                path=index,
            )
        look = {
            "color": signed(values[index]) if values else FOCUS,
            "faded": faded,
            "path": index,
            "dashes": not path.close,
        }
        if whole:
            for (before, after), step in zip(pairwise(path.nodes), path.steps, strict=True):
                head, tail = (before.id, after.id) if step.forward else (after.id, before.id)
                edges.setdefault((head, tail, step.relation), look)
        elif len(path.nodes) > 1:
            head, tail = sorted((path.nodes[0].id, path.nodes[-1].id))
            edges.setdefault(
                (head, tail, NO_CLOSE_LINK),
                {**look, "arrows": "", "color": look["color"] if values else NEUTRAL},
            )
    for (head, tail, relation), look in edges.items():
        quiet = relation == NO_CLOSE_LINK and look["faded"]
        network.add_edge(head, tail, label="" if quiet else fill(relation, 14), **look)
    places = _layout(sorted(network.node_ids), sorted((head, tail) for head, tail, _ in edges))
    if (
        len(paths) == 1
        and len(places) > 1
        and places[paths[0].nodes[0].id][0] > places[paths[0].nodes[-1].id][0]
    ):
        places = {node: (1 - x, y) for node, (x, y) in places.items()}
    rungs = _ladder(network.node_ids, [(head, tail) for head, tail, _ in edges])
    nodes = [{**node, "place": places[node["id"]], "rung": rungs[node["id"]]} for node in network.nodes]
    return {"nodes": nodes, "edges": network.edges, "height": height, "neutral": NEUTRAL}


def network_html(
    paths: Sequence[GraphPath], values: Sequence[float] | None = None, doubtful: Collection[str] = ()
) -> str:
    """A fragment that needs no other file or host: the picture, and the same in words."""
    lines = list(dict.fromkeys(map(in_words, paths)))
    drawn = drawing(paths, values=values, doubtful=doubtful)
    return _FRAGMENT.render(script=network_script(), drawing=drawn, lines=lines, caveat=GENERAL_KNOWLEDGE)


@cache
def network_script() -> str:
    """Defines `drawNetwork`, with the copy of vis-network that pyvis ships."""
    library = (files("pyvis") / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8")
    own = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return f"const vis = {{}};\n((exports, module) => {{\n{library}\n}})(vis, {{}});\n{own}"


def _caption(node: Node, doubtful: bool) -> str:
    sense = f"\n({shorten(node.sense, 24, placeholder='…')})" if node.sense else ""
    return fill(node.label + "?" * doubtful, 20) + sense


def _layout(nodes: list[str], edges: list[tuple[str, str]]) -> dict[str, tuple[float, float]]:
    """Places from 0 to 1, with the longer side across. The same paths always get the same picture."""
    if len(nodes) < 2:
        return dict.fromkeys(nodes, (0.5, 0.5))
    graph = nx.Graph(edges)
    graph.add_nodes_from(nodes)
    hops = dict(nx.shortest_path_length(graph))
    apart = 0.7 * max(max(row.values()) for row in hops.values()) + 0.8
    found = nx.kamada_kawai_layout(
        graph, dist={one: {other: hops[one].get(other, apart) for other in nodes} for one in nodes}
    )
    points = np.array([found[node] for node in nodes])
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    spans = np.maximum(np.ptp(points, axis=0), 0.15 * np.ptp(points))
    points = 0.5 + (points - (points.max(axis=0) + points.min(axis=0)) / 2) / spans
    return {node: (x, y) for node, (x, y) in zip(nodes, points.round(3).tolist(), strict=True)}


def _ladder(nodes: list[str], edges: list[tuple[str, str]]) -> dict[str, tuple[float, float]]:
    """Places for a narrow frame: left and right in turn, so that each edge has room for its label."""
    graph = nx.Graph(edges)
    graph.add_nodes_from(nodes)
    sides: dict[str, int] = {}
    for start in sorted(nodes, key=graph.degree):
        if start not in sides:
            sides[start] = len(sides) % 2
            for before, after in nx.dfs_edges(graph, start):
                sides[after] = 1 - sides[before]
    return {node: (side, turn / max(len(sides) - 1, 1)) for turn, (node, side) in enumerate(sides.items())}
