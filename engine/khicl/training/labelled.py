"""Labelled posts, ready to learn from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cases import PostExample
from engine.khicl.features import Features


@dataclass(frozen=True)
class Labelled:
    examples: Sequence[PostExample]
    features: Sequence[Features]

    def __len__(self) -> int:
        return len(self.examples)

    def where(self, chosen: Sequence[bool] | NDArray[np.bool_]) -> "Labelled":
        rows = np.flatnonzero(chosen).tolist()
        return Labelled([self.examples[row] for row in rows], [self.features[row] for row in rows])

    @property
    def truth(self) -> NDArray[np.bool_]:
        return np.array([example.label == "rumor" for example in self.examples])

    @property
    def pictured(self) -> NDArray[np.bool_]:
        return np.array([post.picture is not None for post in self.features], bool)

    @property
    def viral(self) -> NDArray[np.bool_]:
        """The auxiliary rows with a picture, whose label says whether it is faked or misused."""
        return self.pictured & np.array([example.weight < 1 for example in self.examples], bool)

    @property
    def texts(self) -> list[str]:
        return [post.text for post in self.features]

    def weights(self, balanced: bool = False, pictureless: float = 1.0) -> NDArray[np.float64]:
        """Near-copies count as one, and the mean is 1. See `Recipe` for the arguments."""
        sizes = Counter(example.group for example in self.examples)
        weights = np.array([example.weight / sizes[example.group] for example in self.examples])
        weights *= np.where(self.pictured, 1.0, pictureless)
        if balanced:
            labels = self.truth.astype(int)
            weights /= np.bincount(labels, weights)[labels]
        return weights / weights.mean()
