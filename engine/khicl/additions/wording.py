"""A term for the exact wording of stories that the model was trained on.

Spelling tells a retold rumor at once, and misleads on any new event. So the term counts only for a
post that carries the signature of a training event: the n-grams of its hashtags and names.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from engine.khicl.settings import Language

BUCKETS = 2**18
SIGNATURE_GRAMS = (4, 14)
"""With this few the term has no weight, and with this many its full one. A short name has about ten."""
_NAME = regex.compile(r"[#\p{Lu}\p{Han}]\S+")
_SIZES: dict[Language, tuple[int, ...]] = {"en": (3, 4, 5), "zh": (1, 2, 3)}


class Wording(nn.Module):
    weights: Tensor
    offset: Tensor
    signature: Tensor

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.sizes = _SIZES[language]
        self.register_buffer("rarity", torch.zeros(BUCKETS, dtype=torch.half))
        self.register_buffer("weights", torch.zeros(BUCKETS, dtype=torch.half))
        self.register_buffer("offset", torch.zeros(()))
        self.register_buffer("signature", torch.zeros(BUCKETS, dtype=torch.bool))

    @property
    def idf(self) -> Tensor:
        """Of each bucket, and zero for one that was never seen. Saved models call it `rarity`."""
        return self.get_buffer("rarity")

    def grams(self, text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The distinct n-grams within words, hashed, and the position where each first occurs."""
        found: dict[int, int] = {}
        for word in re.finditer(r"\S+", text):
            padded = f" {word[0].lower()} "
            for size in self.sizes:
                for at in range(len(padded) - size + 1):
                    bucket = zlib.crc32(padded[at : at + size].encode(errors="replace")) % BUCKETS
                    found.setdefault(bucket, min(word.start() + at, word.end() - 1))
        return np.fromiter(found, np.int64), np.fromiter(found.values(), np.int64)

    def learn_vocabulary(self, texts: Sequence[str], events: Sequence[str]) -> None:
        """Counts n-grams, and notes those of the names that are common in one event and rare in the rest."""
        counts = self._counts(texts)
        self.idf.copy_(torch.from_numpy((counts > 0) * (np.log((1 + len(texts)) / (1 + counts)) + 1)))
        signature = counts > 0  # With a single event there is no rest to tell it from.
        if len(sizes := Counter(events)) > 1:
            signature = np.zeros(BUCKETS, bool)
            for event, size in sizes.items():
                own = [text for text, its in zip(texts, events, strict=True) if its == event]
                common = self._counts([" ".join(_NAME.findall(text)) for text in own]) >= max(0.1 * size, 10)
                signature |= common & (counts - self._counts(own) <= 0.005 * (len(texts) - size))
        self.signature.copy_(torch.from_numpy(signature))

    def vectors(self, texts: Sequence[str]) -> sparse.csr_array:
        """TF-IDF, a row for each text."""
        grams = [self.grams(text)[0] for text in texts]
        values = np.concatenate([self._values(post) for post in grams])
        rows = np.cumsum([0, *map(len, grams)])
        return sparse.csr_array((values, np.concatenate(grams), rows), shape=(len(texts), BUCKETS))

    def familiarity(self, text: str) -> float:
        return self._familiarity(self.grams(text)[0])

    def by_character(self, text: str) -> NDArray[np.float64]:
        """The term, spread over the characters that it comes from."""
        grams, positions = self.grams(text)
        parts = self._values(grams) * self.weights[grams].cpu().numpy() + float(self.offset) / max(
            len(grams), 1
        )
        return np.bincount(positions, self._familiarity(grams) * parts, len(text)).astype(float)

    def _counts(self, texts: Sequence[str]) -> NDArray[np.int64]:
        return np.bincount(np.concatenate([self.grams(text)[0] for text in texts]), minlength=BUCKETS)

    def _values(self, grams: NDArray[np.int64]) -> NDArray[np.float32]:
        idf = self.idf[grams].float().cpu().numpy()
        return idf / max(np.linalg.norm(idf), 1)

    def _familiarity(self, grams: NDArray[np.int64]) -> float:
        return float(np.interp(int(self.signature[grams].sum()), SIGNATURE_GRAMS, [0, 1]))
