"""Seen before: finds an item's near-copies, by its text or by any picture of the post or claim.

The fingerprints' libraries are imported on first use, to keep them out of the server's start.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from db import items, matching
from desk.records import Item
from desk.storage import store
from desk.storage.attempts import MOST_ATTEMPTS, attempting, read_attempts
from desk.storage.loading import as_item, load_keys
from desk.workspace import Workspace
from engine.cases import Case
from engine.errors import PictureError

CHUNK = 200
TEXT_CANDIDATES = 30
PICTURE_CANDIDATES = 25


@dataclass(frozen=True)
class Copy:
    item: Item
    parts: tuple[str, ...]
    """What it has in common with the other: "text", "picture" or both."""


def is_behind(workspace: Workspace) -> bool:
    """Whether some items have no fingerprints yet, and so cannot be found."""
    with store.reading(workspace) as connection:
        return items.last_key(connection) > matching.reached(connection)


def index_some(workspace: Workspace) -> int:
    """Fingerprints the next items in order of arrival. Returns how many."""
    from desk.duplicates.fingerprints import picture_buckets, text_buckets

    with store.reading(workspace) as connection:
        reached = matching.reached(connection)
        page = [as_item(workspace, stored) for stored in items.after(connection, reached, CHUNK)]
        made = matching.prints_of(connection, [item.key for item in page])
        attempts = read_attempts(connection, "matching")
    if not page:
        return 0
    if attempts[page[0].key]:  # A process died with it in hand, perhaps in a picture's decoder.
        page = page[:1]
    with attempting(workspace, "matching", {item.key for item in page}):
        fatal = attempts[page[0].key] >= MOST_ATTEMPTS
        prints = {item.key: _fingerprints(item.case) for item in page if item.key not in made and not fatal}
    places = {
        key: {
            bucket
            for part, each in parts.items()
            for bucket in (text_buckets if part == "text" else picture_buckets)(each)
        }
        for key, parts in prints.items()
    }
    with store.writing(workspace) as connection:
        if matching.reached(connection) == reached:  # Else another server was quicker.
            matching.add(connection, prints, places)
            matching.reach(connection, page[-1].key)
    return len(page)


def near_copies(workspace: Workspace, case: Case, own_key: int = 0) -> list[Copy]:
    """Of a case, stored as `own_key` or not at all. Settled ones first, then those that share most."""
    found: dict[int, set[str]] = {}
    if not store.exists(workspace):
        return []
    with store.reading(workspace) as connection:
        ours = matching.prints_of(connection, [own_key]).get(own_key) or _fingerprints(case)
        for part, fingerprint in ours.items():
            sort = part.split()[0]
            for key in matching_keys(connection, sort, fingerprint, lambda keys: set(keys) - {own_key}):
                found.setdefault(key, set()).add(sort)
        if isinstance(case.picture, Path) and (
            name := case.picture.name
        ):  # Even one too plain for a fingerprint, or not yet reached.
            for key in set(matching.with_picture(connection, name, PICTURE_CANDIDATES)) - {own_key}:
                found.setdefault(key, set()).add("picture")
        copies = [
            Copy(each, tuple(sorted(found[each.key], reverse=True)))
            for each in load_keys(workspace, connection, list(found))
        ]
    return sorted(copies, key=lambda copy: (copy.item.settled is None, -len(copy.parts), copy.item.key))


def matching_keys(
    connection: Connection, sort: str, ours: bytes, among: Callable[[list[int]], Iterable[int]], most: int = 0
) -> Iterator[int]:
    """The items whose text or picture is a near-copy. `among` chooses and orders the candidates."""
    from desk.duplicates.fingerprints import picture_probes, same_picture, same_text, text_buckets

    same: Callable[[bytes, bytes], bool]
    if sort == "text":
        keys, same = matching.candidates(connection, text_buckets(ours), most or TEXT_CANDIDATES), same_text
    else:
        keys, same = (
            matching.candidates(connection, picture_probes(ours), most or PICTURE_CANDIDATES),
            same_picture,
        )
    chosen = list(among(keys))
    prints = matching.prints_of(connection, chosen) if chosen else {}
    for key in chosen:
        if any(
            part.startswith(sort) and (each == ours or same(ours, each)) for part, each in prints[key].items()
        ):
            yield key


def _fingerprints(case: Case) -> dict[str, bytes]:
    from desk.duplicates.fingerprints import picture_fingerprint, text_fingerprint

    prints = {"text": text_fingerprint(case.text)}
    for place, picture in enumerate(filter(None, (case.picture, *case.more_images))):
        with suppress(PictureError):  # The page says so where it shows the picture.
            prints[f"picture {place}"] = picture_fingerprint(picture)
    return {part: each for part, each in prints.items() if each}
