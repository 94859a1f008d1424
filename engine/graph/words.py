"""English words: how common each is, whether it is a noun, and a vector for what it means."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from assets import ASSETS
from engine.graph.vectors import unit, unpack

BUILT_IN = ASSETS / "graph"
_ACCENTS = re.compile(r"[\u0300-\u036f]|[.'’]")
_WORD = re.compile(r"[^\W_]+")


def name_key(name: str) -> str:
    """The form under which names are looked up: no case, accents or punctuation."""
    return " ".join(_WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())))


class Word(NamedTuple):
    zipf: float
    """The base-10 logarithm of its uses per billion words."""
    noun: float
    """The share of its uses that are as a common noun."""
    singular: str
    ordinary: bool
    """Whether dictionaries have it without a capital."""
    foreign: bool


class Lexicon:
    def __init__(self, table: pa.Table) -> None:
        self._rows = {word: row for row, word in enumerate(table["word"].to_pylist())}
        self._columns = [table[name].to_pylist() for name in Word._fields]
        # Common words say little of what a text is about, so they weigh less.
        idf = 1 / (1 + 10 ** (table["zipf"].to_numpy() - 5.3))
        self._vectors = (unit(unpack(table["meaning"])) * idf[:, None]).astype(np.float32)

    def get(self, key: str) -> Word | None:
        row = self._rows.get(key)
        return None if row is None else Word(*(column[row] for column in self._columns))

    def zipf(self, key: str) -> float:
        """The Zipf frequency of a word or a phrase. Words too rare to be listed count as 2."""
        words = [self.get(part) for part in key.split()]
        return min((word.zipf if word else 2.0 for word in words), default=2.0) - 0.7 * (len(words) > 1)

    def meaning(self, text: str) -> np.ndarray:
        """The text's meaning as a unit vector, or zeros if none of the words is listed."""
        rows = [self._rows[word] for word in name_key(text).split() if word in self._rows]
        return unit(self._vectors[rows].sum(axis=0))

    def is_known_by(self, surname: str, description: str) -> bool:
        """Whether the surname alone brings this person to mind, as "Putin" does and "Wilson" does not."""
        return float(self.meaning(surname) @ self.meaning(description)) >= 0.35

    def meanings(self, labels: Iterable[str], descriptions: Iterable[str]) -> np.ndarray:
        """A unit vector for each node.

        For nodes: what the name suggests and what the description says, in equal parts.
        """
        pairs = zip(labels, descriptions, strict=True)
        rows = (self.meaning(label) + self.meaning(description) for label, description in pairs)
        return unit(np.fromiter(rows, dtype=(np.float32, self._vectors.shape[1])))


@cache
def lexicon() -> Lexicon:
    return Lexicon(pq.read_table(BUILT_IN / "words.parquet"))


def has_slur(key: str) -> bool:
    words = key.split()
    return key in _slurs() or any(word in _slurs() or word.removesuffix("s") in _slurs() for word in words)


@cache
def _slurs() -> frozenset[str]:
    lines = (BUILT_IN / "slurs.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(name_key(line) for line in lines if not line.startswith("#"))
