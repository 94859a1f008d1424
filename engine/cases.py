"""What models are asked about, and what they learn from."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from engine.entities.records import Entity
from engine.records import Picture

Task: TypeAlias = Literal["post", "pair"]
PostLabel: TypeAlias = Literal["rumor", "non-rumor"]
SubLabel: TypeAlias = Literal["entailed", "not_entailed", "refuted"]
Question: TypeAlias = Literal["label", "text_label", "image_label"]
"""What a label answers, by the name of its column."""

SIDES: dict[Question, str] = {"label": "post", "text_label": "text", "image_label": "picture"}
"""What each question is about."""


@dataclass(frozen=True)
class Post:
    text: str = ""
    image: Picture | None = None
    entities: tuple[Entity, ...] | None = None
    """When given, as after a reviewer's correction, these stand in for the linker's."""
    more_images: tuple[Picture, ...] = ()
    """Its pictures after the first. Only their lettering is read."""
    missing_images: int = 0
    """How many more it has, that were not found or not downloaded."""

    task: ClassVar[Task] = "post"

    @property
    def picture(self) -> Picture | None:
        return self.image

    @property
    def texts(self) -> dict[str, str]:
        """By field, as are `pictures`."""
        return {"text": self.text}

    @property
    def pictures(self) -> dict[str, Picture | None]:
        return {"image": self.image}

    @property
    def questions(self) -> tuple[Question, ...]:
        """Those that a verdict on this case answers."""
        return ("label",)


@dataclass(frozen=True)
class Pair:
    """Has the properties of a `Post` too, in which the claim comes first."""

    claim: str = ""
    document: str = ""
    claim_image: Picture | None = None
    document_image: Picture | None = None

    task: ClassVar[Task] = "pair"
    more_images: ClassVar[tuple[Picture, ...]] = ()

    @property
    def text(self) -> str:
        return self.claim

    @property
    def picture(self) -> Picture | None:
        return self.claim_image

    @property
    def texts(self) -> dict[str, str]:
        return {"claim": self.claim, "document": self.document}

    @property
    def pictures(self) -> dict[str, Picture | None]:
        return {"claim_image": self.claim_image, "document_image": self.document_image}

    @property
    def questions(self) -> tuple[Question, ...]:
        if not (self.claim_image and self.document_image):
            return ("text_label",)
        return ("text_label", "image_label") if self.claim and self.document else ("image_label",)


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

    @property
    def labels(self) -> dict[Question, str]:
        return {"label": self.label}


@dataclass(frozen=True)
class PairExample:
    case: Pair
    text_label: SubLabel | None
    image_label: SubLabel | None
    group: str
    split: str = ""

    @property
    def labels(self) -> dict[Question, str]:
        sides: dict[Question, str | None] = {"text_label": self.text_label, "image_label": self.image_label}
        return {question: label for question, label in sides.items() if label}


Example: TypeAlias = PostExample | PairExample
