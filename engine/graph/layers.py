"""A layer is the built-in graph or one addition to it: three tables, which name nodes by id."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

EMBEDDING = 50
MEANING = 128
_TEXT = pa.large_string()
SCHEMAS = {
    "nodes": pa.schema(
        {
            "id": _TEXT,
            "label": _TEXT,
            "note": _TEXT,
            "kind": _TEXT,
            "obscurity": pa.float32(),  # 0 for what everybody knows, to 1
            "embedding": pa.binary(EMBEDDING),  # TransE
            "meaning": pa.binary(MEANING),  # from the words of its name and description
        }
    ),
    # The prior is on the scale of a town's population: 4 for ten thousand, 7 for ten million.
    "names": pa.schema({"key": _TEXT, "node": _TEXT, "prior": pa.float32()}),
    # The toll is the part of an edge's cost that its source decides.
    "edges": pa.schema({"head": _TEXT, "relation": _TEXT, "tail": _TEXT, "toll": pa.float32()}),
}


class Layer(NamedTuple):
    nodes: pa.Table
    names: pa.Table
    edges: pa.Table


def write_layer(folder: Path, layer: Layer) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    for (name, schema), table in zip(SCHEMAS.items(), layer, strict=True):
        file = folder / f"{name}.parquet"
        table = table.select(schema.names).cast(schema) if len(table) else schema.empty_table()
        pq.write_table(table, file, compression="zstd", compression_level=9, use_dictionary=["relation"])
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    (folder / "digest.txt").write_text(digest.hexdigest()[:8] + "\n", encoding="utf-8")


def read_table(folders: list[Path], name: str) -> pa.Table:
    """One of the three tables, over all these layers."""
    return pa.concat_tables(pq.read_table(folder / f"{name}.parquet") for folder in folders)


def read_layer(folder: Path) -> Layer:
    return Layer(*(read_table([folder], name) for name in SCHEMAS))


def without(layer: Layer, nodes: pa.ChunkedArray) -> Layer:
    """Less its names for these nodes of another layer, and its edges to them."""
    head, tail, named = (pc.field(column).isin(nodes) for column in ("head", "tail", "node"))
    return layer._replace(names=layer.names.filter(~named), edges=layer.edges.filter(~(head | tail)))


def digest_of(folder: Path) -> str:
    return (folder / "digest.txt").read_text(encoding="utf-8").strip()
