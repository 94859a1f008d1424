"""One row of a user's file, understood or refused."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pydantic import Field

from desk.records import History, Verdict
from engine.cases import Case, PostLabel, SubLabel

ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")
"""An id whose digits a spreadsheet has lost."""
MADE_ID = re.compile(rf"(?:row|(?P<rounded>{ROUNDED_ID.pattern}))-[0-9a-f]{{16}}(?:[0-9a-f]{{4}})?")
"""The id that we give a row which has none, or a rounded one. Version 0.1.0 made the shorter ones."""


def wording(text: str) -> str:
    """What stays the same when another program saves a text: not its spacing, nor how accents are coded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


class Carried(History):
    """An exported item's history, and how its batch was reviewed, on which its status depends."""

    opinions: int = Field(default=1, ge=1, le=100)
    blind: bool = False
    blind_columns: tuple[str, ...] = ()
    missing_images: int = Field(default=0, ge=0, le=1000)


@dataclass(frozen=True)
class Identity:
    """How to recognise a row that may be in the workspace under another id."""

    made: bool
    """Whether we made its id. If not, the user has named its id's column, and may not have done so before."""
    rounded: bool
    former_ids: tuple[str, ...]
    """Those that it would have had under another choice of columns."""
    pictures: int
    """How many it names, found or not."""
    files: frozenset[str]
    """The cells that name its pictures and its document."""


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
    """Pictures, or a document, that were named by address and not fetched: the field, and the URL."""
    history: History | None = None
    """The verdicts and the rest that came with it, from an export of ours or of Label Studio."""
    identity: Identity | None = None


@dataclass(frozen=True)
class Rejected:
    number: int
    cause: str


class IdTaken(Rejected):
    """Its id is another item's."""


@dataclass(frozen=True)
class Note:
    """What a reader has to say about a whole file."""

    text: str


@dataclass(frozen=True)
class Cells:
    """A row as the file has it, before its columns mean anything."""

    number: int
    values: dict[str, Any]
    warnings: tuple[str, ...] = ()
    annotations: tuple[Verdict, ...] = ()
    placed: tuple[tuple[str, bytes], ...] = ()
    """The pictures that lie in a workbook's row, each with its column."""
    omitted: int = 0
    """How many pictures it had that an export left out, and does not name."""


Read: TypeAlias = Cells | Rejected | Note
"""What a reader yields."""
