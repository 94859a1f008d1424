"""One row of a user's file, understood or refused."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from desk.records import History, Verdict
from engine.cases import Case, PostLabel, SubLabel


class Carried(History):
    """An exported item's history, and how its batch was reviewed, on which its status depends."""

    opinions: int = Field(default=1, ge=1, le=100)
    blind: bool = False
    blind_columns: tuple[str, ...] = ()
    missing_images: int = Field(default=0, ge=0, le=1000)


@dataclass(frozen=True)
class Row:
    number: int
    id: str
    case: Case
    label: PostLabel | None = None
    text_label: SubLabel | None = None
    image_label: SubLabel | None = None
    columns: dict[str, str] = field(default_factory=dict)
    """The file's other columns, such as `split`, `group`, a link or an author."""
    warnings: tuple[str, ...] = ()
    image_urls: tuple[tuple[str, str], ...] = ()
    """Pictures that were named by address and not fetched: the field, and the URL."""
    history: History | None = None
    """The verdicts and the rest that came with it, from an export of ours or of Label Studio."""


@dataclass(frozen=True)
class Rejected:
    number: int
    cause: str


@dataclass(frozen=True)
class Cells:
    """A row as the file has it, before its columns mean anything."""

    number: int
    values: dict[str, Any]
    warnings: tuple[str, ...] = ()
    annotations: tuple[Verdict, ...] = ()
