"""The simple baseline: a logistic regression on the frozen backbone's vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from engine.claims.detector import ClaimDetector
from engine.claims.network import ClaimNetwork
from engine.claims.sentences import sentences_of
from engine.claims.settings import DetectorSettings
from engine.claims.training import ClaimExample


class FrozenProbe:
    def __init__(self, examples: Sequence[ClaimExample]) -> None:
        settings = DetectorSettings()
        self.encoder = ClaimDetector(settings, ClaimNetwork(settings))  # Untrained adapters change nothing.
        self.encoder.version = f"frozen {settings.backbone.key}"
        self.regression = LogisticRegression(C=0.1, max_iter=1000).fit(
            self._vectors([each.text for each in examples]),
            [each.labels["checkworthy"] for each in examples],
            [each.weight for each in examples],
        )

    def logits(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.regression.decision_function(self._vectors(texts))

    def _vectors(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Each post's is the mean of its sentences', weighted by their length."""
        rows = []
        for start in range(0, len(texts), 1024):
            posts = [[each.text for each in sentences_of(text)] for text in texts[start : start + 1024]]
            vectors = self.encoder.encode([text for post in posts for text in post]).cpu()
            for post, own in zip(posts, vectors.split(list(map(len, posts))), strict=True):
                lengths = np.array(list(map(len, post)), float)
                rows.append(lengths @ own.numpy() / max(lengths.sum(), 1))
        return np.array(rows)
