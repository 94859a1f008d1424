"""Loads, trains and runs a claim model: the default one, or the paper's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from engine.attribution.records import PairAttribution, PairWords
from engine.backbones.pinned import MINILM, RESNET, Backbone
from engine.cases import Pair, PairExample, SubLabel, Task
from engine.contract import Context
from engine.environment import environment
from engine.errors import ModelError
from engine.factify.halves import Half, HalfExample, Outcome, PictureSide, Side, TextSide
from engine.factify.heads import unpack_heads
from engine.factify.image.half import PICTURE_SHAPES, PictureHalf
from engine.factify.records import PairAnalysis
from engine.factify.text.excerpts import EXCERPT_SHAPES, ExcerptHalf
from engine.factify.text.half import TEXT_BACKBONES, TextHalf, TextSettings
from engine.factify.text.inspection import PairInspection
from engine.factify.text.search import has_words
from engine.factify.uofa import PaperPictures, PaperText
from engine.folders import read_manifest, read_weights, version_of, write_model
from engine.manifest import Manifest
from engine.records import Picture, Record


class _PaperSettings(Record):
    backbone: Literal["resnet", "xception"] = "resnet"


@dataclass(frozen=True)
class FactifyModel:
    manifest: Manifest
    text: TextSide
    pictures: PictureSide
    version: str = "unsaved"
    task: Task = "pair"

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest, weights = read_manifest(folder), read_weights(folder)
        text: TextSide
        pictures: PictureSide

        def backbone(role: str) -> Backbone:
            if role not in manifest.backbones:
                raise ValueError(f"it names no backbone for {role}")
            return manifest.backbones[role]

        try:
            if not all(tensor.isfinite().all() for tensor in weights.values()):
                raise ValueError("some weights are not numbers")
            if manifest.architecture == "uofa":
                xception = _PaperSettings.model_validate(manifest.settings).backbone == "xception"
                text = PaperText(backbone=backbone("sentence")).loaded(weights)
                pictures = PaperPictures(backbone=None if xception else backbone("image")).loaded(weights)
            else:
                pictures = PictureHalf(unpack_heads(weights, PICTURE_SHAPES), backbone("image"))
                if heads := unpack_heads(weights, EXCERPT_SHAPES):
                    text = ExcerptHalf(heads, backbone("entailment"), backbone("sentence"))
                else:  # One of 0.1.0 that learned only pictures names too few backbones.
                    manifest = manifest.model_copy(update={"backbones": TEXT_BACKBONES | manifest.backbones})
                    text = TextHalf.of(
                        manifest.backbones, TextSettings.model_validate(manifest.settings), weights
                    )
        except (KeyError, ValueError, RuntimeError) as error:
            raise ModelError(f"The model in {folder} cannot judge pairs: {error}") from error
        return cls(manifest, text, pictures, version_of(folder))

    def save(self, folder: Path, card: str) -> None:
        write_model(folder, self.manifest, self.text.tensors() | self.pictures.tensors(), card)

    def predict(self, cases: Sequence[Pair], context: Context) -> list[PairAnalysis]:
        """Judges each pair's texts and pictures. Any side of a pair may be missing."""
        pictures = _outcomes(self.pictures, cases, _pictures, _missing_picture)
        texts = _outcomes(self.text, cases, _texts, _missing_text)
        return list(map(self._analysis, texts, pictures))

    def fit(self, examples: Sequence[PairExample], context: Context) -> Self:
        """A copy that has learned from the examples too. A half with no labels stays as it was.

        Rows whose split is `dev` are not learned from: the paper's model chooses its epoch on them.
        """
        adapting = bool(self.text.tensors() or self.pictures.tensors())
        texts = _half_examples(examples, _texts, lambda example: example.text_label, adapting)
        pictures = _half_examples(examples, _pictures, lambda example: example.image_label, adapting)
        if not texts and not pictures:
            raise ModelError(
                "There is nothing to learn from. Training needs pairs with both texts or both pictures, "
                "and among them at least two different labels."
            )
        return replace(
            self,
            text=self.text.fit(texts, context.progress) if texts else self.text,
            pictures=self.pictures.fit(pictures, context.progress) if pictures else self.pictures,
            version="unsaved",
        )

    def attribute(self, case: Pair, prediction: PairAnalysis, context: Context) -> PairAttribution:
        """The words and regions that moved a prediction.

        Takes seconds on a CPU. The paper's model weighs neither words nor regions.
        """
        return PairAttribution(words=self._words(case, prediction), regions=self.regions(case, prediction))

    def regions(self, pair: Pair, analysis: PairAnalysis) -> list[list[float]] | None:
        """What each cell of the claim's picture adds to its score.

        None for a repost, whose score rests on there being no region that differs.
        """
        if analysis.pictures and analysis.pictures.finding == "repost":
            return None
        both = _pictures(pair)
        return self.pictures.regions(*both, analysis.image.label) if both and analysis.image else None

    def inspect(self, pair: Pair) -> PairInspection | None:
        """None if a side has no words, or if no entailment model has a part in the pair's score."""
        return self.text.inspect(pair) if _texts(pair) else None

    def _words(self, pair: Pair, analysis: PairAnalysis) -> PairWords | None:
        if analysis.text is None or (inspection := self.inspect(pair)) is None:
            return None
        weights, completeness = inspection.attributions(analysis.text.label)
        claim, document = inspection.words(weights)
        return PairWords(
            toward=analysis.text.label, claim=claim, document=document, completeness=completeness
        )

    def _analysis(self, text: Outcome, image: Outcome) -> PairAnalysis:
        return PairAnalysis(
            model=self.version,
            architecture=self.manifest.architecture,
            label=None,
            text=text.judgement,
            image=image.judgement,
            evidence=text.evidence,
            parts=text.parts,
            language=text.language,
            notes=text.notes + image.notes,
            doubt=text.doubt,
            pictures=image.pictures,
        ).under("default")


def untrained(architecture: Literal["factify", "uofa"]) -> FactifyModel:
    """The start of a fit from the backbones. It gives no judgement."""
    if architecture == "factify":
        text, pictures = TextHalf.of(TEXT_BACKBONES, TextSettings(), {}), PictureHalf()
        backbones = TEXT_BACKBONES | {"image": pictures.backbone}
        return FactifyModel(Manifest(architecture="factify", backbones=backbones), text, pictures)
    try:
        settings = _PaperSettings.model_validate({"backbone": environment().uofa_backbone})
    except ValidationError as error:
        raise ModelError("FACTLOUPE_UOFA_BACKBONE must be resnet or xception.") from error
    backbones = {"sentence": MINILM} | ({"image": RESNET} if settings.backbone == "resnet" else {})
    manifest = Manifest(architecture="uofa", backbones=backbones, settings=settings.model_dump())
    return FactifyModel(manifest, PaperText(backbone=MINILM), PaperPictures(backbone=backbones.get("image")))


def _half_examples(
    examples: Sequence[PairExample],
    sides_of: Callable[[Pair], tuple[Side, Side] | None],
    label_of: Callable[[PairExample], SubLabel | None],
    adapting: bool,
) -> list[HalfExample[Side]]:
    """The examples that one half can learn from.

    None if a new half would meet one label only: it would give that label to everything.
    """
    found = [
        HalfExample(sides, label, example.split == "dev")
        for example in examples
        if (label := label_of(example)) and (sides := sides_of(example.case))
    ]
    labels = {each.label for each in found if not each.dev}
    return found if len(labels) >= (1 if adapting else 2) else []


def _outcomes(
    half: Half[Side],
    pairs: Sequence[Pair],
    sides_of: Callable[[Pair], tuple[Side, Side] | None],
    missing: Callable[[Pair], str],
) -> list[Outcome]:
    sides = list(map(sides_of, pairs))
    outcomes = iter(half.predict([both for both in sides if both]))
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
