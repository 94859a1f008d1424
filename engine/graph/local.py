"""Layers of one entity or one edge, typed in at a desk."""

import hashlib

import numpy as np
import pyarrow as pa

from engine.graph.graph import Graph, GraphError
from engine.graph.layers import Layer
from engine.graph.records import CHOSEN, NodeKind
from engine.graph.transe import first_guess
from engine.graph.vectors import pack, unit
from engine.graph.words import has_slur, lexicon, name_key

TOLL = 0.2
MAX_CHARACTERS = 120
_NOTHING = pa.table({})


def entity_layer(
    graph: Graph, label: str, kind: NodeKind, description: str, link: tuple[str, str] | None
) -> Layer:
    """A layer that adds one entity.

    One edge cannot train a vector, so the new node is placed between its own words and its neighbour.
    """
    label, description = _checked(label, "name"), description.strip() and _checked(description, "description")
    node = "local:" + hashlib.sha256(ascii((name_key(label), kind, description)).encode()).hexdigest()[:12]
    meaning = lexicon().meanings([label], [description])
    embedding, edges = first_guess(meaning), _NOTHING
    if link:
        meaning = meaning + 0.5 * graph.meaning(link[1])
        embedding = unit(embedding + 2 * graph.embeddings([link[1]]))
        edges = _edge(node, *link)
    words = {"id": [node], "label": [label], "note": [description], "kind": [kind], "obscurity": np.zeros(1)}
    nodes = pa.table({**words, "embedding": pack(embedding), "meaning": pack(meaning)})
    return Layer(nodes, pa.table({"key": [name_key(label)], "node": [node], "prior": [CHOSEN + 1]}), edges)


def edge_layer(graph: Graph, head: str, relation: str, tail: str) -> Layer:
    if graph.row(head) == graph.row(tail):
        raise GraphError("An edge joins two different entities.")
    if graph.has_edge(head, relation, tail):
        raise GraphError("The graph has that edge already.")
    return Layer(_NOTHING, _NOTHING, _edge(head, relation, tail))


def _edge(head: str, relation: str, tail: str) -> pa.Table:
    return pa.table(
        {"head": [head], "relation": [_checked(relation, "relation")], "tail": [tail], "toll": [TOLL]}
    )


def _checked(text: str, what: str) -> str:
    text = " ".join("".join(character if character.isprintable() else " " for character in text).split())
    if not name_key(text) or len(text) > MAX_CHARACTERS:
        raise GraphError(f"The {what} needs a letter or a digit, and at most {MAX_CHARACTERS} characters.")
    if has_slur(name_key(text)):
        raise GraphError(f"The {what} holds a slur or an obscenity, which the graph does not keep.")
    return text
