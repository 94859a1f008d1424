"""A linear model over the answers to the separate questions, so that its logit splits exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import ValidationError

from engine.cases import PostLabel
from engine.claims.records import ClaimReading
from engine.errors import ModelError
from engine.folders import read_manifest, read_weights, version_of, write_model
from engine.logistic import fit_logistic
from engine.manifest import Manifest
from engine.priority.doubt import not_cleared_because
from engine.priority.inputs import SUMMARY_WIDTH, claim_inputs, mismatch_input, rumor_input
from engine.priority.records import Evidence, Priority, PriorityTerm
from engine.priority.settings import PrioritySettings

SUMMARY_C, CONSTANT_C, VECTOR_C = 0.01, 0.25, 4.0
"""The prior variances of what a desk's verdicts add to the claim term's weights."""


@dataclass(frozen=True)
class PriorityWeights:
    bias: NDArray[np.float64]
    """The log-odds of a post that nothing is known of. (1,)"""
    claim: NDArray[np.float64]
    """For `claim_inputs`."""
    rumor: NDArray[np.float64]
    """For `rumor_input`, and a constant that centres it. (2,)"""
    mismatch: NDArray[np.float64]
    """For `mismatch_input`. (1,)"""


@dataclass
class PriorityModel:
    settings: PrioritySettings
    weights: PriorityWeights
    version: str = "unsaved"

    @classmethod
    def load(cls, folder: Path) -> "PriorityModel":
        try:
            settings = PrioritySettings.model_validate(read_manifest(folder).settings)
            weights = PriorityWeights(**{name: each.numpy() for name, each in read_weights(folder).items()})
        except (ValidationError, TypeError) as error:
            raise ModelError(f"The files in {folder} do not make a priority model: {error}") from error
        return cls(settings, weights, version_of(folder))

    def save(self, folder: Path, card: str) -> None:
        manifest = Manifest(architecture="priority", settings=self.settings.model_dump(mode="json"))
        weights = {name: torch.tensor(each) for name, each in vars(self.weights).items()}
        write_model(folder, manifest, weights, card)
        self.version = version_of(folder)

    def predict(self, evidence: Sequence[Evidence]) -> list[Priority]:
        languages = self.settings.proven_languages
        return [
            Priority.of(
                self.version,
                tuple(self._terms(each)),
                has_claim=bool(each.reading.claims),
                doubt=not_cleared_because(each, languages),
                policy=self.settings.policy,
            )
            for each in evidence
        ]

    def fit(
        self,
        evidence: Sequence[Evidence],
        labels: Sequence[PostLabel],
        weights: Sequence[float] | None = None,
    ) -> "PriorityModel":
        """A copy whose claim term is adapted to a desk's verdicts, and held near this one's.

        The other terms stay. KhiCL may have learned from the same verdicts, and would seem never to err.
        """
        worded = np.array([each.reading.sentences > 0 for each in evidence], bool)
        if not worded.any():
            return replace(self, version="unsaved")
        examples = [each for each, kept in zip(evidence, worded, strict=True) if kept]
        inputs = np.stack([claim_inputs(each.reading) for each in examples])
        widths = [SUMMARY_WIDTH - 1, 1, inputs.shape[1] - SUMMARY_WIDTH]
        change = fit_logistic(
            inputs,
            (np.array(labels) == "rumor")[worded],
            (np.ones(len(labels)) if weights is None else np.array(weights, float))[worded],
            c=np.repeat([SUMMARY_C, CONSTANT_C, VECTOR_C], widths),
            offset=[priority.logit for priority in self.predict(examples)],
        )
        return PriorityModel(self.settings, replace(self.weights, claim=self.weights.claim + change))

    def _terms(self, evidence: Evidence) -> Iterator[PriorityTerm]:
        yield PriorityTerm(name="bias", value=self.weights.bias[0])
        if evidence.reading.sentences:
            yield PriorityTerm(name="claim", value=self._claim_term(evidence.reading))
        if evidence.rumor_logit is not None:
            slope, constant = self.weights.rumor
            tone = slope * rumor_input(evidence.rumor_logit) + constant
            # With no claim there is no rumor, whatever the tone.
            yield PriorityTerm(name="rumor", value=tone if evidence.reading.claims else 0.0)
        if evidence.mismatch_logit is not None:
            value = self.weights.mismatch[0] * mismatch_input(evidence.mismatch_logit)
            yield PriorityTerm(name="mismatch", value=value)
        yield self.settings.policy.copies_term(evidence.copies)

    def _claim_term(self, reading: ClaimReading) -> float:
        if reading.model != self.settings.detector:
            raise ModelError(
                f"The model {self.version} needs the claim detector {self.settings.detector}, and this "
                f"version of Factloupe has {reading.model}. Train it again."
            )
        return float(claim_inputs(reading) @ self.weights.claim)
