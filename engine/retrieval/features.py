"""Measures how well a text fits a post. Only their words count: no rating, link, date or publisher."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex
import wordfreq

from engine.retrieval.encoding import Encoded
from engine.retrieval.records import Query
from engine.retrieval.terms import UNSPACED, new_analyzer, normalised, phonetic_key, terms_of
from engine.retrieval.vector_index import unpacked
from engine.retrieval.word_index import WordIndex
from engine.retrieval.wording import plain_words

K1, B = 1.2, 0.75
"""BM25's usual constants."""
TYPICAL_TERMS = 50
PRIOR_TEXTS = 1000
"""Everyday language counts as so many texts, so that a library of five checks has a sound IDF too."""
RAREST = 5e-7
"""The frequency of a word that wordfreq's short lists lack."""
COMMON_IDF = 3.0
MAX_CHARACTERS = 1500

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_YEAR = regex.compile(r"20\d\d")
_MONTHS = frozenset(
    terms_of("January February March April May June July August September October November December")
)


class Candidate(NamedTuple):
    text: str
    """A claim, a passage, or the text of a rated item."""
    title: str
    subtitle: str
    encoded: Encoded


class PostReading:
    """A post, ready to be compared with many candidates. `indexes` say how common each term is."""

    def __init__(self, query: Query, encoded: Encoded, indexes: Sequence[WordIndex]) -> None:
        self.query, self.language, self.vectors = query, encoded.language, unpacked(encoded.vectors)
        self._indexes, self._analyzer = indexes, new_analyzer()
        self._idf: dict[str, float] = {}
        words = f"{plain_words(query.text)} {plain_words(query.lettering)}"
        self.terms = frozenset(self._terms(words))
        self._ngrams = self._ngrams_of(self.terms)
        self._sounds = set(map(phonetic_key, _WORD.findall(words)))

    def features(self, candidate: Candidate) -> dict[str, float]:
        parts = [text[:MAX_CHARACTERS] for text in (candidate.text, candidate.title, candidate.subtitle)]
        text, title, subtitle = map(self._terms, parts)
        counts = Counter(text + title + subtitle)
        shared, ngrams = self.terms & counts.keys(), self._ngrams_of(counts)
        length = K1 * (1 - B + B * counts.total() / TYPICAL_TERMS)
        bm25 = math.fsum(
            self.idf(each) * counts[each] * (K1 + 1) / (counts[each] + length) for each in shared
        )
        across = candidate.encoded.language != self.language
        numbers = {each for each in text if each.isdigit() and not _YEAR.fullmatch(each)}
        cosines = (
            ours @ theirs
            for ours, theirs in zip(self.vectors, unpacked(candidate.encoded.vectors), strict=False)
        )
        return dict(zip(("english_cosine", "multilingual_cosine"), map(float, cosines), strict=False)) | {
            "bm25": math.sqrt(bm25),
            "rarest_shared": max(map(self.idf, shared), default=0.0),
            "text_coverage": self._coverage(set(text)),
            "character_ngrams": len(self._ngrams & ngrams) / math.sqrt(len(self._ngrams) * len(ngrams) + 1),
            "phonetic": math.sqrt(self._sounding_alike(" ".join(parts))) if across else 0.0,
            "other_year": self._clashes(
                set(filter(_YEAR.fullmatch, counts)), filter(_YEAR.fullmatch, self.terms)
            ),
            "other_month": self._clashes(set(text) & _MONTHS, self.terms & _MONTHS),
            "missing_number": float(not numbers <= self.terms),
        }

    def idf(self, term: str) -> float:
        if term not in self._idf:
            everyday = max(_frequencies(each).get(term, RAREST) for each in ("en", self.language))
            expected = PRIOR_TEXTS * min(0.9, TYPICAL_TERMS * everyday)
            having = sum(index.frequency(term) for index in self._indexes) + expected + 0.5
            idf = max(0.0, math.log((sum(map(len, self._indexes)) + PRIOR_TEXTS) / having))
            # Overlapping n-grams count each character n times.
            self._idf[term] = idf / len(term) if UNSPACED.match(term) else idf
        return self._idf[term]

    def _terms(self, text: str) -> list[str]:
        return self._analyzer.analyze(normalised(text))

    def _coverage(self, terms: set[str]) -> float:
        return math.fsum(map(self.idf, terms & self.terms)) / (math.fsum(map(self.idf, terms)) or 1.0)

    def _ngrams_of(self, terms: Iterable[str]) -> set[str]:
        padded = [f" {term} " for term in terms if self.idf(term) > COMMON_IDF]
        return {term[at : at + 4] for term in padded for at in range(len(term) - 3)}

    def _sounding_alike(self, text: str) -> float:
        """The IDF of the words that sound like one of the post's. A longer key is less likely by chance."""
        alike = {key: word for word in _WORD.findall(text) if (key := phonetic_key(word)) in self._sounds}
        return sum(
            (len(key) - 2) * self.idf(term)
            for key, word in alike.items()
            if len(key) > 2
            for term in self._terms(word)[:1]
        )

    @staticmethod
    def _clashes(theirs: set[str], ours: Iterable[str]) -> float:
        ours = set(ours)
        return float(bool(theirs and ours) and theirs.isdisjoint(ours))


@cache
def _frequencies(language: str) -> dict[str, float]:
    """How often each term occurs in the language at large."""
    frequencies: dict[str, float] = {}
    if language in wordfreq.available_languages("small"):
        analyzer = new_analyzer()
        for word, frequency in wordfreq.get_frequency_dict(language, "small").items():
            for term in analyzer.analyze(normalised(word)):
                frequencies[term] = frequencies.get(term, 0.0) + frequency
    return frequencies
