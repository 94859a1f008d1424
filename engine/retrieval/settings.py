"""What was learned for retrieval: the rankers' weights and the thresholds. Importing this loads no torch."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Literal, TypeAlias

from assets import ASSETS
from engine.folders import read_manifest
from engine.records import Record

FOLDER = ASSETS / "models" / "retrieval"

LanguagePair: TypeAlias = Literal["english", "same", "to_english", "across"]
"""A post and a text are both English, in one other language, English and another, or in two others."""


class LinearRanker(Record):
    weights: dict[str, float]
    bias: float

    def logit(self, features: Mapping[str, float]) -> float:
        """The log-odds that the post is about the text, from these two alone."""
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())


class Calibration(Record):
    """Turns a check's logit into a probability, given the background: how well the also-rans fit."""

    gain: float
    background_weight: float
    bias: float
    background_range: tuple[float, float]
    """So that a small library makes no match surer, and many checks of one claim make none less sure."""

    def probability(self, logit: float, background: float) -> float:
        low, high = self.background_range
        odds = self.gain * logit + self.background_weight * min(max(background, low), high) + self.bias
        return 1 / (1 + math.exp(min(-odds, 700)))


class ParaphraseRule(Record):
    """How similar a paraphrase is. Posts about one event are all alike, so among them it takes more."""

    margin: float
    """Above the nearest of the also-rans."""
    lowest: float
    highest: float


class RetrievalSettings(Record):
    projections: str
    """A digest of the matrices in the weights, on which stored vectors depend."""
    check_rankers: dict[LanguagePair, LinearRanker]
    passage_rankers: dict[LanguagePair, LinearRanker]
    calibrations: dict[LanguagePair, Calibration]
    same_claim_from: float
    related_from: float
    passage_from: float
    """These three are probabilities."""
    paraphrases: ParaphraseRule
    rated_false_evidence: float
    """A log likelihood ratio."""


@cache
def shipped_settings() -> RetrievalSettings:
    return RetrievalSettings.model_validate(read_manifest(FOLDER).settings)


@cache
def encoders_name() -> str:
    """Names all that a stored vector depends on."""
    backbones = (f"{each.name}@{each.commit}" for each in read_manifest(FOLDER).backbones.values())
    return " ".join([*backbones, shipped_settings().projections])


def language_pair(first: str, second: str) -> LanguagePair:
    if first == second:
        return "english" if first == "en" else "same"
    return "to_english" if "en" in (first, second) else "across"
