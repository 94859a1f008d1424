"""A row or a stored item in the shape of the table, and whether two of them are the same case."""

from collections.abc import Collection
from dataclasses import dataclass

from db import items
from desk.records import History
from desk.rows import Identity, wording

TEXTS = ("text", "document")


@dataclass
class Draft:
    values: items.Values
    pictures: dict[int, str]
    """Their stored names, by position."""
    number: int = 0
    identity: Identity | None = None
    history: History | None = None
    judged: bool = False

    @classmethod
    def of(cls, stored: items.Stored) -> "Draft":
        pictures = {each["position"]: each["name"] for each in stored.pictures}
        return cls(dict(stored.item), pictures, judged=bool(stored.verdicts))

    @property
    def id(self) -> str:
        return self.values["id"]

    @property
    def is_post(self) -> bool:
        return self.values["kind"] == "post"

    @property
    def columns(self) -> dict[str, str]:
        return self.values["extra"]

    @property
    def named_pictures(self) -> int:
        """With those that it lacks, which only a post counts."""
        return len(self.pictures) + self.values["missing_images"]

    def has_in_columns(self, cells: Collection[str]) -> bool:
        return any(value.strip() in cells or value in cells for value in self.columns.values())


def same_case(one: Draft, other: Draft) -> bool:
    """Either may lack a text or pictures that the other has, so long as they have something in common."""
    if one.is_post != other.is_post or pictures_conflict(one, other):
        return False
    texts = [(one.values[name], other.values[name]) for name in TEXTS]
    if all(same_text(first, second) for first, second in texts):
        return True
    if not all(is_part(first, second) or is_part(second, first) for first, second in texts):
        return False
    return (
        any(first.strip() and second.strip() for first, second in texts)
        or not set(one.pictures.values()).isdisjoint(other.pictures.values())
        or one.has_in_columns([second for _, second in texts if second.strip()])
        or other.has_in_columns([first for first, _ in texts if first.strip()])
    )


def same_text(one: str, other: str) -> bool:
    return one == other or wording(one) == wording(other)


def is_part(part: str, whole: str) -> bool:
    """Whether it is the same text, a blank one, or its start as a platform cuts a repost."""
    cut = part.startswith("RT @") and part.endswith("…") and whole.startswith(part[:-1])
    return same_text(part, whole) or not part.strip() or cut


def pictures_conflict(one: Draft, other: Draft) -> bool:
    """A post's pictures move up when one is missing, so only a pair's are compared by position."""
    if not one.is_post:
        return any(one.pictures.get(place, name) != name for place, name in other.pictures.items())
    first, second = set(one.pictures.values()), set(other.pictures.values())
    room = min(one.named_pictures, other.named_pictures)
    return not (first <= second or second <= first or len(first | second) <= room)


def all_pictures(stored: Draft, draft: Draft) -> dict[int, str]:
    """Those of both, if the draft brings any."""
    if not stored.is_post:
        return draft.pictures | stored.pictures
    if set(draft.pictures.values()) <= set(stored.pictures.values()):
        return stored.pictures
    others = [name for name in stored.pictures.values() if name not in draft.pictures.values()]
    # Position 1 is a document's.
    return {place + bool(place): name for place, name in enumerate([*draft.pictures.values(), *others])}
