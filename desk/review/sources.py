"""Makes a pair of a post and a source that a reviewer brings."""

from db import items
from desk.intake.documents import read_document
from desk.intake.fetch import fetch
from desk.intake.limits import MAX_TEXT
from desk.records import History, Item
from desk.review.verdicts import checked_id
from desk.rows import Row
from desk.storage import store
from desk.storage.adding import MAX_ID, add_rows
from desk.storage.loading import as_item
from desk.storage.settings import read_settings
from desk.workspace import Workspace
from engine.cases import Pair
from engine.errors import FactloupeError
from engine.pictures import open_picture

SOURCES = "Sources"
"""The batch of these pairs, so that the progress and agreement of their posts' batch stay its own."""


def read_link(workspace: Workspace, url: str) -> str:
    fetched = fetch(url, allow_private=read_settings(workspace).allow_private_urls)
    return read_document(fetched.name, fetched.content)


def attach_source(
    workspace: Workspace, post: Item, document: str, picture: bytes | None, origin: str, claim: str = ""
) -> str:
    """Returns the id of the new pair. The post stays as it is, and erasing it erases the pair.

    `claim` stands in for the text of a post that has none, as a meme's lettering does.
    """
    claim = post.text if post.text.strip() else claim
    if not (document.strip() and claim) and not (picture and post.picture):
        raise FactloupeError(
            "There is nothing to compare. Give text for the post's text, or a picture for its picture."
        )
    if len(document) > MAX_TEXT:
        raise FactloupeError(f"The source is longer than {MAX_TEXT:,} characters.")
    if picture:
        open_picture(picture)
    pair = Pair(claim, document, post.picture, picture)
    id = f"{post.id[: MAX_ID - 20]}+{checked_id(pair)}"
    row = Row(1, id, pair, columns={"source": origin} if origin else {}, history=History(parent=post.id))
    if rejected := add_rows(workspace, [row], SOURCES).rejected:
        raise FactloupeError(rejected[0].cause)
    return id


def sources_of(workspace: Workspace, id: str) -> list[Item]:
    """The pairs that were made from a post."""
    if not store.exists(workspace):
        return []
    with store.reading(workspace) as connection:
        return [
            as_item(workspace, each) for each in items.with_ids(connection, items.derived_ids(connection, id))
        ]
