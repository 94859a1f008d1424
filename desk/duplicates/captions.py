"""Every caption that the desk has seen with a photo."""

from contextlib import suppress

from db import matching
from desk.duplicates.index import matching_keys
from desk.records import Item
from desk.storage import store
from desk.storage.loading import load_keys
from desk.workspace import Workspace
from engine.errors import PictureError
from engine.records import Picture

VARIANTS = 200
"""How many pictures that look like it are compared with it."""
MOST_ITEMS = 2000


def captions_of(workspace: Workspace, picture: Picture) -> list[Item]:
    """The oldest item with each different text, among those that have this photo or a near-copy of it."""
    from desk.duplicates.fingerprints import picture_fingerprint

    with store.reading(workspace) as connection:
        keys: set[int] = set()
        with suppress(PictureError):
            if fingerprint := picture_fingerprint(picture):
                keys.update(matching_keys(connection, "picture", fingerprint, list, VARIANTS))
        keys.update(matching.sharing_a_file(connection, keys, MOST_ITEMS))
        found = load_keys(workspace, connection, sorted(keys, reverse=True))
    oldest = {" ".join(item.text.split()): item for item in found if item.text.strip() and not item.parent}
    return sorted(oldest.values(), key=lambda item: item.key)
