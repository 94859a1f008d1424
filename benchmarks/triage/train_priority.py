"""Fits the priority to a detector's readings of `dev` rows, and chooses its thresholds there.

python -m benchmarks.triage.train_priority DATA DETECTOR FOLDER
"""

import math
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.triage.data import LANGUAGES, Corpus, TriageRow, positives, texts_of
from benchmarks.triage.evidence import evidence_of
from benchmarks.triage.mismatch_weight import with_mismatch_weight
from benchmarks.triage.mix import Tip, mix_of
from benchmarks.triage.ranking import auc
from engine.claims.detector import ClaimDetector
from engine.logistic import fit_logistic
from engine.priority.doubt import not_cleared_because
from engine.priority.inputs import SUMMARY_WIDTH, claim_inputs, rumor_input
from engine.priority.model import PriorityModel, PriorityWeights
from engine.priority.records import Policy, Priority
from engine.priority.settings import LanguageFigures, PrioritySettings

CHATTER_CLEARED, CHATTER_FLAGGED = 0.64, 0.065
"""The thresholds are those that give these shares on the `dev` chatter."""
FOLDS = 4


def train_priority(corpus: Corpus, detector: ClaimDetector) -> PriorityModel:
    """The thresholds and the languages' figures rest on predictions by weights that did not see the row."""
    checked = positives(corpus.posts("twitter1516", "dev")) + corpus.posts("politifact", "dev")
    tips, slope = mix_of(corpus, detector, "dev", checked), rumor_weight(corpus, detector)
    policy = Policy(rumor_from=1, non_rumor_below=0, copies_weight=copies_weight(corpus))
    draft = PrioritySettings(detector=detector.version, policy=policy, languages={})
    model = fit_claim_term(draft, tips, slope)

    held_out: list[tuple[Tip, Priority]] = []
    for fold in range(FOLDS):
        own, others = tips[fold::FOLDS], [tip for at, tip in enumerate(tips) if at % FOLDS != fold]
        predicted = fit_claim_term(draft, others, slope).predict([tip.evidence for tip in own])
        held_out += zip(own, predicted, strict=True)
    policy = with_thresholds(policy, [(tip, priority) for tip, priority in held_out if tip.kind == "chatter"])

    weibo = corpus.posts("weibo", "dev")
    judged = [(tip.row, priority) for tip, priority in held_out if tip.kind == "tweet"]
    judged += zip(weibo, model.predict(evidence_of(detector, texts_of(weibo))), strict=True)
    languages = {code: language_figures(code, judged, policy) for code in LANGUAGES}
    model = with_mismatch_weight(model, corpus.folder, detector)
    return replace(model, settings=draft.model_copy(update={"policy": policy, "languages": languages}))


def fit_claim_term(settings: PrioritySettings, tips: list[Tip], slope: float) -> PriorityModel:
    """The bias is the mix's log-odds, and the rumor term averages zero: an absent term says nothing."""
    tips = [tip for tip in tips if tip.evidence.reading.sentences]
    evidence = [tip.evidence for tip in tips]
    inputs = np.stack([claim_inputs(each.reading) for each in evidence])
    truth, weights = np.array([tip.row.positive for tip in tips]), np.array([tip.weight for tip in tips])
    toned = [each.rumor_logit for each in evidence if each.reading.claims and each.rumor_logit is not None]
    start = PriorityWeights(
        bias=np.log([weights[truth].sum() / weights[~truth].sum()]),
        claim=np.zeros(inputs.shape[1]),
        rumor=slope * np.array([1, -np.mean(list(map(rumor_input, toned)))]),
        mismatch=np.zeros(1),
    )
    others = [each.logit for each in PriorityModel(settings, start).predict(evidence)]
    return PriorityModel(settings, replace(start, claim=fit_logistic(inputs, truth, weights, 1.0, others)))


def rumor_weight(corpus: Corpus, detector: ClaimDetector) -> float:
    """What KhiCL adds to the detector among English posts with a claim, within sets that it never saw."""
    sets = [corpus.tweets("en", "dev"), corpus.posts("twitter1516", "dev")]
    inputs, truth = zip(
        *(
            ([rumor_input(each.rumor_logit), *claim_inputs(each.reading)[:SUMMARY_WIDTH], at], row.positive)
            for at, rows in enumerate(sets)
            for row, each in zip(rows, evidence_of(detector, texts_of(rows)), strict=True)
            if each.reading.claims and each.rumor_logit is not None
        ),
        strict=True,
    )
    return _first_weight(np.array(inputs), np.array(truth), np.ones(len(truth)))


def copies_weight(corpus: Corpus) -> float:
    """How the odds of a rumor rise with the size of a post's group, within PHEME and within Weibo."""
    sets = [corpus.posts("pheme", "train", "dev", None), corpus.posts("weibo", "train", "dev")]
    sizes = [Counter(row.group for row in rows) for rows in sets]
    inputs = np.array(
        [[math.log(sizes[at][row.group]), at, 1] for at, rows in enumerate(sets) for row in rows]
    )
    truth = np.array([row.positive for rows in sets for row in rows])
    return _first_weight(inputs, truth, np.exp(-inputs[:, 0]))  # A group counts once, however large.


def _first_weight(
    inputs: NDArray[np.float64], truth: NDArray[np.bool_], weights: NDArray[np.float64]
) -> float:
    return max(float(fit_logistic(inputs, truth, weights, c=1.0)[0]), 0.0)


def with_thresholds(policy: Policy, chatter: list[tuple[Tip, Priority]]) -> Policy:
    chances = np.array([priority.probability for _, priority in chatter])
    claims = np.array([priority.has_claim for _, priority in chatter])
    doubted = np.array([bool(not_cleared_because(tip.evidence, {"en": "English"})) for tip, _ in chatter])
    return Policy(
        rumor_from=np.quantile(np.where(claims, chances, 0), 1 - CHATTER_FLAGGED),
        non_rumor_below=np.quantile(np.where(claims | doubted, 1, chances), CHATTER_CLEARED),
        copies_weight=policy.copies_weight,
    )


def language_figures(code: str, judged: list[tuple[TriageRow, Priority]], policy: Policy) -> LanguageFigures:
    rows, priorities = zip(
        *((row, priority) for row, priority in judged if row.language == code), strict=True
    )
    truth = [row.positive for row in rows]
    low = [not each.has_claim and each.probability < policy.non_rumor_below for each in priorities]
    return LanguageFigures(
        name=LANGUAGES[code],
        posts=sum(truth),
        auc=round(auc(rows, [each.logit for each in priorities]), 3),
        cleared=round(float(np.mean(low, where=truth)), 3),
    )


if __name__ == "__main__":
    model = train_priority(Corpus(Path(sys.argv[1])), ClaimDetector.load(Path(sys.argv[2])))
    model.save(Path(sys.argv[3]), "Trained by `benchmarks.triage.train_priority`.\n")
    print(model.settings.model_dump_json(indent=2))
    print("Heads, length and constant:", model.weights.claim[:SUMMARY_WIDTH], "rumor:", model.weights.rumor)
