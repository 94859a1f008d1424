"""Whether a pair's explanations are faithful.

python -m benchmarks.pairs.explanations DATA_DIR {words,regions} [PAIRS]
"""

import copy
import io
import math
import random
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from more_itertools import interleave
from PIL import Image
from scipy.stats import spearmanr

from benchmarks.pairs import photos
from benchmarks.pairs.data import CLAIM_SETS, scored_sample, shipped_model
from engine.backbones import hub
from engine.cases import Pair, SubLabel
from engine.contract import Context
from engine.factify.image.regions import cell_numbers
from engine.factify.records import PairAnalysis
from engine.factify.text.entailment import ENTAILMENT
from engine.factify.text.inspection import PairInspection
from engine.pictures import open_picture
from engine.predictions import Judgement
from explain.pair.pictures import aligned_pictures

RANDOM_DRAWS = 2
chance = random.Random(0)


def odds(judgement: Judgement | None, label: SubLabel) -> float:
    assert judgement
    others = sum(value for other, value in judgement.probabilities.items() if other != label)
    return math.log(judgement.probabilities[label] / others)


def fifths(*rankings: Sequence[float]) -> list[list[int]]:
    """The top fifth by each ranking, and then some random fifths."""
    places = range(len(rankings[0]))
    count = max(len(places) // 5, 1)
    tops = [sorted(places, key=lambda place: -weights[place])[:count] for weights in rankings]
    return tops + [chance.sample(places, count) for _ in range(RANDOM_DRAWS)]


def word_values(inspection: PairInspection, weights: list[float]) -> list[float]:
    return [word.weight for words in inspection.words(weights) for word in words]


def without_words(inspection: PairInspection, chosen: list[int]) -> Pair:
    sides = inspection.words([0.0] * len(inspection.origins))
    words = [(side, word) for side, each in enumerate(sides) for word in each]
    texts = [inspection.pair.claim, inspection.pair.document]
    for side, word in (words[place] for place in sorted(chosen, reverse=True)):
        texts[side] = texts[side][: word.start] + texts[side][word.end :]
    return Pair(*texts)


def check_words(pairs: Sequence[Pair]) -> None:
    model = shipped_model()
    torch.manual_seed(0)
    scrambled = copy.deepcopy(hub.classifier(ENTAILMENT))
    for weight in scrambled.deberta.encoder.layer.parameters():
        if weight.dim() == 2:
            weight.normal_(0, 0.02)
    errors, moves, correlations, seconds = [], [], [], []
    for pair, analysis in zip(pairs, model.predict(pairs, Context()), strict=True):
        if analysis.text is None or (inspection := model.text.inspect(pair)) is None:
            continue
        label, started = analysis.text.label, time.process_time()
        weights, completeness = inspection.attributions(label)
        seconds.append(time.process_time() - started)
        errors.append(completeness.acceptable)
        values = word_values(inspection, weights)
        attended = inspection.attention()[:, :, 0].mean((0, 1)).tolist()
        looked = word_values(inspection, attended + [0.0] * (len(weights) - len(attended)))
        shorter = model.predict(
            [without_words(inspection, chosen) for chosen in fifths(values, looked)], Context()
        )
        if all(each.text for each in shorter):  # A side left without words has no score.
            moves.append([abs(odds(each.text, label) - odds(analysis.text, label)) for each in shorter])
        if len(errors) % 5 == 1:
            other = replace(inspection, network=scrambled).attributions(label, steps=(8,))[0]
            correlations.append(spearmanr(values, word_values(inspection, other)).statistic)
    top, attention, *at_random = np.mean(moves, axis=0)
    print(f"Words, {len(errors)} pairs: {fmean(errors):.0%} within 5%; median {np.median(seconds):.1f} CPU s")
    print(
        f"  top fifth {top / fmean(at_random):.1f}x random, by attention {attention / fmean(at_random):.1f}x"
        f" ({len(moves)} pairs)"
    )
    print(
        f"  rank correlation with random weights {fmean(correlations):.2f} ({len(correlations)} pairs)",
        flush=True,
    )


def check_regions(name: str, pairs: Sequence[Pair]) -> None:
    """A deleted cell of a doctored copy is filled from the original, as grey would be one more change."""
    model = shipped_model()
    moves = []
    for pair, analysis in zip(pairs, model.predict(pairs, Context()), strict=True):
        if analysis.image is None or (regions := model.regions(pair, analysis)) is None:
            continue
        label = analysis.image.label
        pixels = np.asarray(open_picture(pair.claim_image or b""))
        cells = cell_numbers(*pixels.shape[:2], len(regions)).numpy()
        filling = _filling(pair, analysis, pixels)
        masks = [np.isin(cells, chosen)[..., None] for chosen in fifths(np.ravel(regions).tolist())]
        changed = [replace(pair, claim_image=_png(np.where(mask, filling, pixels))) for mask in masks]
        moves.append(
            [
                abs(odds(each.image, label) - odds(analysis.image, label))
                for each in model.predict(changed, Context())
            ]
        )
    top, *at_random = np.mean(moves, axis=0)
    print(
        f"Regions, {len(moves)} {name} pairs: top fifth against random {top / fmean(at_random):.1f}x",
        flush=True,
    )


def _filling(pair: Pair, analysis: PairAnalysis, pixels: np.ndarray) -> np.ndarray:
    if not (analysis.pictures and analysis.pictures.alignment and pair.claim_image and pair.document_image):
        return np.full_like(pixels, 128)
    _, original = aligned_pictures(pair.claim_image, pair.document_image, analysis.pictures.alignment)
    original = np.asarray(original.resize(pixels.shape[1::-1]))
    return np.where((original == 128).all(2, keepdims=True), pixels, original)


def _png(pixels: np.ndarray) -> bytes:
    Image.fromarray(pixels).save(content := io.BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


def of_words(data: Path, count: int = 200) -> None:
    check_words(
        [each.case for each in interleave(*(scored_sample(data, name) for name in CLAIM_SETS))][:count]
    )


def of_regions(data: Path, count: int = 200) -> None:
    doctored = [each.case for each in photos.casia(data, "test") if each.image_label == "refuted"]
    check_regions("doctored", doctored[: count // 2])
    others = [
        each.case for finding, each in photos.scenes(data, "test") if finding in ("same_scene", "unrelated")
    ]
    check_regions("two-photo", chance.sample(others, min(count // 5, len(others))))


if __name__ == "__main__":
    {"words": of_words, "regions": of_regions}[sys.argv[2]](Path(sys.argv[1]), *map(int, sys.argv[3:]))
