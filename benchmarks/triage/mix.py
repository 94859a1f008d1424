"""Posts of several kinds, weighted to stand for a desk's tips. A third of them need checking."""

from dataclasses import dataclass

from benchmarks.triage.data import Corpus, TriageRow, draw, forwards, negatives, positives, texts_of
from benchmarks.triage.evidence import evidence_of
from engine.claims.detector import ClaimDetector
from engine.priority.records import Evidence


@dataclass(frozen=True)
class Tip:
    kind: str
    row: TriageRow
    evidence: Evidence
    weight: float


def mix_of(corpus: Corpus, detector: ClaimDetector, split: str, checked: list[TriageRow]) -> list[Tip]:
    """`checked` are posts that fact-checkers took up. The weights average one."""
    tweets = [row for code in ("en", "es", "bg", "ar") for row in draw(corpus.tweets(code, split), 1200)]
    chatter = corpus.chatter(split)
    readings = detector.predict([(row.text, ()) for row in chatter])
    # Some everyday posts do make a claim, and a forward with such a post in it would be no negative.
    harmless = [row for row, reading in zip(chatter, readings, strict=True) if not reading.claims]
    long = forwards(harmless, draw(checked, 100) + draw(chatter, 100))
    kinds = [
        ("checked", checked, 6 / 30),
        ("tweet", positives(tweets), 3 / 30),
        ("forward", positives(long), 1 / 30),
        ("chatter", chatter, 12 / 30),
        ("tweet", negatives(tweets), 6 / 30),
        ("forward", negatives(long), 2 / 30),
    ]
    count = sum(len(rows) for _, rows, _ in kinds)
    return [
        Tip(kind, row, evidence, count * share / len(rows))
        for kind, rows, share in kinds
        # KhiCL would read only the start of a forward, which here is always chat.
        for row, evidence in zip(rows, evidence_of(detector, texts_of(rows), kind != "forward"), strict=True)
    ]
