"""Cuts a long document down to its evidence, keeping the marks in place."""

from collections.abc import Sequence
from dataclasses import replace

from engine.records import Span
from explain.marking import Mark

CONTEXT = 70


def evidence_marks(evidence: Sequence[Span]) -> list[Mark]:
    return [
        Mark(
            span.start,
            span.end,
            "Also read" if rank else "The closest passage",
            strength=0.2 if rank else 0.7,
            dashed=rank > 0,
        )
        for rank, span in enumerate(evidence)
    ]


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
