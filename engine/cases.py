"""What the engines judge and learn from."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.entities.records import Entity
from engine.records import Picture

Kind: TypeAlias = Literal["post", "pair"]
PostLabel: TypeAlias = Literal["rumor", "non-rumor"]
SubLabel: TypeAlias = Literal["entailed", "not_entailed", "refuted"]


@dataclass(frozen=True)
class Post:
    text: str = ""
    image: Picture | None = None
    entities: tuple[Entity, ...] | None = None
    """When given, as after a reviewer's correction, these stand in for the linker's."""


@dataclass(frozen=True)
class Pair:
    claim: str = ""
    document: str = ""
    claim_image: Picture | None = None
    document_image: Picture | None = None


Case: TypeAlias = Post | Pair


@dataclass(frozen=True)
class PostExample:
    case: Post
    label: PostLabel
    group: str
    """Examples of one group are near-copies, and stay on one side of any split."""
    event: str = ""
    split: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class PairExample:
    case: Pair
    text_label: SubLabel | None
    image_label: SubLabel | None
    group: str
    split: str = ""
