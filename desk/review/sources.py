"""An item's claim and sources: what a reviewer gathers on the way to a verdict."""

import base64
from typing import Any

from db import casework, items
from desk.records import Item, Source, Wording, later_than
from desk.review.rules import NotAllowedError, may_change_source, visible
from desk.storage import store
from desk.storage.loading import as_item, load
from desk.workspace import Workspace
from engine.cases import Pair
from engine.errors import FactloupeError
from explain.photos import as_jpeg

PICTURE_SIDE = 1280

_CONTENT = {"url", "text", "picture", "cites"}


def word_claim(workspace: Workspace, id: str, reviewer: str, **changes: str) -> None:
    """Changes the `claim`, the `claimant` or both. The item's own text stays as it came."""
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        before = visible(item, reviewer).wording
        fields = (
            {"claim": before.claim, "claimant": before.claimant} if before else {"claim": "", "claimant": ""}
        )
        after = fields | {name: value.strip() for name, value in changes.items()}
        if after["claim"].split() == item.text.split():
            after["claim"] = ""
        if after != fields:
            wording = Wording(reviewer=reviewer, at=later_than(each.at for each in item.wordings), **after)
            casework.put_wording(connection, item.key, wording.model_dump())


def attach_source(workspace: Workspace, id: str, source: Source) -> Source:
    """Returns the source as it is stored. One that the item has already is not added twice."""
    if source.is_empty:
        raise FactloupeError("A source needs a link, a text, a file or a picture.")
    if source.cites == id:
        raise FactloupeError("An item cannot be its own source.")
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if source.cites:
            load(workspace, connection, source.cites)
        for known in visible(item, source.reviewer).sources:
            if known.model_dump(include=_CONTENT) == source.model_dump(include=_CONTENT):
                return known
        source = source.model_copy(update={"at": later_than(each.at for each in item.sources)})
        casework.put_source(connection, item.key, source.model_dump())
    return source


def change_source(workspace: Workspace, id: str, token: str, reviewer: str, **changes: Any) -> Source:
    """Changes the named fields alone, so that two people's changes to one source both hold."""
    with store.writing(workspace) as connection:
        item = load(workspace, connection, id)
        if (source := next((each for each in item.sources if each.token == token), None)) is None:
            raise FactloupeError("This item has no such source.")
        if not may_change_source(item, source, reviewer):
            raise NotAllowedError(
                "While an item is in blind review, a source is changed only by whoever added it."
            )
        source = Source.model_validate(
            dict(source) | changes | {"changed_at": later_than([source.changed_at])}
        )
        casework.put_source(connection, item.key, source.model_dump())
    return source


def packed_picture(picture: bytes) -> str:
    """A picture as a source holds it."""
    return base64.b64encode(as_jpeg(picture, PICTURE_SIDE)).decode()


def picture_of(source: Source) -> bytes | None:
    return base64.b64decode(source.picture) if source.picture else None


def as_pair(item: Item, claim: str, source: Source) -> Pair:
    """What the model for pairs reads, to suggest a stance. It is not stored."""
    picture = picture_of(source)
    return Pair(claim, source.text, item.picture if picture else None, picture)


def pairs_of(workspace: Workspace, id: str) -> list[Item]:
    """The pairs that version 0.1.0 made of a post and its sources, in the batch "Sources"."""
    with store.reading(workspace) as connection:
        ids = items.derived_ids(connection, id)
        return [as_item(workspace, each) for each in items.with_ids(connection, ids)] if ids else []
