"""The shipped detector and priority on the test rows and the left-out sets, each beside the baseline.

python -m benchmarks.triage.measure DATA
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.triage.baseline import FrozenProbe
from benchmarks.triage.data import (
    LANGUAGES,
    Corpus,
    draw,
    forwards,
    negatives,
    positives,
    texts_of,
)
from benchmarks.triage.evidence import checkworthy_logits, evidence_of, shipped_models
from benchmarks.triage.examples import training_examples
from benchmarks.triage.mix import mix_of
from benchmarks.triage.ranking import auc, auc_at_like_length, best_threshold, f1
from benchmarks.triage.train_priority import CHATTER_CLEARED, CHATTER_FLAGGED
from engine.metrics import calibration_error
from engine.priority.inputs import RUMOR_BOUND
from engine.priority.records import Priority

ADDITIONS: dict[str, Callable[[str], str]] = {
    "a link": lambda text: f"{text} https://t.co/x7Yq2LmN0a",
    "a handle": lambda text: f"@marta_k92 {text}",
    "a signature": lambda text: f"{text} — Dana Whitlock (@dwhitlock) March 3, 2021",
    "BREAKING": lambda text: f"BREAKING: {text}",
}


class Triage:
    """The shipped models, asked as the desk asks them."""

    def __init__(self) -> None:
        self.detector, self.priority = shipped_models()

    def predict(self, texts: Sequence[str]) -> list[Priority]:
        return self.priority.predict(evidence_of(self.detector, texts))

    def logits(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.array([each.logit for each in self.predict(texts)])

    def suggestions(self, texts: Sequence[str]) -> NDArray[np.str_]:
        """KhiCL is slow, so it is asked only where the two ends of its range lead to different ones."""
        known = evidence_of(self.detector, texts, rumor=False)
        low, high, absent = (
            _suggested(
                self.priority.predict([each.model_copy(update={"rumor_logit": end}) for each in known])
            )
            for end in (-RUMOR_BOUND, RUMOR_BOUND, None)
        )
        undecided = (low != high) | (low != absent)
        low[undecided] = _suggested(self.predict(list(compress(texts, undecided))))
        return low


def _suggested(priorities: Sequence[Priority]) -> NDArray[np.str_]:
    return np.array([each.suggestion for each in priorities], "U9")


def probe_suggestions(probe: FrozenProbe, corpus: Corpus, texts: Sequence[str]) -> NDArray[np.str_]:
    """With thresholds chosen as the priority's are."""
    chatter = probe.logits(texts_of(corpus.chatter("dev")))
    thresholds = np.quantile(chatter, [CHATTER_CLEARED, 1 - CHATTER_FLAGGED])
    return np.array(["non-rumor", "unsure", "rumor"])[np.digitize(probe.logits(texts), thresholds)]


def report_suggestions(corpus: Corpus, triage: Triage, probe: FrozenProbe) -> None:
    constraint, chatter = corpus.posts("constraint", "test"), corpus.chatter("test")
    tweets = [row for code in ("en", "bg", "ar") for row in corpus.tweets(code, "test")]
    quiet = list(compress(chatter, triage.suggestions(texts_of(chatter)) != "rumor"))
    sets = {
        "snopes": corpus.posts("snopes"),
        "pheme-more": corpus.posts("pheme-more"),
        "constraint, rumors": positives(constraint),
        "constraint, official updates": negatives(constraint),
        "chatter": chatter,
        "verifiable tweets": [row for row in tweets if row.verifiable],
        "verifiable tweets in English": [row for row in tweets if row.verifiable and row.language == "en"],
        "long chat": forwards(chatter, draw(chatter, 100), fewest=60),
        "long chat of posts that are not flagged alone": forwards(quiet, draw(quiet, 100), fewest=60),
        "the same, then a rumor": forwards(quiet, draw(positives(constraint), 100), fewest=60),
    }
    for name, rows in sets.items():
        ours, theirs = triage.suggestions(texts_of(rows)), probe_suggestions(probe, corpus, texts_of(rows))
        shares = [
            f"{label} {np.mean(ours == label):.1%} (baseline {np.mean(theirs == label):.1%})"
            for label in ("non-rumor", "rumor")
        ]
        print(f"{name}, {len(rows)} posts:", ", ".join(shares), flush=True)


def report_ranking(corpus: Corpus, triage: Triage, probe: FrozenProbe) -> None:
    scorers = {
        "priority": triage.logits,
        "checkworthy": partial(checkworthy_logits, triage.detector),
        "baseline": probe.logits,
    }
    for name, score in scorers.items():
        rows = corpus.posts("snopes", "test") + corpus.chatter("test")
        scores = score(texts_of(rows))
        print(
            f"{name}: snopes above chatter {auc(rows, scores):.3f}, "
            f"at like length {auc_at_like_length(rows, scores):.3f}"
        )
        for code in ("en", "es", "bg", "ar"):
            rows = corpus.tweets(code, "test")
            print(f"{name}: AUC of {LANGUAGES[code]} tweets {auc(rows, score(texts_of(rows))):.3f}")
        if name != "priority":
            dev, rows = corpus.debates("dev"), corpus.debates("test")
            threshold = best_threshold(dev, score(texts_of(dev)))
            print(f"{name}: F1 of debates {f1(rows, score(texts_of(rows)), threshold):.3f}", flush=True)


def report_flips(corpus: Corpus, triage: Triage) -> None:
    texts = texts_of(
        draw(corpus.chatter("test"), 150) + draw(positives(corpus.posts("constraint", "test")), 150)
    )
    before = triage.suggestions(texts)
    for name, add in ADDITIONS.items():
        after = triage.suggestions(list(map(add, texts)))
        turned = (before != after) & (before != "unsure") & (after != "unsure")
        print(
            f"adding {name}: turned {turned.mean():.1%}, changed at all {np.mean(before != after):.1%}",
            flush=True,
        )


def report_calibration(corpus: Corpus, triage: Triage) -> None:
    tips = mix_of(corpus, triage.detector, "test", corpus.posts("snopes", "test"))
    truth, weights = np.array([tip.row.positive for tip in tips]), np.array([tip.weight for tip in tips])
    chances = np.array([each.probability for each in triage.priority.predict([tip.evidence for tip in tips])])
    drawn = np.random.default_rng(0).choice(len(tips), 200_000, p=weights / weights.sum())
    print(f"calibration error {calibration_error(truth[drawn], chances[drawn]):.3f}")


if __name__ == "__main__":
    corpus, triage = Corpus(Path(sys.argv[1])), Triage()
    probe = FrozenProbe(draw(training_examples(corpus), 9000))
    report_suggestions(corpus, triage, probe)
    report_ranking(corpus, triage, probe)
    report_flips(corpus, triage)
    report_calibration(corpus, triage)
