"""Reads a graph from tab-separated files: `entities`, `triples` and, if it has one, `relations`."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv as csv

from engine.graph.graph import GraphError

COLUMNS = {
    "entities": ("id", "label", "aliases", "description"),
    "relations": ("id", "label"),
    "triples": ("head", "relation", "tail"),
}


class GraphSource(NamedTuple):
    """A graph as its maker wrote it, in tables with those `COLUMNS`."""

    entities: pa.Table
    relations: pa.Table
    triples: pa.Table


def read_source(folder: Path, encoding: str = "utf-8") -> GraphSource:
    source = GraphSource(*(_read(folder, name, encoding) for name in COLUMNS))
    if not len(source.entities):
        raise GraphError(f"The entities file in {folder} is empty.")
    return source


def _schema(name: str) -> pa.Schema:
    return pa.schema(dict.fromkeys(COLUMNS[name], pa.large_string()))


def _read(folder: Path, name: str, encoding: str) -> pa.Table:
    file = next(
        (file for file in (folder / f"{name}.tsv", folder / f"{name}.tsv.gz") if file.is_file()), None
    )
    if file is None and name != "relations":
        raise GraphError(f"{folder} has no {name}.tsv or {name}.tsv.gz. A graph needs entities and triples.")
    if file is None or not file.stat().st_size:
        return _schema(name).empty_table()
    try:
        return csv.read_csv(
            file,
            csv.ReadOptions(
                column_names=COLUMNS[name], use_threads=False, encoding=encoding
            ),  # One thread counts rows for errors.
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(column_types=_schema(name)),
        )
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise GraphError(
            f"{file} cannot be read: {str(error)[:200]}. It must be UTF-8, or as --encoding says, with no "
            f"header, and each line must hold {', '.join(COLUMNS[name])}, parted by tabs. Nothing was added."
        ) from error
