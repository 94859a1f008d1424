"""Joins layers into files that are searched in place, so that a graph of any size opens at once.

An index is derived, and is made again if it is deleted.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from engine.atomic import atomic_folder
from engine.graph.costs import edge_costs
from engine.graph.layers import read_table
from engine.graph.vectors import unpack

FORMAT = 1
"""Raise it when the files or the costs change."""


class Adjacency(NamedTuple):
    """Every edge from both its ends. Node n's are `starts[n]:starts[n + 1]`, cheapest first."""

    starts: np.ndarray
    targets: np.ndarray
    costs: np.ndarray
    relations: np.ndarray
    """Twice the relation's number, plus one where the edge is followed backwards."""
    components: np.ndarray
    """By node. A path joins two nodes if they have the same number."""


class Index(NamedTuple):
    nodes: pa.Table
    """Sorted by id."""
    names: pa.Table
    """Sorted by key, then likeliest first. Here `node` is a row of `nodes`."""
    relations: list[str]
    adjacency: Adjacency


def read_index(folder: Path) -> Index:
    nodes, names = (
        pa.ipc.open_file(pa.memory_map(str(folder / f"{name}.arrow"))).read_all()
        for name in ("nodes", "names")
    )
    arrays = (np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in Adjacency._fields)
    return Index(nodes, names, json.loads((folder / "relations.json").read_bytes()), Adjacency(*arrays))


def write_index(folder: Path, layers: list[Path]) -> None:
    """Indexes the layers into `folder`, whole or not at all."""
    nodes = read_table(layers, "nodes").sort_by("id").combine_chunks()
    ids = nodes["id"].combine_chunks()
    names = _numbered(read_table(layers, "names"), ids, "node")
    names = (
        names.group_by(["key", "node"]).aggregate([("prior", "max")]).rename_columns({"prior_max": "prior"})
    )
    names = names.sort_by([("key", "ascending"), ("prior", "descending"), ("node", "ascending")])
    edges = _numbered(read_table(layers, "edges"), ids, "head", "tail")
    relations = pc.unique(edges["relation"])
    kinds = pc.index_in(edges["relation"], relations).to_numpy()
    heads, tails, tolls = (edges[name].to_numpy() for name in ("head", "tail", "toll"))
    del edges
    costs = edge_costs(heads, tails, tolls, nodes["obscurity"].to_numpy(), unpack(nodes["meaning"]))
    with atomic_folder(folder) as draft:
        draft.mkdir()
        for name, table in {"nodes": nodes, "names": names.combine_chunks()}.items():
            with pa.ipc.new_file(draft / f"{name}.arrow", table.schema) as file:
                file.write_table(table)
        for name, array in adjacency(len(nodes), heads, tails, costs, kinds)._asdict().items():
            np.save(draft / f"{name}.npy", array)
        (draft / "relations.json").write_text(json.dumps(relations.to_pylist()), encoding="utf-8")


def adjacency(
    size: int, heads: np.ndarray, tails: np.ndarray, costs: np.ndarray, kinds: np.ndarray
) -> Adjacency:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    degrees = np.bincount(heads, minlength=size) + np.bincount(tails, minlength=size)
    starts = np.concatenate([[0], np.cumsum(degrees)])
    order = np.argsort(costs, kind="stable")
    targets, both, relations = _deal(starts, heads[order], tails[order], costs[order], kinds[order])
    _, components = connected_components(csr_array((both, targets, starts), (size, size)), directed=False)
    return Adjacency(starts, targets, both, relations, components)


def _numbered(table: pa.Table, ids: pa.Array, *columns: str) -> pa.Table:
    """With rows of the nodes for ids. What refers to a node that is gone is left out."""
    for name in columns:
        table = table.set_column(table.schema.get_field_index(name), name, pc.index_in(table[name], ids))
    return table.drop_null()


@njit(cache=True)
def _deal(
    starts: np.ndarray, heads: np.ndarray, tails: np.ndarray, costs: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hands each edge, in order, to both its ends."""
    free = starts.copy()
    targets, relations = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)
    both = np.empty(starts[-1], np.float32)
    for edge in range(len(heads)):
        for backwards in range(2):
            source, target = (tails[edge], heads[edge]) if backwards else (heads[edge], tails[edge])
            at = free[source]
            targets[at], both[at], relations[at] = target, costs[edge], 2 * kinds[edge] + backwards
            free[source] += 1
    return targets, both, relations
