"""What a user can say about how a file is to be read."""

from pydantic import Field

from engine.records import Record


class ReadOptions(Record):
    mapping: dict[str, str] = Field(default_factory=dict)
    """The column, by field. An empty name says that the file lacks the field."""
    encoding: str | None = None
    header_row: int | None = None
    """As a spreadsheet numbers it. 0 says that there is none."""
    senders: bool = False
    """Whether to keep who sent a chat's messages."""
