"""Ranks a document's sentences by how much they bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from more_itertools import unique_everseen
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from Stemmer import Stemmer
from torch import Tensor

from engine.backbones.pinned import Backbone
from engine.backbones.sentence_vectors import encode_sentences
from engine.links import without_urls
from engine.records import Span
from engine.sentences import split_sentences

CLAIM_CHARACTERS = 600
SEARCHED = 400
"""How many sentences are encoded. Of a longer document, its ends and the places with the claim's words."""
ENDS = 40
FOLLOWING = 3
WORDS_WEIGHT = 2.0
REPEAT_DISCOUNT = 0.5


@dataclass(frozen=True)
class SplitText:
    text: str
    """With its links blanked, so that offsets hold."""
    spans: list[Span]
    sentences: list[str]
    stems: list[frozenset[str]]
    counts: Counter[str]

    def idf(self, claim: str) -> dict[str, float]:
        """The IDF of each of the claim's stems over the sentences, scaled to sum to 1."""
        weights = {
            stem: math.log(1 + len(self.spans) / (1 + self.counts[stem])) for stem in sorted(stems_of(claim))
        }
        total = sum(weights.values())
        return {stem: weight / total for stem, weight in weights.items()}

    def shared(self, at: int, idf: Mapping[str, float]) -> float:
        return sum(weight for stem, weight in idf.items() if stem in self.stems[at])

    def by_shared_words(self, claim: str) -> list[int]:
        idf = self.idf(claim)
        return sorted(range(len(self.spans)), key=lambda at: -self.shared(at, idf))

    def joined(self, places: Iterable[int]) -> str:
        return " ".join(self.sentences[at] for at in sorted(places))


@dataclass(frozen=True)
class Search:
    """A claim against some sentences of a document, which are known by their places in it."""

    claim: str
    document: SplitText
    vectors: dict[int, Tensor]
    cosines: dict[int, float]

    def ranked(self, most: int) -> list[int]:
        """Best first. A word counts for less once a better sentence has it, so that each adds something."""
        idf, left = self.document.idf(self.claim), dict(self.cosines)
        ranked: list[int] = []
        while left and len(ranked) < most:
            best = max(left, key=lambda at: left[at] + WORDS_WEIGHT * self.document.shared(at, idf))
            ranked.append(best)
            del left[best]
            for stem in self.document.stems[best] & idf.keys():
                idf[stem] *= REPEAT_DISCOUNT
        return ranked


def stems_of(text: str) -> frozenset[str]:
    """The Snowball stems of the words that are no stop words."""
    words = [word for word in re.findall(r"\w+", text.casefold()) if word not in ENGLISH_STOP_WORDS]
    return frozenset(Stemmer("english", 0).stemWords(words))  # Threads cannot share a stemmer.


def has_words(text: str) -> bool:
    return any(map(str.isalnum, without_urls(text)))


def clean_claim(claim: str) -> str:
    blanked = without_urls(claim)
    return blanked[: len(blanked) - len(blanked.lstrip()) + CLAIM_CHARACTERS]


@lru_cache(maxsize=32)
def split_text(text: str) -> SplitText:
    text = without_urls(text)
    spans = [span for span in split_sentences(text) if has_words(text[span.start : span.end])]
    sentences = [text[span.start : span.end] for span in spans]
    stems = list(map(stems_of, sentences))
    return SplitText(text, spans, sentences, stems, Counter(stem for each in stems for stem in each))


def search(pairs: Sequence[tuple[str, str]], backbone: Backbone) -> list[Search]:
    """A search for each claim and document, both with words."""
    split = [(clean_claim(claim), split_text(document)) for claim, document in pairs]
    return search_among([(*each, _shortlist(*each)) for each in split], backbone)


def search_among(shortlists: Sequence[tuple[str, SplitText, list[int]]], backbone: Backbone) -> list[Search]:
    if not shortlists:
        return []
    groups = [
        [claim.strip(), *(document.sentences[at] for at in places)] for claim, document, places in shortlists
    ]
    vectors = encode_sentences(list(chain(*groups)), backbone).split(list(map(len, groups)))
    return [
        Search(
            claim,
            document,
            dict(zip(places, rows[1:], strict=True)),
            dict(zip(places, (rows[1:] @ rows[0]).tolist(), strict=True)),
        )
        for (claim, document, places), rows in zip(shortlists, vectors, strict=True)
    ]


def fitting(document: SplitText, ranked: Iterable[int], characters: int) -> list[int]:
    """The best sentences that fit in so many characters, and at least two."""
    chosen: list[int] = []
    room = characters + 1
    for at in unique_everseen(ranked):
        if (cost := len(document.sentences[at]) + 1) <= room or len(chosen) < 2:
            chosen.append(at)
            room -= cost
    return chosen


def _shortlist(claim: str, document: SplitText) -> list[int]:
    places = range(len(document.spans))
    near = (place for at in document.by_shared_words(claim) for place in places[at : at + 1 + FOLLOWING])
    return sorted(islice(unique_everseen(chain(places[:ENDS], places[-ENDS:], near)), SEARCHED))
