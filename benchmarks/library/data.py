"""The public sets, as the library takes them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from desk.library.entries import add_entries
from desk.library.indexing import index_some
from desk.workspace import Workspace
from engine.retrieval.records import Document, FactCheck, Query


@dataclass(frozen=True)
class Search:
    query: Query
    right: frozenset[str] = frozenset()
    """The ids of its checks or documents."""
    language: str = "en"


def checks_of(data: Path, name: str) -> list[FactCheck]:
    return [FactCheck(**row) for row in _rows(data / name / "factchecks.jsonl")]


def abstracts(data: Path) -> list[Document]:
    return [Document(**row) for row in _rows(data / "scifact/documents.jsonl")]


def posts_of(data: Path, name: str, split: str) -> list[Search]:
    return [
        Search(
            Query(text=row["text"], lettering=row.get("image_text", "")), frozenset(row.get("matches", ()))
        )
        for row in _rows(data / name / "posts.jsonl", split)
    ]


def translated_posts(file: Path, split: str, *, signed: bool) -> list[Search]:
    """Snopes posts, model-translated. `signed` ones end with their author and date, left in English."""
    return [
        Search(
            Query(text=f"{row['text']} {row['signature']}" if signed else row["text"]),
            frozenset(row["matches"]),
            row["language"],
        )
        for row in _rows(file, split)
    ]


def claims_with_evidence(data: Path, split: str) -> list[Search]:
    """The SciFact claims that an abstract supports or refutes."""
    right: dict[str, set[str]] = {}
    for row in _rows(data / "scifact/pairs.jsonl", split):
        if row["text_label"] != "not_entailed":
            right.setdefault(row["claim"], set()).add(row["library_id"])
    return [Search(Query(text=claim), frozenset(ids)) for claim, ids in right.items()]


def stories(data: Path) -> list[list[Query]]:
    """For each of PHEME's events, its `train` posts, without near-copies."""
    events: dict[str, dict[str, Query]] = {}
    for row in _rows(data / "pheme/posts.jsonl", "train"):
        events.setdefault(row["event"], {}).setdefault(row["group"], Query(text=row["text"]))
    return [list(posts.values()) for posts in events.values()]


def fill(workspace: Workspace, source: str, entries: list[FactCheck] | list[Document]) -> None:
    add_entries(workspace, source, "", entries)
    while index_some(workspace):
        pass


def _rows(file: Path, split: str | None = None) -> Iterator[dict]:
    with file.open(encoding="utf-8") as lines:
        yield from (row for row in map(json.loads, lines) if split in (None, row.get("split")))
