"""What a model's `model.json` says: its architecture, its backbones and its settings."""

from typing import Literal

from pydantic import Field, JsonValue

from engine.backbones.pinned import BERT, CHINESE_BERT, MINILM, NER, NLI, RESNET, SIGLIP, Backbone
from engine.records import Record


class Manifest(Record):
    format: Literal[1, 2] = 2
    architecture: str
    backbones: dict[str, Backbone] = Field(default_factory=dict)
    """By the role that each has in the architecture."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)


def upgraded(manifest: Manifest) -> Manifest:
    """The manifest in the present format.

    One of format 1 gets the commits, layers and labels that 0.1.0 ran with.
    """
    if manifest.format == 2:
        return manifest
    settings, backbones = dict(manifest.settings), {}
    if manifest.architecture == "khicl":
        text = _named(settings.pop("text_backbone", NLI.name)).model_dump()
        backbones["text"] = Backbone.model_validate(text | {"layer": settings.pop("text_layers", 8)})
        if sentence := settings.pop("sentence_backbone", None):
            backbones["sentence"] = _named(sentence)
        backbones["image"] = _named(settings.pop("image_backbone", SIGLIP.name))
        backbones |= {"names": NER, "objects": SIGLIP}
    elif manifest.architecture == "factify":
        backbones = {"entailment": NLI.at_layer(11), "sentence": MINILM, "image": SIGLIP}
    elif manifest.architecture == "uofa":
        backbones = {"sentence": MINILM} | (
            {} if settings.get("backbone") == "xception" else {"image": RESNET}
        )
    return Manifest(architecture=manifest.architecture, backbones=backbones, settings=settings)


def _named(name: JsonValue) -> Backbone:
    known = (each for each in (NLI, MINILM, SIGLIP, RESNET, BERT, CHINESE_BERT) if each.name == name)
    return next(known, None) or Backbone.model_validate({"name": name, "commit": None})
