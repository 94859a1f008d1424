"""Finds the few sentences of a document that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from Stemmer import Stemmer

from engine.backbones.pinned import MINILM, Backbone
from engine.backbones.sentence_vectors import encode_sentences
from engine.links import without_urls
from engine.records import Span
from engine.sentences import split_sentences

READ_CHARACTERS = 600
CLAIM_CHARACTERS = 600
PASSAGE_CHARACTERS = 400
SHORTLIST = 32
WORDS_WEIGHT = 2.0
REPEAT_DISCOUNT = 0.5
RULING_REACH = 3

RULING = re.compile(
    r"\b(?:fals(?:e|ely|ehood)|faked?|hoax(?:es)?|untrue|debunk\w*|fabricat\w+|misleading|baseless|unfounded"
    r"|bogus|myth|satir\w+|doctored|morphed|photoshopped|miscaptioned|incorrect|inaccurate|den(?:y|ie[sd])"
    r"|no (?:evidence|truth|record|such)|(?:not|n[’']t) (?:true|real|the case|happen)|never happened"
    r"|unproven|unverified|unconfirmed|(?:not|unable to)(?: \w+){0,2} (?:verif(?:y|ied)|confirm(?:ed)?))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Excerpt:
    """What the entailment model is given of one pair."""

    claim: str
    premise: str
    """The evidence in the document's order, joined by spaces."""
    evidence: tuple[Span, ...]
    """Sentences, best first."""
    passages: tuple[Span, ...]
    """The same for a reader: those that follow one another are joined."""
    similarity: float
    """The cosine of the claim and the sentence nearest to it."""
    coverage: float
    """The share of the claim's words that occur anywhere in the document."""
    sentences: int
    """How many the whole document has."""

    def in_document(self, offset: int) -> int:
        """Where a character of the premise lies in the document."""
        for span in sorted(self.evidence, key=lambda span: span.start):
            if offset <= span.end - span.start:
                break
            offset -= span.end - span.start + 1
        return span.start + offset


@dataclass(frozen=True)
class _Document:
    text: str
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

    def shared(self, at: int, idf: dict[str, float]) -> float:
        return sum(weight for stem, weight in idf.items() if stem in self.stems[at])


def stems_of(text: str) -> frozenset[str]:
    """The Snowball stems of the words that are no stop words."""
    words = [word for word in re.findall(r"\w+", text.casefold()) if word not in ENGLISH_STOP_WORDS]
    return frozenset(Stemmer("english", 0).stemWords(words))  # Threads cannot share a stemmer.


def has_words(text: str) -> bool:
    return any(map(str.isalnum, without_urls(text)))


def find_excerpts(texts: Sequence[tuple[str, str]], backbone: Backbone = MINILM) -> list[Excerpt]:
    """An excerpt for each claim and document, both with words.

    Shared words make a shortlist, and MiniLM ranks it.
    """
    claims = [clean_claim(claim) for claim, _ in texts]
    documents = [_split(document) for _, document in texts]
    shortlists = list(map(_shortlist, claims, documents))
    groups = [
        [claim.strip(), *(document.sentences[at] for at in shortlist)]
        for claim, document, shortlist in zip(claims, documents, shortlists, strict=True)
    ]
    vectors = encode_sentences([text for group in groups for text in group], backbone).split(
        list(map(len, groups))
    )
    return [
        _excerpt(claim, document, dict(zip(shortlist, (rows[1:] @ rows[0]).tolist(), strict=True)))
        for claim, document, shortlist, rows in zip(claims, documents, shortlists, vectors, strict=True)
    ]


def clean_claim(claim: str) -> str:
    blanked = without_urls(claim)
    return blanked[: len(blanked) - len(blanked.lstrip()) + CLAIM_CHARACTERS]


@lru_cache(maxsize=32)
def _split(text: str) -> _Document:
    text = without_urls(text)
    spans = [span for span in split_sentences(text) if has_words(text[span.start : span.end])]
    sentences = [text[span.start : span.end] for span in spans]
    stems = list(map(stems_of, sentences))
    return _Document(text, spans, sentences, stems, Counter(stem for each in stems for stem in each))


def _shortlist(claim: str, document: _Document) -> list[int]:
    idf = document.idf(claim)
    return sorted(range(len(document.spans)), key=lambda at: -document.shared(at, idf))[:SHORTLIST]


def _excerpt(claim: str, document: _Document, cosines: dict[int, float]) -> Excerpt:
    ranked = _ranked(claim, document, cosines)
    chosen: list[int] = []
    room = READ_CHARACTERS + 1
    for at in dict.fromkeys([ranked[0], *_ruling(document, ranked), *ranked]):
        if (cost := len(document.sentences[at]) + 1) <= room or len(chosen) < 2:
            chosen.append(at)
            room -= cost
    stems, evidence = stems_of(claim), tuple(document.spans[at] for at in chosen)
    return Excerpt(
        claim=claim,
        premise=" ".join(document.sentences[at] for at in sorted(chosen)),
        evidence=evidence,
        # Where the whole document was read, joining would leave one passage.
        passages=evidence if len(chosen) == len(document.spans) else _passages(claim, document, evidence),
        similarity=max(cosines.values()),
        coverage=sum(stem in document.counts for stem in stems) / max(len(stems), 1),
        sentences=len(document.spans),
    )


def _passages(claim: str, document: _Document, evidence: Sequence[Span]) -> tuple[Span, ...]:
    """Joins neighbouring sentences of the evidence.

    Best first: by how much of the claim each covers, its length, and whether it has the best sentence.
    """
    passages: list[Span] = []
    for span in evidence:
        for place, passage in enumerate(passages):
            joined = Span(start=min(span.start, passage.start), end=max(span.end, passage.end))
            gap = max(span.start, passage.start) - min(span.end, passage.end)
            if gap <= 2 and joined.end - joined.start <= PASSAGE_CHARACTERS:
                passages[place] = joined
                break
        else:
            passages.append(span)
    idf = document.idf(claim)

    def worth(passage: Span) -> float:
        text = document.text[passage.start : passage.end]
        covered = sum(idf[stem] for stem in sorted(stems_of(text) & idf.keys()))
        return covered + 0.1 * (passage == passages[0]) + 0.08 * math.log(len(text))

    return tuple(sorted(passages, key=worth, reverse=True))


def _ranked(claim: str, document: _Document, cosines: dict[int, float]) -> list[int]:
    """Ranks the shortlist.

    Best first. A word counts for less once a better sentence has it, so that each adds something.
    """
    idf, left = document.idf(claim), dict(cosines)
    ranked = []
    while left:
        best = max(left, key=lambda at: left[at] + WORDS_WEIGHT * document.shared(at, idf))
        ranked.append(best)
        del left[best]
        for stem in document.stems[best] & idf.keys():
            idf[stem] *= REPEAT_DISCOUNT
    return ranked


def _ruling(document: _Document, ranked: list[int]) -> list[int]:
    """The ruling just after the best sentence, else the most relevant one, else the document's last.

    A fact-check quotes a claim and then rules on it, often in none of its words: "This is false."
    """
    following = range(ranked[0], len(document.spans))
    places = [*following[1 : 1 + RULING_REACH], *ranked[1:], *reversed(following[1:])]
    return next(([at] for at in places if RULING.search(document.sentences[at])), [])
