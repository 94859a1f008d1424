"""The default model's picture half: repost, doctored copy, same scene or unrelated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import torch
from more_itertools import chunked
from torch import Tensor

from engine.backbones.device import in_parallel
from engine.backbones.pinned import SIGLIP, Backbone
from engine.backbones.vision import encode_pictures
from engine.cases import SubLabel
from engine.factify.halves import UNTRAINED_PICTURES, HalfExample, Outcome
from engine.factify.heads import Head, judgement_of, pack_heads, targets_of
from engine.factify.image import comparison
from engine.factify.image.comparison import Copies, compare, copy_features, scene_features
from engine.factify.records import LABELS, PictureMatch
from engine.records import Picture, Progress

PICTURE_SHAPES = {
    "copies": (len(LABELS), comparison.COPY_FEATURES),
    "scenes": (len(LABELS), comparison.SCENE_FEATURES),
}
L2_PENALTY = 0.1
ADAPTING_L2_PENALTY = 3.0


class _Measured(NamedTuple):
    head: str
    features: Tensor
    copies: PictureMatch | None


@dataclass(frozen=True)
class PictureHalf:
    heads: Mapping[str, Head] = field(default_factory=dict)
    backbone: Backbone = SIGLIP

    def predict(self, pairs: Sequence[tuple[Picture, Picture]]) -> list[Outcome]:
        if not self.heads:
            return [UNTRAINED_PICTURES] * len(pairs)
        return [
            self._outcome(each) for batch in chunked(pairs, 64) for each in _measure(batch, self.backbone)
        ]

    def fit(self, examples: Sequence[HalfExample[Picture]], progress: Progress) -> "PictureHalf":
        examples = [example for example in examples if not example.dev]
        measured: list[_Measured] = []
        for batch in chunked(examples, 8):
            progress("Comparing the pictures", len(measured) / len(examples))
            measured += _measure([example.sides for example in batch], self.backbone)
        heads = dict(self.heads)
        for name in sorted({each.head for each in measured}):
            places = [place for place, each in enumerate(measured) if each.head == name]
            features = torch.stack([measured[place].features for place in places])
            start, l2_penalty = (
                (heads[name], ADAPTING_L2_PENALTY) if name in heads else (Head.blank(features), L2_PENALTY)
            )
            heads[name] = start.fit(
                features, targets_of([examples[place].label for place in places]), l2_penalty
            )
        return replace(self, heads=heads)

    def regions(self, claim: Picture, document: Picture, label: SubLabel) -> list[list[float]]:
        from engine.factify.image.regions import region_weights

        return region_weights(self.heads, self.backbone, claim, document, label).tolist()

    def tensors(self) -> dict[str, Tensor]:
        return pack_heads(self.heads)

    def _outcome(self, measured: _Measured) -> Outcome:
        if measured.head not in self.heads:
            return UNTRAINED_PICTURES
        judgement = judgement_of(self.heads[measured.head](measured.features))
        return Outcome(judgement, pictures=_finding(judgement.label, measured.copies))


def _finding(label: SubLabel, copies: PictureMatch | None) -> PictureMatch | None:
    """What a label says of two pictures.

    None where a desk's labels gave the head something that the four findings do not cover.
    """
    if copies and label == "refuted":
        return copies.model_copy(update={"finding": "doctored"})
    if copies and label == "entailed":
        return copies.model_copy(update={"changes": ()})
    if copies or label == "refuted":
        return None
    return PictureMatch(finding="same_scene" if label == "entailed" else "unrelated")


def _measure(pairs: Sequence[tuple[Picture, Picture]], backbone: Backbone) -> list[_Measured]:
    measured: dict[int, _Measured] = {}
    scenes: dict[int, int] = {}
    for place, found in enumerate(in_parallel(lambda pair: compare(*pair), pairs)):
        if isinstance(found, Copies):
            match = PictureMatch(
                finding="repost", alignment=found.alignment, changes=found.changes, overlays=found.overlays
            )
            measured[place] = _Measured("copies", copy_features(found.differences, found.agreement), match)
        else:
            scenes[place] = found.matches
    images = encode_pictures([picture for place in scenes for picture in pairs[place]], backbone)
    for (place, matches), (claim, document) in zip(scenes.items(), chunked(images, 2), strict=True):
        measured[place] = _Measured("scenes", scene_features(claim.pooled, document.pooled, matches), None)
    return [measured[place] for place in range(len(pairs))]
