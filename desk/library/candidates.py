"""Loads what may fit a post, from the library and from the desk's rated items, with its vectors.

The best few by words are encoded on the spot if they have no vectors yet, so nothing waits for indexing.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping

from db import item_vectors, library, vectors
from db.states import EntryKind
from desk.library.indexing import encode_texts, query_of
from desk.library.rated import RatedItems, as_check
from desk.library.vectors import all_item_vectors, text_vectors, vectors_usable
from desk.library.words import word_index
from desk.records import Item
from desk.storage import store
from desk.storage.loading import find_item, load_keys
from desk.workspace import Workspace
from engine.retrieval.encoding import Encoded, shipped_encoder
from engine.retrieval.features import Candidate, PostReading
from engine.retrieval.ranking import CANDIDATES, CONTENDERS, shortlist
from engine.retrieval.records import FactCheck
from engine.retrieval.wording import plain_words


class OwnCheck(NamedTuple):
    check: FactCheck
    candidate: Candidate


def library_candidates(
    workspace: Workspace, kind: EntryKind, post: PostReading, limit: int
) -> list[tuple[RowMapping, Candidate]]:
    indexes = word_index(workspace, kind), text_vectors(workspace, kind)
    found = shortlist(post, *indexes, max(limit, CANDIDATES))
    with store.reading(workspace) as connection:
        rows = library.texts_with(connection, found)
        stored = vectors.of_texts(connection, found) if vectors_usable(connection) else {}
    urgent = set(found[: max(limit, CONTENDERS)]) - stored.keys()
    encoded = {**stored, **encode_texts([row for row in rows if row["stamp"] in urgent])}
    return [
        (row, Candidate(row["text"], row["title"], row["subtitle"], Encoded(*encoded[row["stamp"]])))
        for row in rows
        if row["stamp"] in encoded
    ]


def own_candidates(
    workspace: Workspace, rated: RatedItems, post: PostReading, own_id: str | None, limit: int
) -> list[OwnCheck]:
    """A verdict that was copied to many items counts once."""
    found = shortlist(post, rated.words, all_item_vectors(workspace), max(limit, CANDIDATES), rated.keys)
    checks: dict[str, tuple[Item, FactCheck]] = {}
    with store.reading(workspace) as connection:
        stored = stored_item_vectors(connection, found)
        items = load_keys(workspace, connection, found)
    for item in others(workspace, items, own_id):
        if (check := as_check(item)) and item.settled:
            origin = item.settled.copied_from or item.id
            if origin not in checks or origin == item.id:
                checks[origin] = item, check
    urgent = [item for item, _ in list(checks.values())[: max(limit, CONTENDERS)] if item.key not in stored]
    made = shipped_encoder().encode_posts([query_of(item) for item in urgent])
    encoded = stored | {item.key: each for item, each in zip(urgent, made, strict=True)}
    return [
        OwnCheck(
            check, Candidate(plain_words(check.claim), "", plain_words(check.subtitle), encoded[item.key])
        )
        for item, check in checks.values()
        if item.key in encoded
    ]


def stored_item_vectors(connection: Connection, keys: Collection[int]) -> dict[int, Encoded]:
    stored = item_vectors.of_items(connection, keys) if vectors_usable(connection) else {}
    return {key: Encoded(*each) for key, each in stored.items()}


def others(workspace: Workspace, items: list[Item], own_id: str | None) -> list[Item]:
    """Without the item of this id. A post and the pairs made from it count as one item."""
    own = None if own_id is None else find_item(workspace, own_id)
    family = {own_id, own and own.parent} - {None}
    return [item for item in items if family.isdisjoint((item.id, item.parent))]
