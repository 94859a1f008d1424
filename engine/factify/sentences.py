"""Splits a text into sentences."""

import re

import regex

from engine.records import Span

LONGEST = 450

_URL = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+")
_SHORTENED = (
    r"\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|St|Mt|Jr|No|Rs|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
)
# A line break before a small letter is a wrapped line. Scraped pages lose the space after a full stop.
_BREAK = regex.compile(
    r"\n(?![ \t]*\p{Ll})"
    rf"""|(?<=[.!?]["”’')\]]?)(?<!{_SHORTENED}\.)\s(?!\s*\p{{Ll}})"""
    r"|(?<=\p{Ll}{2}[.!?])(?=\p{Lu}\p{Ll})|(?<=[。！？])"
)


def without_urls(text: str) -> str:
    """Blanks in their place, so that offsets still count characters of the user's text."""
    return _URL.sub(lambda url: " " * len(url[0]), text)


def split_sentences(text: str) -> list[Span]:
    """Without the space around them. One longer than `LONGEST` is cut between words."""
    spans = []
    start = 0
    for end in [*(found.end() for found in _BREAK.finditer(text)), len(text)]:
        for piece in _pieces(text[start:end].strip()):
            start = text.index(piece, start)
            spans.append(Span(start=start, end=start + len(piece)))
            start += len(piece)
        start = end
    return spans


def _pieces(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST:
        return [sentence] if sentence else []
    return [
        piece.strip()
        for piece in re.findall(rf"(?s)\S.{{0,{LONGEST - 1}}}(?=\s|$)|\S{{1,{LONGEST}}}", sentence)
    ]
