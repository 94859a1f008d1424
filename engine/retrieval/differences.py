"""Marks how a post departs from a checked claim: it denies it, or has another number or place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from engine.backbones.pinned import NER, NLI
from engine.claims.sentences import sentences_of
from engine.entities.mentions import link_texts
from engine.factify.text.entailment import encode_pairs
from engine.factify.text.excerpts import RULING
from engine.graph.graph import Graph
from engine.numbers import numbers_in
from engine.retrieval.cues import cue, folded
from engine.retrieval.ratings import says_false
from engine.retrieval.records import Difference, FactCheck, Query
from engine.retrieval.settings import LanguagePair
from engine.retrieval.terms import normalised, terms_of

MAX_CHARACTERS = 1000
NEGATION_SCOPE = 2
"""How many content words after it, within its clause, a negation bears on."""

_CLAUSE_END = regex.compile(r"[,;:!?،，。]|\.\s")
_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}.]+(?: \p{Lu}\p{L}+){0,2}")
_WITHIN = frozenset({"is in", "is part of", "is the capital of"})
_STOP_TERMS = frozenset(terms_of(" ".join(ENGLISH_STOP_WORDS)))


def differences_from(
    query: Query, check: FactCheck, languages: LanguagePair, graph: Graph
) -> tuple[Difference, ...]:
    """For a post that is about the check's claim. The models run only where the words give cause."""
    texts = query.text[:MAX_CHARACTERS], query.lettering[:MAX_CHARACTERS]
    found = [(text, sentence) for text in texts for sentence in sentences_of(text)]
    plain = [sentence.text for _, sentence in found]
    written = [text[sentence.span.start : sentence.span.end] for text, sentence in found]
    claim = check.claim[:MAX_CHARACTERS]
    marks: dict[Difference, bool] = {
        "denial": _denies(written, claim, languages),
        "number": _changes_number(" ".join(plain), claim, f"{check.title} {check.subtitle}"[:MAX_CHARACTERS]),
        "place": _changes_place(" ".join(written), claim, graph),
    }
    return tuple(name for name, marked in marks.items() if marked)


def _denies(sentences: Sequence[str], claim: str, languages: LanguagePair) -> bool:
    if not sentences:
        return False
    if _has_verdict(sentences) and not _calls_false(claim):
        return True
    terms = _content(claim)
    nearest = max(sentences, key=lambda sentence: len(_content(sentence) & terms))
    if languages in ("english", "same"):
        own = _content(nearest)
        if 2 * len(own & terms) < min(len(own), len(terms)):  # A denial says again what it denies.
            return False
        negates = bool((_negated(nearest) ^ _negated(claim)) & own & terms)
    else:  # With no words in common, only in a post of one clause is it plain what a negation bears on.
        alone = len(sentences) == 1 and not _CLAUSE_END.search(nearest[:-1])
        negates = alone and bool(_negated(nearest)) and not _negated(claim)
    if not negates and (_calls_false(claim) or not _calls_false(nearest)):
        return False
    if languages != "english":  # The entailment model reads English only.
        return True
    (features,) = encode_pairs([(nearest, claim)], NLI)
    return NLI.labels[int(features[: len(NLI.labels)].argmax())] == "contradiction"


def _has_verdict(sentences: Sequence[str]) -> bool:
    """Whether a clause says "false" and hardly more, as "This is fake news" does."""
    clauses = (clause for sentence in sentences for clause in sentence.split(":"))
    return any(len(_content(clause)) <= 2 and says_false(clause) for clause in clauses)


def _negated(text: str) -> set[str]:
    """The terms that a negation bears on."""
    return {
        term
        for clause in _CLAUSE_END.split(folded(text))
        for negation in cue("negations").finditer(clause)
        for term in _content_terms(clause[negation.end() :])[:NEGATION_SCOPE]
    }


def _calls_false(text: str) -> bool:
    return bool(RULING.search(text) or cue("false").search(folded(text)))


def _content(text: str) -> set[str]:
    return set(_content_terms(text))


def _content_terms(text: str) -> list[str]:
    return [term for term in terms_of(text) if term not in _STOP_TERMS]


class _Number(NamedTuple):
    value: float
    is_year: bool
    neighbours: set[str]


def _changes_number(post: str, claim: str, rest_of_check: str) -> bool:
    """Whether each has a number that the other lacks, and the two count the same thing."""
    ours, theirs = list(_numbers(post)), list(_numbers(claim))
    checked = {each.value for each in (*theirs, *_numbers(rest_of_check))}
    return any(
        new.is_year == old.is_year and (new.neighbours & old.neighbours or len(ours) == len(theirs) == 1)
        for new in ours
        if new.value not in checked
        for old in theirs
        if all(old.value != each.value for each in ours)
    )


def _numbers(text: str) -> Iterator[_Number]:
    text = normalised(text).lower()
    for number in numbers_in(text):
        beside = text[: number.start].split()[-1:] + text[number.end :].split()[:2]
        is_year = number.may_be_year and not _content(" ".join(beside[1:2]))
        yield _Number(number.value, is_year, _content(" ".join(beside)))


def _changes_place(post: str, claim: str, graph: Graph) -> bool:
    """Whether each names a place that neither is, holds nor lies in one of the other's."""
    guesses = [set(_possible_places(text, graph)) for text in (post, claim)]
    if not (guesses[0] - guesses[1] and guesses[1] - guesses[0]):
        return False
    ours, theirs = (
        [each.node for each in entities if each.node and graph.node(each.node).kind == "place"]
        for entities in link_texts(graph, [post, claim], NER)
    )
    overlaps = [[_overlap(graph, first, second) for second in theirs] for first in ours]
    return not all(map(any, overlaps)) and not all(map(any, zip(*overlaps, strict=True)))


def _possible_places(text: str, graph: Graph) -> Iterator[str]:
    """A look at the capitalised words, which costs far less than the linker."""
    for found in _CAPITALISED.finditer(text, overlapped=True):
        words = found[0].split()
        for size in range(1, len(words) + 1):
            senses = graph.senses(" ".join(words[:size]))
            yield from (sense.node.id for sense in senses[:1] if sense.node.kind == "place")


def _overlap(graph: Graph, first: str, second: str) -> bool:
    if first == second:
        return True
    steps = graph.path(first, second).steps
    return len({step.forward for step in steps}) == 1 and all(step.relation in _WITHIN for step in steps)
