"""The detector on a language that it never learned from: each is left out of a short training.

python -m benchmarks.triage.languages DATA
"""

import sys
from pathlib import Path

from benchmarks.triage.baseline import FrozenProbe
from benchmarks.triage.data import LANGUAGES, Corpus, draw, texts_of
from benchmarks.triage.evidence import checkworthy_logits
from benchmarks.triage.examples import training_examples
from benchmarks.triage.ranking import auc
from benchmarks.triage.train_detector import SHIPPED, train_detector

if __name__ == "__main__":
    corpus = Corpus(Path(sys.argv[1]))
    for code in ("en", "es", "bg"):
        examples = draw(training_examples(corpus, without=code), 7000)
        detector = train_detector(examples, SHIPPED.model_copy(update={"epochs": 1, "batch": 24}))
        probe, rows = FrozenProbe(examples), corpus.tweets(code, "test")
        ours, theirs = checkworthy_logits(detector, texts_of(rows)), probe.logits(texts_of(rows))
        print(
            f"\n{LANGUAGES[code]}: AUC {auc(rows, ours):.3f} (baseline {auc(rows, theirs):.3f})", flush=True
        )
