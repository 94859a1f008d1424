"""Other ways to find check-worthy sentences of debates: python -m benchmarks.triage.debates DATA_DIR

Each is a logistic regression on the `train` sentences of debates alone, with its threshold from `dev`.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks.triage.data import Corpus, draw
from benchmarks.triage.evidence import shipped_models
from benchmarks.triage.ranking import best_threshold, f1
from engine.backbones.sentence_vectors import encode_sentences

TRAIN_ROWS = 12_000

if __name__ == "__main__":
    corpus, (detector, _) = Corpus(Path(sys.argv[1])), shipped_models()
    train, dev, test = (
        draw(corpus.debates("train"), TRAIN_ROWS),
        corpus.debates("dev"),
        corpus.debates("test"),
    )
    texts = [row.text for row in (*train, *dev, *test)]
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[: len(train)])
    added = {
        "The detector's vectors": normalize(detector.encode([text.lower() for text in texts]).cpu().numpy()),
        "and word n-grams": words.transform(texts),
        "and the English MiniLM": encode_sentences(texts).numpy(),
    }
    for count, name in enumerate(added, 1):
        rows = hstack(list(map(csr_matrix, list(added.values())[:count])), format="csr")
        fitted = LogisticRegression(C=2.0, max_iter=500).fit(
            rows[: len(train)], [row.positive for row in train]
        )
        of_dev, of_test = np.split(fitted.decision_function(rows[len(train) :]), [len(dev)])
        threshold = best_threshold(dev, of_dev)
        print(
            f"{name}: F1 {f1(dev, of_dev, threshold):.3f} on dev, {f1(test, of_test, threshold):.3f} on test"
        )
