"""Finds candidates for a post by words and by vectors, and gives each its probability."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import logsumexp

from engine.retrieval.features import Candidate, PostReading
from engine.retrieval.settings import Calibration, LanguagePair, LinearRanker, ParaphraseRule, language_pair
from engine.retrieval.vector_index import VectorIndex, Vectors
from engine.retrieval.word_index import WordIndex

CANDIDATES = 20
"""From the words, and from each space. Twice as many vectors for another language, whose words find less."""
CONTENDERS = 5
"""The candidates after these are the background."""


def shortlist(
    post: PostReading,
    words: WordIndex,
    vectors: VectorIndex,
    size: int = CANDIDATES,
    among: Collection[int] | None = None,
) -> list[int]:
    """The candidates' keys. Those found by their words come first, by BM25."""
    nearest = vectors.nearest(post.vectors, size if post.language == "en" else 2 * size, among)
    return list(dict.fromkeys([*words.search(sorted(post.terms), size), *nearest]))


def logits_of(
    post: PostReading, candidates: Sequence[Candidate], rankers: Mapping[LanguagePair, LinearRanker]
) -> list[float]:
    return [
        rankers[language_pair(post.language, each.encoded.language)].logit(post.features(each))
        for each in candidates
    ]


def background_of(logits: Sequence[float]) -> float:
    """How well a post fits the also-rans. A post on a busy subject fits many checks a little."""
    return float(logsumexp([-np.inf, *sorted(logits)[:-CONTENDERS]]))


def probabilities_of(logits: Sequence[float], calibrations: Sequence[Calibration]) -> list[float]:
    """For each check, that the post is about it. They need not sum to 1: several may check one claim."""
    background = background_of(logits)
    return [each.probability(logit, background) for logit, each in zip(logits, calibrations, strict=True)]


def similarity(first: Vectors, second: Vectors) -> float:
    """The mean of two posts' cosines in the two spaces."""
    return min(float((first * second).sum(axis=1).mean()), 1.0)


def paraphrase_threshold(similarities: Collection[float], rule: ParaphraseRule) -> float:
    """The least similarity of a paraphrase, given those of a post's nearest neighbours."""
    background = max(sorted(similarities)[:-CONTENDERS], default=0.0)
    return min(max(background + rule.margin, rule.lowest), rule.highest)
