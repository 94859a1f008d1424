"""What a KhiCL model is made of and how it is trained. The paper and its ablations are values of these."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Self, TypeAlias

from pydantic import Field, JsonValue

from engine.backbones.pinned import BERT, CHINESE_BERT, MINILM, NER, NLI, RESNET, SIGLIP, Backbone
from engine.cases import PostExample
from engine.contract import Context
from engine.manifest import Manifest
from engine.records import Record

if TYPE_CHECKING:
    from engine.khicl.model import KhiclModel

PAIR_WIDTH = 100
"""Two 50-dimensional entity embeddings, side by side."""

Language: TypeAlias = Literal["en", "zh"]
Block: TypeAlias = Literal[
    "inconsistency", "consistency", "nearest", "farthest", "text", "picture", "wording", "likeness"
]
"""The last is the mismatch model's alone."""

DIRECT_BLOCKS: tuple[Block, ...] = ("text", "picture", "wording")
"""Not in the paper: linear terms that lead from the backbones and the spelling straight to the logit."""


class KhiclSettings(Record):
    language: Language = "en"
    text_backbone: Backbone = NLI.at_layer(8)
    """The middle of an encoder carries over to new events better than its top."""
    sentence_backbone: Backbone | None = None
    """A second encoder, whose vector for each token is set beside the first one's."""
    text_width: int = 768
    """Of the two together."""
    image_backbone: Backbone = SIGLIP
    image_width: int = 768
    names_backbone: Backbone = NER
    objects_backbone: Backbone = SIGLIP
    """These two find a post's entities."""
    fine_tuned: bool = False
    """Whether the text backbone is trained too, and so saved with the model."""
    width: int = 64
    atoms: int = 100
    top_k: int = Field(default=3, ge=1)
    alpha: float = 0.9
    align: bool = True
    path_aware: bool = True
    off: tuple[Block, ...] = ()
    graph: str = ""
    """The built-in layers that the model was trained with, and reads."""
    rumor_from: float = 0.8
    non_rumor_below: float = 0.2
    """Between these two probabilities the suggestion is "unsure"."""

    @property
    def encoding(self) -> tuple[object, ...]:
        """The settings on which a post's features depend."""
        return (*self.backbones.items(), self.top_k, self.alpha, self.path_aware, self.graph)

    @property
    def backbones(self) -> dict[str, Backbone]:
        """The backbones by role."""
        return {name.removesuffix("_backbone"): value for name, value in self if isinstance(value, Backbone)}

    @classmethod
    def of(cls, settings: Mapping[str, JsonValue], backbones: Mapping[str, Backbone]) -> Self:
        """Joins the two parts of a manifest."""
        return cls.model_validate(
            {**settings, **{f"{role}_backbone": each for role, each in backbones.items()}}
        )

    def manifest(self) -> Manifest:
        rest = {name for name in type(self).model_fields if not name.endswith("_backbone")}
        settings = self.model_dump(mode="json", include=rest)
        return Manifest(architecture="khicl", backbones=self.backbones, settings=settings)


class Recipe(Record):
    settings: KhiclSettings = KhiclSettings()
    epochs: int = 2
    batch: int = 32
    learning_rate: float = 2e-3
    backbone_learning_rate: float = 1e-6
    weight_decay: float = 0.1
    dropout: float = 0.3
    modality_dropout: float = 0.15
    averaging: float = 0.98
    """The decay of a running average of the weights, which is what is kept. Zero keeps the last step's."""
    balanced: bool = True
    """Whether both labels weigh the same. Events differ too much in their share of rumors to learn it."""
    prior: float = -0.15
    """Added to the bias after balanced training: most posts are no rumors."""
    pictureless: float = 0.05
    """The weight of a post with no picture, outside the wording term."""
    per_group: int | None = 3
    """At most this many near-copies are used."""
    network_share: float = 0.2
    """The paper's blocks' part of the logit. The direct text and picture terms have the rest."""
    text_c: float = 0.45
    picture_c: float = 0.3
    wording_c: float = 6.0
    """Inverse strengths of the L2 penalties: against the mean loss for two, against the sum for wording."""
    seed: int = 0

    def fit(self, examples: Sequence[PostExample], context: Context) -> "KhiclModel":
        from engine.khicl.training.fitting import fit_khicl

        return fit_khicl(self, examples, context)

    def changed(self, **settings: object) -> "Recipe":
        return self.model_copy(
            update={"settings": KhiclSettings.model_validate(self.settings.model_dump() | settings)}
        )


SHIPPED: dict[Language, Recipe] = {
    "en": Recipe().changed(sentence_backbone=MINILM, text_width=768 + 384, non_rumor_below=0.25),
    "zh": Recipe(epochs=4, prior=-0.3, network_share=0.5, text_c=3, picture_c=1).changed(
        language="zh", text_backbone=CHINESE_BERT.at_layer(8)
    ),
}

PAPER = Recipe(
    settings=KhiclSettings(
        text_backbone=BERT.at_layer(12),
        image_backbone=RESNET,
        image_width=2048,
        off=DIRECT_BLOCKS,
    ),
    epochs=6,
    batch=16,
    learning_rate=5e-4,
    weight_decay=0,
    dropout=0,
    modality_dropout=0,
    averaging=0,
    balanced=False,
    per_group=None,
    network_share=1,
)
"""Section 4.1 with BERT frozen. `PAPER.changed(fine_tuned=True)` is the recipe as published."""

ABLATIONS: dict[str, Recipe] = {
    "w/o BSC": PAPER.changed(off=(*DIRECT_BLOCKS, "inconsistency", "consistency")),
    "w/o KEC": PAPER.changed(off=(*DIRECT_BLOCKS, "nearest", "farthest")),
    "w/o Align": PAPER.changed(align=False),
    "w/o Se-I": PAPER.changed(off=(*DIRECT_BLOCKS, "inconsistency")),
    "w/o Se-C": PAPER.changed(off=(*DIRECT_BLOCKS, "consistency")),
    "w/o Path": PAPER.changed(path_aware=False),
    "w/o E-I": PAPER.changed(off=(*DIRECT_BLOCKS, "farthest")),
    "w/o E-C": PAPER.changed(off=(*DIRECT_BLOCKS, "nearest")),
}
"""Tables 2 to 4."""
