"""What an admin decides for the whole desk, and for each batch."""

from pydantic import Field

from db import settings
from desk.records import Name
from desk.storage import store
from desk.storage.ledger import restate
from desk.workspace import Workspace
from engine.records import Record


class Settings(Record):
    ratings: tuple[Name, ...] = Field(
        default=("true", "misleading", "false", "unverifiable"), min_length=1, max_length=12
    )
    allow_private_urls: bool = False
    blur: bool = False
    """Whether pictures start blurred for everybody."""


def read_settings(workspace: Workspace) -> Settings:
    if not store.exists(workspace):
        return Settings()
    with store.reading(workspace) as connection:
        return Settings.model_validate(settings.read(connection, "desk", {}))


def write_settings(workspace: Workspace, chosen: Settings) -> None:
    with store.writing(workspace) as connection:
        settings.write(connection, "desk", chosen.model_dump())


def set_review(workspace: Workspace, batch: str, opinions: int, blind: bool) -> None:
    """How many people judge each item of the batch, and whether they do so blind."""
    with store.writing(workspace) as connection:
        for key in settings.change_batch(connection, batch, opinions, blind):
            restate(workspace, connection, key)
