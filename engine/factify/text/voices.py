"""Keeps in view whose words a sentence is, when it is read apart from its document."""

import re
from collections.abc import Iterable

from engine.factify.text.search import SplitText, stems_of

HEADING_CHARACTERS = 30
LEAD_IN_CHARACTERS = 120

_QUOTATION = re.compile(r'(?<!\w)(?:“[^”\n]*”?|"[^"\n]*"?|«[^»\n]*»?|„[^“”\n]*[“”]?)|「[^」\n]*」?')
"""One that is never closed runs to the end of its paragraph."""


def voiced(document: SplitText, at: int) -> str:
    """The sentence, with the quotation marks that it stands within, and the line that leads into it."""
    span, sentence = document.spans[at], document.sentences[at]
    paragraph = document.text.rfind("\n", 0, span.start) + 1
    for quotation in _QUOTATION.finditer(document.text, paragraph, span.end + 1):
        if quotation.start() < span.start < quotation.end():
            sentence = f"“{sentence}" + "”" * (quotation.end() > span.end)
    first = at
    while first and document.spans[first - 1].start >= paragraph:
        first -= 1
    before = document.sentences[first - 1] if first else ""
    if before.endswith(":"):
        return f"{before[-LEAD_IN_CHARACTERS:]} {sentence}"
    is_heading = first == at and len(before) <= HEADING_CHARACTERS and before[-1:].isalpha()
    return f"{before}: {sentence}" if is_heading else sentence


def excerpt_of(document: SplitText, places: Iterable[int]) -> str:
    """Several sentences as one text. Only one that stands alone gets its marks and its lead-in."""
    places = list(places)
    return voiced(document, *places) if len(places) == 1 else document.joined(places)


def quoted_share(premise: str, claim: str) -> float:
    """The share of the claim's words that the premise has only within quotation marks."""
    stems = stems_of(claim)
    quoted = (stems & stems_of(premise)) - stems_of(_QUOTATION.sub(" ", premise))
    return len(quoted) / max(len(stems), 1)
