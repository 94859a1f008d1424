"""Captum's attributions for both sub-labels of a pair."""

from engine.cases import Pair
from engine.factify.image.half import PictureHalf
from engine.factify.model import FactifyModel
from engine.factify.records import PairAnalysis
from explain.pair.reading import reading_of
from explain.pair.records import PairAttribution, PairWords
from explain.pair.regions import region_weights


def attribute_pair(model: FactifyModel, pair: Pair, analysis: PairAnalysis) -> PairAttribution:
    """Takes seconds on a CPU. The paper's model has none."""
    return PairAttribution(
        words=attribute_words(model, pair, analysis), regions=attribute_regions(model, pair, analysis)
    )


def attribute_words(model: FactifyModel, pair: Pair, analysis: PairAnalysis) -> PairWords | None:
    if analysis.text is None or (reading := reading_of(model, pair)) is None:
        return None
    weights, completeness = reading.attributions(analysis.text.label)
    claim, document = reading.words(weights)
    return PairWords(toward=analysis.text.label, claim=claim, document=document, completeness=completeness)


def attribute_regions(model: FactifyModel, pair: Pair, analysis: PairAnalysis) -> list[list[float]] | None:
    """None for a repost, whose score rests on there being no region that differs."""
    if analysis.image is None or (analysis.pictures and analysis.pictures.finding == "repost"):
        return None
    if not isinstance(model.pictures, PictureHalf) or pair.claim_image is None or pair.document_image is None:
        return None
    return region_weights(
        model.pictures, pair.claim_image, pair.document_image, analysis.image.label
    ).tolist()
