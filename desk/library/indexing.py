"""Computes the vectors of the library's texts and of the desk's items, a few at a time.

What is left to do is in the database, so the work resumes anywhere. Importing this loads no torch.
"""

from collections.abc import Sequence

from sqlalchemy import RowMapping

from db import item_vectors, vectors
from db.states import EntryKind
from desk.library.vectors import vectors_usable
from desk.records import Item
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.khicl.records import lettering_of
from engine.retrieval.encoding import Encoded, shipped_encoder
from engine.retrieval.records import FactCheck, Query
from engine.retrieval.settings import encoders_name
from engine.retrieval.wording import one_line

BATCH = 32
"""About a second of work for two cores."""


def pending(workspace: Workspace) -> int:
    """How many checks, passages and items wait for their vectors."""
    if not store.exists(workspace):
        return 0
    with store.reading(workspace) as connection:
        usable = vectors_usable(connection)
        texts = vectors.count_texts(connection, after=vectors.reached(connection) if usable else 0)
        return texts + item_vectors.count(connection, only_waiting=usable)


def index_some(workspace: Workspace) -> int:
    """Encodes the next of those that wait, items and texts side by side. Returns how many it took."""
    if not store.exists(workspace):
        return 0
    from engine.backbones.device import batch_size

    _adopt_encoders(workspace)
    with store.reading(workspace) as connection:
        keys = item_vectors.waiting(connection, batch_size(BATCH) // 2)
        queries = {item.key: query_of(item) for item in load_keys(workspace, connection, keys)}
        rows = vectors.waiting(connection, batch_size(BATCH) - len(keys))
    if not (queries or rows):
        return 0
    of_items = dict(zip(queries, shipped_encoder().encode_posts(list(queries.values())), strict=True))
    of_texts = encode_texts(rows)
    with store.writing(workspace) as connection:
        # While the encoders ran, an item may have been erased, or its lettering read.
        same = (
            each.key for each in load_keys(workspace, connection, keys) if query_of(each) == queries[each.key]
        )
        if vectors_usable(connection):
            item_vectors.put(connection, {key: of_items[key] for key in same})
            vectors.put(connection, of_texts)
    return len(queries) + len(rows)


def query_of(item: Item) -> Query:
    """An item's words: its text, and its lettering once it has an analysis."""
    return Query(text=item.text, lettering=lettering_of(item.analysis))


def check_of(row: RowMapping) -> FactCheck:
    return FactCheck.model_validate({**row, "claim": row["text"]})


def encode_texts(rows: Sequence[RowMapping]) -> dict[int, Encoded]:
    """Encodes checks and passages, by their stamps."""
    checks = {row["stamp"]: check_of(row) for row in rows if row["kind"] == EntryKind.CHECK}
    passages = {
        row["stamp"]: one_line(row["title"], row["text"]) for row in rows if row["stamp"] not in checks
    }
    encoder = shipped_encoder()
    encoded = encoder.encode_checks(list(checks.values())) + encoder.encode_passages(list(passages.values()))
    return dict(zip([*checks, *passages], encoded, strict=True))


def _adopt_encoders(workspace: Workspace) -> None:
    with store.reading(workspace) as connection:
        if vectors_usable(connection):
            return
    with store.writing(workspace) as connection:
        if not vectors_usable(connection):
            vectors.start_over(connection, encoders_name())
