"""Integrated gradients for the priority's claim term, from words that say nothing to the real ones."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine.attribution.gradients import integrate, word_weights
from engine.attribution.records import Completeness, PriorityAttribution, WordWeight
from engine.claims.detector import ClaimDetector, PostSentences
from engine.claims.encoder import frozen_states, token_spans
from engine.claims.lettering import running_text
from engine.claims.network import pool, pool_vectors
from engine.claims.sentences import Sentence
from engine.claims.settings import HEADS
from engine.entities.records import Lettering
from engine.priority.inputs import SUMMARY_WIDTH
from engine.priority.model import PriorityModel

MOST_SENTENCES = 6
"""Only the words of the sentences that are most like claims get weights. The others are held still."""


def attribute_priority(
    detector: ClaimDetector, priority: PriorityModel, text: str, lettering: Sequence[Lettering] = ()
) -> PriorityAttribution:
    """The inputs are the frozen layers' vectors for each token, where the trained part begins."""
    post, joined = PostSentences.of(text, lettering), running_text(lettering)
    weights, completeness = _token_weights(detector, priority, post.texts)

    def words(source: str, sentences: list[Sentence], first: int) -> tuple[WordWeight, ...]:
        chosen = [(each, weights[place]) for place, each in enumerate(sentences, first) if place in weights]
        spans = [span for each, _ in chosen for span in token_spans(each, detector.settings.backbone)]
        return word_weights(source, spans, [weight for _, own in chosen for weight in own])

    return PriorityAttribution(
        words=words(text, post.in_text, 0),
        lettering=joined,
        lettering_words=words(joined, post.in_lettering, len(post.in_text)),
        completeness=completeness,
    )


def _token_weights(
    detector: ClaimDetector, priority: PriorityModel, texts: list[str]
) -> tuple[dict[int, list[float]], Completeness]:
    """By the place of their sentence in `texts`."""
    if not texts:
        return {}, Completeness(difference=0, missed=0)
    network, vectors = detector.network, detector.encode(texts)
    order = network.heads(vectors).amax(1).argsort(descending=True).tolist()
    chosen, others = order[:MOST_SENTENCES], vectors[order[MOST_SENTENCES:]]
    weights = vectors.new_tensor(priority.weights.claim)

    def claim_term(*sentences: Tensor) -> Tensor:
        """Without its length and its constant, which no word moves. Each input is (steps, tokens, width)."""
        moved = torch.stack([network(states, states.new_ones(states.shape[:2])) for states in sentences], 1)
        every = torch.cat([moved, others.expand(len(moved), -1, -1)], 1)
        logits = network.heads(every)
        return pool(logits) @ weights[: len(HEADS)] + pool_vectors(every, logits) @ weights[SUMMARY_WIDTH:]

    states = frozen_states([texts[place] for place in chosen], detector.settings)
    inputs = tuple(each[None].to(vectors) for each in states)
    baselines = tuple(each.clone() for each in inputs)
    for baseline in baselines:
        baseline[0, 1:-1] = network.centre  # The opening and the closing token are no word's.
    parts, completeness = integrate(claim_term, inputs, baselines)
    return {place: part[0].sum(-1).tolist() for place, part in zip(chosen, parts, strict=True)}, completeness
