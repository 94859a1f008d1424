"""Cuts a long document down to its evidence, keeping the marks in place."""

from collections.abc import Sequence
from dataclasses import replace

from engine.factify.records import EvidenceSpan, Stance
from engine.records import Span
from explain.marking import Mark
from explain.pair.wording import STANCE_NAMES
from explain.palette import COOL, FOCUS, NEUTRAL, WARM

CONTEXT = 70
_COLOURS: dict[Stance | None, str] = {
    "supports": COOL,
    "refutes": WARM,
    "repeats": NEUTRAL,
    "background": NEUTRAL,
    None: FOCUS,
}
_MEANINGS: dict[Stance | None, str] = {
    "supports": "in the document's own voice, it bears the claim out",
    "refutes": "it contradicts the claim, or rules against it",
    "repeats": "it quotes the claim or leaves it open, which is no support",
    "background": "it is the nearest passage, and does not settle the claim",
    None: "it is among the passages nearest to the claim",
}


def evidence_marks(evidence: Sequence[EvidenceSpan]) -> list[Mark]:
    return [
        Mark(
            span.start,
            span.end,
            _MEANINGS[span.stance].capitalize(),
            _COLOURS[span.stance],
            strength=0.35,
            dashed=span.stance in ("repeats", "background"),
            tag=STANCE_NAMES[span.stance],
        )
        for span in evidence
    ]


def evidence_key(evidence: Sequence[EvidenceSpan]) -> str:
    """What the marks that are there mean."""
    stances = dict.fromkeys(span.stance for span in evidence)
    return " ".join(f"{STANCE_NAMES[stance].capitalize()}: {_MEANINGS[stance]}." for stance in stances)


def quoted(document: str, evidence: Sequence[Span], marks: Sequence[Mark]) -> tuple[str, list[Mark]]:
    """Each passage with a few words around it, on a line of its own, in the document's order."""
    text = ""
    moved = []
    for start, end in _windows(document, evidence):
        text += ("\n" if text else "") + ("… " if start else "")
        shift = len(text) - start
        moved += [
            replace(mark, start=mark.start + shift, end=mark.end + shift)
            for mark in marks
            if start <= mark.start < end
        ]
        text += document[start:end].replace("\n", " ") + (" …" if end < len(document) else "")
    return text, moved


def _windows(document: str, evidence: Sequence[Span]) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for span in sorted(evidence, key=lambda span: span.start):
        start = (
            document.find(" ", span.start - CONTEXT, span.start) + 1 or span.start
            if span.start > CONTEXT
            else 0
        )
        end = min(span.end + CONTEXT, len(document))
        if end < len(document):
            end = max(document.rfind(" ", span.end, end), span.end)
        if windows and start <= windows[-1][1] + 1:
            start, earlier_end = windows.pop()
            end = max(end, earlier_end)
        windows.append((start, end))
    return windows
