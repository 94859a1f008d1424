"""What a desk adds to the built-in graph: whole graphs, and entities and edges of its own."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
from filelock import FileLock
from pydantic import Field

from desk.workspace import Workspace
from engine.atomic import atomic_folder
from engine.graph.graph import Graph, GraphError, added_layers, drop_stale_indexes, open_graph
from engine.graph.layers import Layer, read_layer, read_table, without, write_layer
from engine.graph.local import edge_layer, entity_layer
from engine.graph.records import Node, NodeKind
from engine.records import Progress, Record, quietly

_ABOUT = "about.json"


class Addition(Record):
    """One layer of a workspace's graph."""

    name: str
    source: str = ""
    """A digest of the files that it came from. Empty for what was typed in."""
    entities: int = 0
    linked: int = 0
    edges: int = 0
    dropped: int = 0
    number: int = Field(default=0, exclude=True)
    """That of its folder. It tells apart additions of one name."""


def graph_of(workspace: Workspace) -> Graph:
    return open_graph(workspace.graphs)


def find(graph: Graph, name: str) -> Node:
    if node := graph.likeliest(name):
        return node
    near = ", ".join(node.title for node in graph.search(name, 3))
    raise GraphError(
        f"{name} is not in the graph. "
        + (f"Did you mean {near}?" if near else "Add it on the Graph page, or add a graph that has it.")
    )


def additions(workspace: Workspace) -> list[Addition]:
    return [
        Addition.model_validate_json((layer / _ABOUT).read_bytes()).model_copy(
            update={"number": int(layer.name)}
        )
        for layer in added_layers(workspace.graphs)
    ]


def add_graph(
    workspace: Workspace, folder: Path, progress: Progress = quietly, encoding: str = "utf-8"
) -> Addition | None:
    """None if these very files were added before. Stored analyses keep the graph that made them."""
    from engine.graph.merging import merge
    from engine.graph.tsv import read_source

    source, digest = read_source(folder, encoding), _digest(folder)
    name = re.sub(r"\W+", "-", folder.resolve().name)[:60]

    def make(graph: Graph) -> tuple[Layer, Addition] | None:
        if any(addition.source == digest for addition in additions(workspace)):
            return None
        layer, linked, dropped = merge(graph, source, f"{name}-{digest[:4]}", progress)
        if dropped and not len(layer.edges):
            raise GraphError(
                f"No triple in {folder} joins two of its entities. Check the order of the columns."
            )
        progress("Indexing", 0.8)
        counts = {
            "entities": len(layer.nodes),
            "edges": len(layer.edges),
            "linked": linked,
            "dropped": dropped,
        }
        return layer, Addition(name=name, source=digest, **counts)

    return _add(workspace, make)


def add_entity(
    workspace: Workspace,
    label: str,
    kind: NodeKind,
    description: str = "",
    link: tuple[str, str] | None = None,
) -> Node:
    """`link` is a relation and the id of the node that it leads to."""
    node = entity_layer(graph_of(workspace), label, kind, description, None).nodes["id"][0].as_py()

    def make(graph: Graph) -> tuple[Layer, Addition]:
        layer = entity_layer(graph, label, kind, description, link)
        if node in graph:
            raise GraphError(f"The graph has {graph.node(node).title} already.")
        return layer, Addition(name=layer.nodes["label"][0].as_py(), entities=1, edges=len(layer.edges))

    _add(workspace, make)
    return graph_of(workspace).node(node)


def add_edge(workspace: Workspace, head: str, relation: str, tail: str) -> None:
    def make(graph: Graph) -> tuple[Layer, Addition]:
        layer = edge_layer(graph, head, relation, tail)
        name = f"{graph.node(head).label} {layer.edges['relation'][0]} {graph.node(tail).label}"
        return layer, Addition(name=name, edges=1)

    _add(workspace, make)


def remove_addition(workspace: Workspace, addition: Addition) -> None:
    """The edges that other additions have to its entities go with it."""
    with FileLock(workspace.graphs / ".lock"):
        folders = dict(zip(additions(workspace), added_layers(workspace.graphs), strict=True))
        if (own := folders.pop(addition, None)) is None:
            raise GraphError(f"{addition.name} was removed or changed meanwhile.")
        gone = read_table([own], "nodes")["id"]
        for other, folder in folders.items():
            if other.number > addition.number and len(gone):
                _cut_off(folder, other, gone)
        _replace(own, None)
        drop_stale_indexes(workspace.graphs)


def _cut_off(folder: Path, addition: Addition, gone: pa.ChunkedArray) -> None:
    layer = read_layer(folder)
    left = without(layer, gone)
    if list(map(len, left)) != list(map(len, layer)):
        changed = left, addition.model_copy(update={"edges": len(left.edges)})
        _replace(folder, changed if any(map(len, left)) else None)


def _replace(folder: Path, made: tuple[Layer, Addition] | None) -> None:
    """Puts another layer in a folder's place, or none."""
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        if made:
            _write(Path(scratch, "new"), *made)
        folder.rename(Path(scratch, "old"))
        if made:
            Path(scratch, "new").rename(folder)


def _write(folder: Path, layer: Layer, addition: Addition) -> None:
    write_layer(folder, layer)
    (folder / _ABOUT).write_text(addition.model_dump_json(), encoding="utf-8")


def _add(workspace: Workspace, make: Callable[[Graph], tuple[Layer, Addition] | None]) -> Addition | None:
    """One at a time, and whole or not at all."""
    try:
        workspace.make(workspace.graphs)
        with FileLock(workspace.graphs / ".lock"):
            if (made := make(graph_of(workspace))) is None:
                return None
            number = 1 + max((int(layer.name) for layer in added_layers(workspace.graphs)), default=0)
            layer = workspace.graphs / f"{number:06}"
            with atomic_folder(layer) as draft:
                _write(draft, *made)
            try:
                drop_stale_indexes(workspace.graphs)
            except BaseException:
                shutil.rmtree(layer)
                raise
            return made[1]
    except OSError as error:
        raise GraphError(f"Nothing was added to {workspace.graphs}: {error.strerror or error}.") from error


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*.tsv*")):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
