"""Sets a claim's numbers, dates and names beside those that a passage has in their place."""

import calendar
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex
from wordfreq import zipf_frequency

from engine.factify.records import Discrepancy
from engine.factify.text.parts import parts_of
from engine.factify.text.search import SplitText, stems_of
from engine.numbers import numbers_in
from engine.records import Span

_MONTH = regex.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})\b")
_WEEKDAY = regex.compile(rf"\b(?:{'|'.join(calendar.day_name)})\b")
_WORD = r"\p{Lu}[\p{L}-]+"
_NAME = regex.compile(rf"(?<!\w){_WORD}(?: {_WORD})*")
_KINDS: dict[str, Literal["number", "date", "name"]] = {"number": "number", "name": "name", "acronym": "name"}


class Detail(NamedTuple):
    sort: str
    """Only details of one sort can stand in each other's place."""
    start: int
    end: int
    values: frozenset[str | float]
    """A name is the same if any of its words is."""

    @property
    def kind(self) -> Literal["number", "date", "name"]:
        return _KINDS.get(self.sort, "date")


def details_in(text: str) -> list[Detail]:
    found = [
        Detail("year" if each.may_be_year else "number", each.start, each.end, frozenset({each.value}))
        for each in numbers_in(text)
    ]
    for sort, pattern in (("month", _MONTH), ("weekday", _WEEKDAY)):
        found += [
            Detail(sort, each.start(), each.end(), frozenset({each[0]})) for each in pattern.finditer(text)
        ]
    return found + [
        name for name in _names(text) if not any(name.start <= each.start < name.end for each in found)
    ]


def missing_from(passage: str, claim: str) -> list[Detail]:
    """The claim's details that the passage lacks."""
    known = stems_of(passage).union(*(each.values for each in details_in(passage)))
    return [each for each in details_in(claim) if not each.values & known]


def discrepancies(claim: str, document: SplitText, span: Span) -> tuple[Discrepancy, ...]:
    """For each part of the claim on its own, since a passage may speak of one only."""
    parts = [
        claim[part.start : part.end].rjust(part.end) for part in parts_of(claim)
    ]  # At their own offsets.
    return tuple(each for part in parts or [claim] for each in _of_one_part(part, document, span))


def _of_one_part(claim: str, document: SplitText, span: Span) -> tuple[Discrepancy, ...]:
    """Pairs a detail that only the claim has with the one that only the passage has in its place.

    The passage must have half of the claim's other words. Among rivals, a neighbouring word decides.
    """
    passage = document.text[span.start : span.end]
    ours, theirs = missing_from(passage, claim), missing_from(claim, passage)
    rest = stems_of(claim).difference(*(stems_of(claim[each.start : each.end]) for each in ours))
    if 2 * len(rest & stems_of(passage)) < len(rest):
        return ()
    found = []
    for detail in ours:
        rivals = [each for each in theirs if each.sort == detail.sort]
        if len(rivals) > 1 or sum(each.sort == detail.sort for each in ours) > 1:
            rivals = [each for each in rivals if _beside(passage, each) & _beside(claim, detail)]
        # A name that the document has elsewhere is not replaced, only left unsaid.
        if len(rivals) == 1 and not (detail.kind == "name" and detail.values & document.counts.keys()):
            found.append(
                Discrepancy(
                    kind=detail.kind,
                    claim=Span(start=detail.start, end=detail.end),
                    document=Span(start=span.start + rivals[0].start, end=span.start + rivals[0].end),
                )
            )
    return tuple(found)


def _names(text: str) -> Iterator[Detail]:
    """Runs of capitalised words. One that opens a sentence counts only if it is a rare word."""
    for found in _NAME.finditer(text):
        opens = not regex.search(r"[\w,;] *$", text[: found.start()][-9:])
        is_common = opens and " " not in found[0] and zipf_frequency(found[0], "en") > 3.5
        if not is_common and (stems := stems_of(found[0])):
            yield Detail(
                "acronym" if found[0][:2].isupper() else "name", found.start(), found.end(), frozenset(stems)
            )


def _beside(text: str, detail: Detail) -> frozenset[str]:
    return stems_of(" ".join(text[: detail.start].split()[-1:] + text[detail.end :].split()[:2]))
