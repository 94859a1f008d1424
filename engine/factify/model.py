"""Loads, trains and runs a claim model: the default one, or the paper's."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import ValidationError

from engine.cases import Pair, PairExample, SubLabel
from engine.errors import ModelError
from engine.factify.halves import Half, HalfExample, Outcome, Side
from engine.factify.heads import unpack_heads
from engine.factify.image.half import PICTURE_WIDTHS, PictureHalf
from engine.factify.records import PairAnalysis, Rule
from engine.factify.rules import consolidate
from engine.factify.text.half import TEXT_WIDTHS, TextHalf
from engine.factify.text.passages import has_words
from engine.factify.uofa import PaperPictures, PaperText, PictureBackbone
from engine.folders import Manifest, read_manifest, read_weights, version_of, write_model
from engine.records import Picture, Progress, Record, quietly

Architecture: TypeAlias = Literal["factify", "uofa"]


@dataclass(frozen=True)
class FactifyModel:
    manifest: Manifest
    text: Half[str]
    pictures: Half[Picture]
    version: str = "unsaved"

    def predict(self, pairs: Sequence[Pair], rule: Rule = "default") -> list[PairAnalysis]:
        """Any side may be missing. Raises PictureError or ModelError."""
        pictures = _judged(self.pictures, pairs, _pictures, _missing_picture)
        texts = _judged(self.text, pairs, _texts, _missing_text)
        return [self._analysis(*outcomes, rule) for outcomes in zip(texts, pictures, strict=True)]

    def save(self, folder: Path, card: str) -> None:
        write_model(folder, self.manifest, self.text.tensors() | self.pictures.tensors(), card)

    def _analysis(self, text: Outcome, image: Outcome, rule: Rule) -> PairAnalysis:
        image_label = image.judgement.label if image.judgement else None
        return PairAnalysis(
            model=self.version,
            label=consolidate(text.judgement.label, image_label, rule) if text.judgement else None,
            text=text.judgement,
            image=image.judgement,
            evidence=text.evidence,
            notes=text.notes + image.notes,
            doubt=text.doubt,
            rule=rule,
            pictures=image.pictures,
        )


class _PaperSettings(Record):
    backbone: PictureBackbone = "resnet"


def load(folder: Path) -> FactifyModel:
    manifest, weights = read_manifest(folder), read_weights(folder)
    text: Half[str]
    pictures: Half[Picture]
    try:
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise ValueError("some weights are not numbers")
        if manifest.architecture == "uofa":
            backbone = _PaperSettings.model_validate(manifest.settings).backbone
            text, pictures = PaperText().loaded(weights), PaperPictures(backbone=backbone).loaded(weights)
        elif manifest.architecture == "factify":
            text = TextHalf(unpack_heads(weights, TEXT_WIDTHS))
            pictures = PictureHalf(unpack_heads(weights, PICTURE_WIDTHS))
        else:
            raise ValueError("it is a model for posts")
    except (KeyError, ValueError, RuntimeError) as error:
        raise ModelError(f"The model in {folder} cannot judge pairs: {error}") from error
    return FactifyModel(manifest, text, pictures, version_of(folder))


def train(
    examples: Sequence[PairExample],
    *,
    architecture: Architecture = "factify",
    start: FactifyModel | None = None,
    progress: Progress = quietly,
) -> FactifyModel:
    """From the backbones, or adapted from `start`. A half with no labels stays as it was.

    Rows whose split is `dev` are not learnt from: the paper's model chooses its epoch on them.
    """
    if start and start.manifest.architecture != architecture:
        raise ModelError(
            f"A {architecture} model cannot start from {start.version}, which is of another kind."
        )
    texts = _lessons(examples, _texts, lambda example: example.text_label, adapting=bool(start))
    pictures = _lessons(examples, _pictures, lambda example: example.image_label, adapting=bool(start))
    if not texts and not pictures:
        raise ModelError(
            "There is nothing to learn from. Training needs pairs with both texts or both pictures, "
            "and among them at least two different labels."
        )
    model = start or _untrained(architecture)
    return replace(
        model,
        text=model.text.taught(texts, progress) if texts else model.text,
        pictures=model.pictures.taught(pictures, progress) if pictures else model.pictures,
        version="unsaved",
    )


def _untrained(architecture: Architecture) -> FactifyModel:
    if architecture == "factify":
        return FactifyModel(Manifest(architecture="factify", settings={}), TextHalf(), PictureHalf())
    try:
        settings = _PaperSettings.model_validate(
            {"backbone": os.environ.get("FACTLOUPE_UOFA_BACKBONE", "resnet")}
        )
    except ValidationError as error:
        raise ModelError("FACTLOUPE_UOFA_BACKBONE must be resnet or xception.") from error
    manifest = Manifest(architecture="uofa", settings=settings.model_dump())
    return FactifyModel(manifest, PaperText(), PaperPictures(backbone=settings.backbone))


def _lessons(
    examples: Sequence[PairExample],
    sides_of: Callable[[Pair], tuple[Side, Side] | None],
    label_of: Callable[[PairExample], SubLabel | None],
    adapting: bool,
) -> list[HalfExample[Side]]:
    """None if a new half would meet one label only: it would give that label to everything."""
    lessons = [
        HalfExample(sides, label, example.split == "dev")
        for example in examples
        if (label := label_of(example)) and (sides := sides_of(example.case))
    ]
    labels = {lesson.label for lesson in lessons if not lesson.dev}
    return lessons if len(labels) >= (1 if adapting else 2) else []


def _judged(
    half: Half[Side],
    pairs: Sequence[Pair],
    sides_of: Callable[[Pair], tuple[Side, Side] | None],
    missing: Callable[[Pair], str],
) -> list[Outcome]:
    sides = list(map(sides_of, pairs))
    outcomes = iter(half.judge([both for both in sides if both]))
    return [
        next(outcomes) if both else Outcome(notes=(missing(pair),))
        for pair, both in zip(pairs, sides, strict=True)
    ]


def _texts(pair: Pair) -> tuple[str, str] | None:
    return (pair.claim, pair.document) if has_words(pair.claim) and has_words(pair.document) else None


def _pictures(pair: Pair) -> tuple[Picture, Picture] | None:
    if pair.claim_image is None or pair.document_image is None:
        return None
    return pair.claim_image, pair.document_image


def _missing_text(pair: Pair) -> str:
    return _missing("text", has_words(pair.claim), has_words(pair.document))


def _missing_picture(pair: Pair) -> str:
    return _missing("picture", pair.claim_image is not None, pair.document_image is not None)


def _missing(what: str, in_claim: bool, in_document: bool) -> str:
    if in_claim or in_document:
        return f"The {'document' if in_claim else 'claim'} has no {what}, so there is none to compare."
    return f"Neither side has any {what}." if what == "text" else "Neither side has a picture."
