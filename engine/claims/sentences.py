"""Cuts a post into the sentences that the detector reads, without what only gives away its source."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from engine.khicl.text import clean_text
from engine.links import without_urls
from engine.records import Span
from engine.sentences import split_sentences

RUN_ON = 200
"""A longer sentence is also cut where a small letter follows a stop or starts a line, as in chat."""

_LABELS = (
    r"breaking(?: news)?|just in|urgente?|update|alerta?|[uú]ltima hora|[uú]ltimo momento|eilmeldung"
    r"|عاجل|извънредно|срочно"
)
_DATE = r"(?:\p{L}{3,10}\.? \d{1,2},|\d{1,2} (?:de )?\p{L}{3,10}\.?(?: de)?) \d{4}"
_SIGNATURE = regex.compile(rf"(?:[—–]|(?<!\S)-)[^—–\n]{{0,55}}\(@\w{{1,30}}\),? {_DATE}")
_HANDLE = regex.compile(r"(?:\b[RM]T )?(?<!\w)@[A-Za-z0-9_]+:?")
_LABEL = regex.compile(rf"\b(?i:{_LABELS})(?= ?[:|!]| [-–—])|\bBREAKING(?: NEWS)?\b")
_STOP_OR_PLACE = regex.compile(r"(?<=[।؟۔])|(?= @ \p{Lu})")
_CLOSING_TAGS = regex.compile(r"(?<=[.!?] {0,2}|#\w{1,60} {1,2})(?=(?:#\w+[^\w#\n]*){1,30}(?:\n|$))")
_IN_CHAT = regex.compile(r"\n|(?<=[.!?…]) ")
_NOISE = regex.compile(
    r"""[\p{So}\p{Sk}\p{Cs}\p{Co}\p{Cc}\p{Variation_Selector}\u200b\u200d\ufeff#@*_|~"“”„«»!¡--°]"""
    r"|\.{2,}|\\n|(?<=\?)\?+",
    regex.VERSION1,
)
_HUMP = regex.compile(r"(?<=#\w{0,60}\p{Ll})\p{Lu}")
_CORE = regex.compile(r"(?s)[\w$€£¿(].*[\w?%)]|\w")


@dataclass(frozen=True)
class Sentence:
    span: Span
    text: str
    """In lower case, without links, handles, labels such as BREAKING, emoji and emphasis."""
    origins: tuple[tuple[int, int], ...]
    """The span in the user's text of each character."""


def sentences_of(text: str) -> list[Sentence]:
    """The sentences that hold a word, in order."""
    unsigned = _SIGNATURE.sub(_blank, text)  # First, since a link may run into its dash.
    blanked = _LABEL.sub(_blank, _HANDLE.sub(_blank, without_urls(unsigned)))
    sentences = (_clean(blanked, start, end) for start, end in _spans(blanked))
    return [sentence for sentence in sentences if sentence]


def _blank(found: regex.Match[str]) -> str:
    return " " * len(found[0])


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """A closing run of hashtags and a place after "@" are read, but apart from the sentence before them."""
    cuts = {0, len(text), *(found.end() for found in _STOP_OR_PLACE.finditer(text))}
    tags = [found.end() for found in _CLOSING_TAGS.finditer(text)]
    first_of_line = {text.find("\n", at): at for at in reversed(tags)}
    for start, end in pairwise(sorted({*cuts, *first_of_line.values()})):
        for span in split_sentences(text[start:end]):
            first, last = start + span.start, start + span.end
            run_on = len(" ".join(text[first:last].split())) > RUN_ON
            inner = [found.end() for found in _IN_CHAT.finditer(text, first, last) if run_on]
            yield from pairwise([first, *inner, last])


def _clean(text: str, start: int, end: int) -> Sentence | None:
    cleaned = clean_text(text[start:end])
    humps = {found.start() for found in _HUMP.finditer(cleaned.text)}
    characters: list[str] = []
    origins: list[tuple[int, int]] = []
    for at, character in enumerate(_NOISE.sub(_blank, cleaned.text).replace("’", "'")):
        if character != " " or characters[-1:] != [" "]:
            plain = " " * (at in humps) + character.lower()
            characters += plain
            origins += [(start + cleaned.origins[at][0], start + cleaned.origins[at][1])] * len(plain)
    core = _CORE.search("".join(characters))
    if not core or not any(map(str.isalpha, core[0])):
        return None
    span = Span(start=start + cleaned.origins[0][0], end=start + cleaned.origins[-1][1])
    return Sentence(span, core[0], tuple(origins[core.start() : core.end()]))
