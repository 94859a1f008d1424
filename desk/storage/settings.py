"""What an admin decides for the whole desk, and for each batch."""

from collections.abc import Sequence

from pydantic import Field

from db import settings
from desk.records import Link, Name
from desk.storage import store
from desk.storage.ledger import restate
from desk.workspace import Workspace
from engine.records import Record


class Settings(Record):
    ratings: tuple[Name, ...] = Field(
        default=("true", "misleading", "false", "unverifiable", "missing context", "altered", "satire"),
        min_length=1,
        max_length=12,
    )
    organisation: Name | None = None
    """The author of the desk's reports and of its ClaimReview markup."""
    organisation_url: Link | None = None
    allow_private_urls: bool = False
    blur: bool = False
    """Whether pictures start blurred for everybody."""
    look_ups: bool = False
    """Whether people may send words of a claim to Google and Wikipedia."""
    google_key: str = Field(default="", pattern=r"^[!-~]{0,200}$", repr=False)


def read_settings(workspace: Workspace) -> Settings:
    if not store.exists(workspace):
        return Settings()
    with store.reading(workspace) as connection:
        return Settings.model_validate(settings.read(connection, "desk", {}))


def write_settings(workspace: Workspace, chosen: Settings) -> None:
    with store.writing(workspace) as connection:
        settings.write(connection, "desk", chosen.model_dump())


def set_review(
    workspace: Workspace, batch: str, opinions: int, blind: bool, blind_columns: Sequence[str] = ()
) -> None:
    """Sets how many people judge each item of the batch, whether blind, and which columns they then see."""
    with store.writing(workspace) as connection:
        values = {"opinions": opinions, "blind": blind, "blind_columns": list(blind_columns)}
        for key in settings.change_batch(connection, batch, **values):
            restate(workspace, connection, key)


def columns_of(workspace: Workspace, batch: str) -> list[str]:
    """The names of the other columns, as far as a thousand of the batch's items tell."""
    with store.reading(workspace) as connection:
        return settings.column_names(connection, batch, 1000)
