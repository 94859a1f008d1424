"""Fits the priority to a detector's readings of `dev` rows, and chooses its thresholds there.

python -m benchmarks.triage.train_priority DATA DETECTOR FOLDER
"""

import math
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from benchmarks.triage.data import (
    LANGUAGES,
    Corpus,
    TriageRow,
    draw,
    forwards,
    negatives,
    positives,
    texts_of,
)
from benchmarks.triage.evidence import evidence_of
from engine.claims.detector import ClaimDetector
from engine.logistic import fit_logistic
from engine.priority.inputs import claim_summary, rumor_input
from engine.priority.model import PriorityModel, PriorityWeights
from engine.priority.records import Evidence, Policy
from engine.priority.settings import LanguageFigures, PrioritySettings

CHATTER_CLEARED, CHATTER_FLAGGED = 0.65, 0.06
"""The thresholds are those that give these shares on the `dev` chatter."""


@dataclass(frozen=True)
class Mix:
    """Posts of several kinds, weighted to stand for a desk's tips."""

    evidence: list[Evidence]
    truth: NDArray[np.bool_]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, corpus: Corpus, detector: ClaimDetector, split: str, checked: list[TriageRow]) -> "Mix":
        """A third of it needs checking. `checked` are posts that fact-checkers took up."""
        tweets = [row for code in ("en", "es", "bg", "ar") for row in draw(corpus.tweets(code, split), 1200)]
        chatter = corpus.chatter(split)
        long = forwards(chatter, draw(checked, 100) + draw(chatter, 100))
        kinds = [
            (checked, 6),
            (positives(tweets), 3),
            (positives(long), 1),
            (chatter, 12),
            (negatives(tweets), 6),
            (negatives(long), 2),
        ]
        # KhiCL reads only the start of a forward, which here is always chat.
        evidence = [
            each for rows, _ in kinds for each in evidence_of(detector, texts_of(rows), rows[0] not in long)
        ]
        weights = np.array([share / len(rows) for rows, share in kinds for _ in rows])
        return cls(
            evidence, np.array([row.positive for rows, _ in kinds for row in rows]), weights / weights.mean()
        )


def train_priority(corpus: Corpus, detector: ClaimDetector) -> PriorityModel:
    checked = positives(corpus.posts("twitter1516", "dev")) + corpus.posts("politifact", "dev")
    weights = fit_weights(Mix.of(corpus, detector, "dev", checked))

    def model_with(policy: Policy, languages: dict[str, LanguageFigures]) -> PriorityModel:
        return PriorityModel(
            PrioritySettings(detector=detector.version, policy=policy, languages=languages), weights
        )

    draft = model_with(Policy(rumor_from=1, non_rumor_below=0, copies_weight=copies_weight(corpus)), {})
    policy = choose_thresholds(draft, evidence_of(detector, texts_of(corpus.chatter("dev"))))
    figures = {code: language_figures(model_with(policy, {}), detector, corpus, code) for code in LANGUAGES}
    return model_with(policy, figures)


def fit_weights(mix: Mix) -> PriorityWeights:
    """The bias is the mix's log-odds, and the rumor term averages zero: an absent term says nothing."""
    worded = np.array([each.reading.sentences > 0 for each in mix.evidence])
    evidence = [each for each in mix.evidence if each.reading.sentences]
    truth, weights = mix.truth[worded], mix.weights[worded]
    rumor = np.array(
        [np.nan if each.rumor_logit is None else rumor_input(each.rumor_logit) for each in evidence]
    )
    centre = np.ma.average(np.ma.masked_invalid(rumor), weights=weights)
    inputs = np.c_[[claim_summary(each.reading) for each in evidence], np.nan_to_num(rumor - centre)]
    bias = math.log(weights[truth].sum() / weights[~truth].sum())
    *claim, slope = fit_logistic(inputs, truth, weights, c=1.0, offset=bias)
    return PriorityWeights(np.array([bias]), np.array(claim), slope * np.array([1, -centre]))


def copies_weight(corpus: Corpus) -> float:
    """How the odds of a rumor rise with the size of a post's group, within PHEME and within Weibo."""
    sets = [corpus.posts("pheme", "train", "dev", None), corpus.posts("weibo", "train", "dev")]
    sizes = [Counter(row.group for row in rows) for rows in sets]
    inputs = np.array(
        [[math.log(sizes[at][row.group]), at, 1] for at, rows in enumerate(sets) for row in rows]
    )
    truth = np.array([row.positive for rows in sets for row in rows])
    # A group counts once, or the few largest would decide.
    return max(float(fit_logistic(inputs, truth, np.exp(-inputs[:, 0]), c=10.0)[0]), 0.0)


def choose_thresholds(model: PriorityModel, chatter: list[Evidence]) -> Policy:
    priorities = model.predict(chatter)
    clearable = [
        priority.probability
        if each.reading.language == "en" and not each.reading.other_languages and not priority.has_claim
        else 1
        for each, priority in zip(chatter, priorities, strict=True)
    ]
    flaggable = [priority.probability * priority.has_claim for priority in priorities]
    return Policy(
        rumor_from=np.quantile(flaggable, 1 - CHATTER_FLAGGED),
        non_rumor_below=np.quantile(clearable, CHATTER_CLEARED),
        copies_weight=model.settings.policy.copies_weight,
    )


def language_figures(
    model: PriorityModel, detector: ClaimDetector, corpus: Corpus, code: str
) -> LanguageFigures:
    rows = corpus.posts("weibo", "dev") if code == "zh" else draw(corpus.tweets(code, "dev"), 1200)
    priorities = model.predict(evidence_of(detector, texts_of(rows)))
    truth = np.array([row.positive for row in rows])
    low = [not each.has_claim and each.probability < each.policy.non_rumor_below for each in priorities]
    return LanguageFigures(
        name=LANGUAGES[code],
        posts=truth.sum(),
        auc=round(roc_auc_score(truth, [each.logit for each in priorities]), 3),
        cleared=round(np.mean(low, where=truth), 3),
    )


if __name__ == "__main__":
    model = train_priority(Corpus(Path(sys.argv[1])), ClaimDetector.load(Path(sys.argv[2])))
    model.save(Path(sys.argv[3]), "Trained by `benchmarks.triage.train_priority`.\n")
    print(model.weights, model.settings.model_dump_json(indent=2))
