"""The desk's own rated items, as earlier checks. Their words are indexed in memory, and in no file."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from more_itertools import chunked

from db import verdicts
from desk.library.indexing import query_of
from desk.records import Item
from desk.states import Status
from desk.storage import store
from desk.storage.loading import PAGE, load_keys
from desk.workspace import Workspace
from engine.retrieval.records import FactCheck
from engine.retrieval.word_index import WordIndex

PUBLISHER = "This desk"


@dataclass
class RatedItems:
    """The items that were ever given a rating. Whether it still stands is asked of each that is found."""

    keys: frozenset[int] = frozenset()
    words: WordIndex = field(default_factory=WordIndex)
    last_verdict: str | None = None


_rated: dict[Path | str, RatedItems] = {}
_loading = threading.Lock()


def rated_items(workspace: Workspace) -> RatedItems:
    with _loading, store.reading(workspace) as connection:
        if (where := store.location(workspace)) not in _rated:
            _rated[where] = RatedItems()
        rated, last = _rated[where], verdicts.last_token(connection)
        if last != rated.last_verdict:
            keys = frozenset(verdicts.rated_keys(connection))
            if keys != rated.keys:
                pages = chunked(sorted(keys - rated.keys), PAGE)
                new = (item for page in pages for item in load_keys(workspace, connection, page))
                rated.words.change(((item.key, _words(item)) for item in new), rated.keys - keys)
            rated.keys, rated.last_verdict = keys, last
        return rated


def as_check(item: Item) -> FactCheck | None:
    """The item as the desk's check, if it is done and has a settled rating."""
    verdict = item.settled
    if item.status != Status.DONE or not (verdict and verdict.rating):
        return None
    query = query_of(item)
    return FactCheck(
        id=item.id,
        claim=query.text if query.text.strip() else query.lettering,
        subtitle=query.lettering if query.text.strip() else "",
        rating=verdict.rating,
        date=verdict.at.date().isoformat(),
        url=verdict.article_url or "",
        publisher=PUBLISHER,
    )


def _words(item: Item) -> str:
    query = query_of(item)
    return f"{query.text}\n{query.lettering}"
